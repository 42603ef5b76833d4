"""PermFIT (Mi et al. 2021): how much worse held-out predictions get when a variable is shuffled."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri
from scipy.stats import false_discovery_control

from fsdash.arrays import Floats, Indices
from fsdash.importance.shuffles import Shuffle
from fsdash.validation.held_out import Estimate

PROBABILITY_LIMIT = 1e-10
BLOCK_CELLS = 400_000
MOST_DRAWS, FEWEST_DRAWS = 20, 4
# Draws add less noise than patients do, so a large cohort needs fewer of them.
DRAWN_ROWS = 30_000
# Single-precision predictions move by about this share of the loss when nothing has changed.
ROUNDING = 1e-6

Loss = Callable[[Floats, Floats], Floats]


def log_loss(target: Floats, risks: Floats) -> Floats:
    return -np.log(np.clip(np.where(target, risks, 1 - risks), PROBABILITY_LIMIT, None))


def squared_error(target: Floats, predictions: Floats) -> Floats:
    return (target - predictions) ** 2


@dataclass(frozen=True)
class LossChanges:
    """Rows x groups: the mean and the variance, over shuffles, of the rise in each row's loss."""

    mean: Floats
    variance: Floats

    @classmethod
    def gather(cls, parts: list["LossChanges"], fold: Indices) -> "LossChanges":
        """Each fold's rows, put back in the cohort's order."""
        place = np.argsort(np.argsort(fold, kind="stable"))
        return cls(
            np.vstack([part.mean for part in parts])[place],
            np.vstack([part.variance for part in parts])[place],
        )


@dataclass(frozen=True)
class Significance:
    """One value for each group. `p` is one-sided; `p_adjusted` is Benjamini and Hochberg's."""

    importance: Floats
    low: Floats
    high: Floats
    p: Floats
    p_adjusted: Floats

    def estimate(self, group: int) -> Estimate:
        return Estimate(*(float(each[group]) for each in (self.importance, self.low, self.high)))


def draws_for(rows: int) -> int:
    return int(np.clip(DRAWN_ROWS // rows, FEWEST_DRAWS, MOST_DRAWS))


def loss_changes(
    predict: Callable[[Floats], Floats],
    inputs: Floats,
    target: Floats,
    loss: Loss,
    shuffles: dict[int, Shuffle],
    groups: int,
    draws: int,
    seed: int,
    report: Callable[[float], None] = lambda done: None,
) -> LossChanges:
    """For the held-out rows that `shuffles` were made for. A group without one changes nothing."""
    rng, (count, width) = np.random.default_rng(seed), inputs.shape
    changes = LossChanges(np.zeros((count, groups)), np.zeros((count, groups)))
    blocks = np.array_split(np.arange(count), min(count, 1 + inputs.size * draws // BLOCK_CELLS))
    for number, rows in enumerate(blocks):
        block = inputs[rows].astype(np.float32)
        intact, copies = loss(target[rows], predict(block)), block[None][:0]
        for place, (group, shuffle) in enumerate(shuffles.items()):
            values, chances = shuffle.draw(rows, draws, rng)
            if len(values) > len(copies):
                copies = np.tile(block, (len(values), 1, 1))
            shuffled = copies[: len(values)]
            shuffled[..., shuffle.columns] = values
            predictions = predict(shuffled.reshape(-1, width)).reshape(chances.shape)
            shuffled[..., shuffle.columns] = block[:, shuffle.columns]
            rise = loss(target[rows], predictions.astype(float)) - intact
            rise[np.abs(rise) < ROUNDING * intact.mean()] = 0
            changes.mean[rows, group] = mean = (chances * rise).sum(axis=0)
            changes.variance[rows, group] = (chances * rise**2).sum(axis=0) - mean**2
            report((number + place / len(shuffles)) / len(blocks))
    return changes


def significance(
    changes: LossChanges, patients: Indices, *, guarded: bool, shown: Indices | None = None
) -> Significance:
    """The z-test over patients; a patient's rows are averaged first.

    The patients' own spread is too small where, say, none of a rare level's few patients happens
    to have the event. `guarded` keeps it at least as large as the spread over shuffles, which is
    what it would be if the variable did not matter.

    `shown` are groups that were picked on these same patients, from all the groups. Their
    p-values and intervals pay for that choice, as Benjamini and Yekutieli's (2005) do.
    """
    rise, null_variance = (
        pd.DataFrame(each).groupby(patients).mean().to_numpy()
        for each in (changes.mean, changes.variance)
    )
    variance = rise.var(axis=0, ddof=1)
    if guarded:
        variance = np.maximum(variance, null_variance.mean(axis=0))
    importance, error = rise.mean(axis=0), np.sqrt(variance / len(rise))
    p = np.where(error > 0, ndtr(-importance / np.where(error > 0, error, 1)), 1.0)
    shown = np.arange(len(p)) if shown is None else shown
    share = len(shown) / len(p)
    importance, half = importance[shown], -ndtri(0.025 * share) * error[shown]
    p = np.minimum(p[shown] / share, 1)
    adjusted = np.atleast_1d(false_discovery_control(p))
    return Significance(importance, importance - half, importance + half, p, adjusted)
