"""Tests groups, fixed beforehand, on the held-out half."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import hypergeom

from fsdash.arrays import Floats, Indices, Mask
from fsdash.validation.held_out import ALPHA, MOST_RESAMPLES, Estimate
from fsdash.validation.ranking import ratio
from fsdash.validation.threshold import wilson_interval

# The headline cluster is named before the test, so it can be given this much of ALPHA.
HEADLINE_SHARE = 0.5


@dataclass(frozen=True)
class Group:
    """`size` and `events` count every row. All else is from held-out patients, each once."""

    size: int
    events: int
    held_out_size: int
    held_out_events: int
    rate: Estimate
    lift: Estimate
    captured: Estimate
    p: float
    p_adjusted: float

    @property
    def confirmed(self) -> bool:
        return self.p_adjusted < ALPHA


@dataclass(frozen=True)
class Gain:
    """One group's held-out rate, and share of cases, minus another's."""

    rate: Estimate
    captured: Estimate
    same_patients: bool


def confirm(members: list[Mask], outcome: Indices, held_out: Indices, tries: int) -> list[Group]:
    """The first group is the headline. `tries` counts the looks at these held-out patients."""
    unseen = outcome[held_out]
    sizes = np.array([each[held_out].sum() for each in members])
    events = np.array([unseen[each[held_out]].sum() for each in members])
    cases, total = int(unseen.sum()), len(unseen)
    p = hypergeom.sf(events - 1, total, cases, sizes)
    shares = np.full(len(p), (1 - HEADLINE_SHARE) / max(len(p) - 1, 1))
    shares[0] = HEADLINE_SHARE
    adjusted = np.minimum(tries * weighted_holm(p, shares), 1)
    return [
        Group(
            size=int(each.sum()),
            events=int(outcome[each].sum()),
            held_out_size=int(size),
            held_out_events=int(hits),
            rate=_share(hits, size),
            lift=_share(hits, size, times=total / cases),
            captured=_share(hits, cases),
            p=float(own),
            p_adjusted=float(own_adjusted),
        )
        for each, size, hits, own, own_adjusted in zip(
            members, sizes, events, p, adjusted, strict=True
        )
    ]


def weighted_holm(p: Floats, shares: Floats) -> Floats:
    """Holm's step-down adjustment, where each test has its own share of the error rate."""
    order = np.argsort(p / shares, kind="stable")
    still_open = shares[order][::-1].cumsum()[::-1]
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate((p / shares)[order] * still_open)
    return np.minimum(adjusted, 1)


def events_needed(size: int, cases: int, total: int) -> int | None:
    """The fewest events that would confirm a headline cluster of this size. None if none would."""
    events = np.arange(min(size, cases) + 1)
    enough = hypergeom.sf(events - 1, total, cases, size) < ALPHA * HEADLINE_SHARE
    return int(enough.argmax()) if enough.any() else None


def gain_over(group: Mask, rival: Mask, outcome: Indices, seed: int) -> Gain:
    """Give it held-out patients. The intervals are from a paired bootstrap of them."""
    counts = np.bincount(4 * group + 2 * rival + outcome, minlength=8)
    drawn = np.random.default_rng(seed).multinomial(
        len(outcome), counts / len(outcome), MOST_RESAMPLES
    )
    table = np.vstack([counts, drawn]).reshape(-1, 2, 2, 2)
    own, other = table[:, 1].sum(axis=1), table[:, :, 1].sum(axis=1)
    rates = [ratio(each[:, 1], each.sum(axis=1)) for each in (own, other)]
    captured = ratio(own[:, 1] - other[:, 1], table[..., 1].sum(axis=(1, 2)))
    same = bool((group == rival).all())
    return Gain(Estimate.of(rates[0] - rates[1]), Estimate.of(captured), same)


def _share(hits: int, total: int, times: float = 1.0) -> Estimate:
    if not total:
        return Estimate(np.nan, np.nan, np.nan)
    low, high = map(float, wilson_interval(np.array(hits), np.array(total)))
    value = hits / total
    return Estimate(*(float(times * each) for each in (value, min(low, value), max(high, value))))
