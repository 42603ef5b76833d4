"""AUC and average precision, for many patient resamples at once."""

import numpy as np
from scipy import sparse

from fsdash.arrays import Floats, Indices


class Ranking:
    """Rows grouped by score, highest first. `weights` below is rows x resamples."""

    def __init__(self, scores: Floats, outcome: Indices) -> None:
        _, rank = np.unique(-scores, return_inverse=True)
        place = (rank, np.arange(len(rank)))
        self._events = sparse.csr_array((outcome.astype(np.float32), place))
        self._others = sparse.csr_array((1 - outcome.astype(np.float32), place))

    def counts(self, weights: Floats) -> tuple[Floats, Floats]:
        """Events and non-events at each distinct score."""
        return self._events @ weights, self._others @ weights

    def concordance(self, weights: Floats) -> Floats:
        """Pairs in the right order, with ties as half, and all event/non-event pairs."""
        events, others = self.counts(weights)
        above = events.cumsum(axis=0)
        right = (others * (above - events / 2)).sum(axis=0, dtype=float)
        return np.array([right, above[-1] * others.sum(axis=0, dtype=float)])

    def average_precision(self, weights: Floats) -> Floats:
        events, others = self.counts(weights)
        found = events.cumsum(axis=0)
        flagged = np.maximum(found + others.cumsum(axis=0), 1)
        return ratio((events * found / flagged).sum(axis=0, dtype=float), found[-1])


def auc(scores: Floats, outcome: Indices) -> float:
    return float(ratio(*Ranking(scores, outcome).concordance(np.ones(len(scores)))))


def ratio(top: Floats, bottom: Floats) -> Floats:
    """NaN where there is nothing to divide by."""
    return top / np.where(bottom == 0, np.nan, bottom)
