"""How enriched a group looks on the discovery half. Higher is better."""

import numpy as np
from scipy.special import xlogy

from fsdash.arrays import Floats, Indices
from fsdash.registry import Entry, look_up

OBJECTIVES = {
    "evidence": Entry(
        "fsdash.subgroups.enrichment:evidence",
        "Strongest evidence",
        "Weighs a cluster's rate with its size, so it finds a group whole and tends to confirm.",
    ),
    "rate": Entry(
        "fsdash.subgroups.enrichment:rate",
        "Highest rate",
        "The published measure. It favours small clusters, whose rates are partly luck.",
    ),
}


def evidence(events: Floats, sizes: Floats, all_events: int, total: int) -> Floats:
    """The log likelihood ratio of one rate inside and another outside, against one for all."""
    gain = _log_likelihood(events, sizes) + _log_likelihood(all_events - events, total - sizes)
    gain -= _log_likelihood(np.array(all_events), np.array(total))
    return np.sign(events * total - sizes * all_events) * gain


def rate(events: Floats, sizes: Floats, all_events: int, total: int) -> Floats:
    """In parts per billion, so that the charge for complexity only breaks ties."""
    return 1e9 * events / np.maximum(sizes, 1)


def _log_likelihood(events: Floats, sizes: Floats) -> Floats:
    return xlogy(events, events) + xlogy(sizes - events, sizes - events) - xlogy(sizes, sizes)


class Enrichment:
    """An objective, on one discovery half. A group under `min_size` there scores -inf."""

    def __init__(self, objective: str, min_size: float, outcome: Indices) -> None:
        self._measure = look_up(OBJECTIVES, objective, "objective").load()
        self._min_size, self._events, self._patients = min_size, int(outcome.sum()), len(outcome)

    def __call__(self, events: Floats, sizes: Floats) -> Floats:
        scores = self._measure(events, sizes, self._events, self._patients)
        return np.where((sizes >= self._min_size) & (sizes < self._patients), scores, -np.inf)
