"""k nearest neighbours, plain and fuzzy."""

from typing import Any

import numpy as np

from fsdash.arrays import Floats, Indices, Mask
from fsdash.learners.base import Learner, MarginLearner, SubsetScorer, Weights, one_by_one
from fsdash.learners.distances import in_blocks, squared_distances
from fsdash.validation.folds import InnerFolds

# Squared distances this close count as equal. It is above single precision's rounding.
TIE = 2e-5


class NearestNeighbours(MarginLearner):
    """Everyone tied with the k-th neighbour votes too.

    Yes/no variables make many ties. Breaking them by row order, as scikit-learn does, would
    make the answer depend on how the file was sorted.
    """

    keeps_patient_rows = True
    search_rows = 1500
    needs_rescaling = True

    def __init__(self, neighbours: int = 15) -> None:
        self.neighbours = neighbours

    @classmethod
    def for_preset(cls, preset: str) -> Learner:
        return cls(neighbours=5) if preset == "paper" else cls()

    def tuning_grid(self) -> list[dict[str, Any]]:
        return [{"neighbours": count} for count in (7, 15, 31, 63)]

    def train(self, inputs: Floats, outcome: Indices) -> Weights:
        """Equal rows are stored once with their counts, which makes flag-only panels quick."""
        rows, which = np.unique(inputs, axis=0, return_inverse=True)
        counts = np.column_stack([np.bincount(which, outcome), np.bincount(which)])
        neighbours = min(self.neighbours, len(outcome))
        weights = {"rows": rows, "counts": counts, "neighbours": np.array(neighbours)}
        softness = self.softness_at(inputs.shape[1])
        return weights if softness is None else weights | {"softness": np.array(softness)}

    def softness_at(self, width: int) -> float | None:
        """A vote weighs 1 / (squared distance + this). With None, all votes are equal."""
        return None

    @staticmethod
    def scores(weights: Weights, inputs: Floats) -> Floats:
        softness = float(weights["softness"]) if "softness" in weights else None
        rows, counts, neighbours = weights["rows"], weights["counts"], int(weights["neighbours"])
        enough = min(neighbours, len(rows))

        def score(block: Floats) -> Floats:
            distances = squared_distances(block, rows)
            nearest = np.argpartition(distances, enough - 1)[:, :enough]
            near = np.take_along_axis(distances, nearest, 1)
            order = near.argsort()
            reached = counts[np.take_along_axis(nearest, order, 1), 1].cumsum(1) >= neighbours
            radius = np.take_along_axis(near, order, 1)[np.arange(len(block)), reached.argmax(1)]
            return _vote(distances, radius, counts, softness)

        distinct, which = np.unique(inputs, axis=0, return_inverse=True)
        return in_blocks(score, distinct, len(rows))[which]

    def subset_scorer(self, inputs: Floats, outcome: Indices, folds: InnerFolds) -> SubsetScorer:
        columns_first = np.ascontiguousarray(inputs.T, np.float32)
        counts = np.column_stack([outcome, np.ones(len(outcome))]).astype(np.float32)
        splits = [(train, test, counts[train]) for train, test in folds]

        def score(columns: Mask) -> Floats:
            chosen = np.ascontiguousarray(columns_first[columns].T)
            held_out = np.empty(len(outcome), np.float32)
            softness = self.softness_at(chosen.shape[1])
            for train, test, voters in splits:
                distances = squared_distances(chosen[test], chosen[train])
                last = min(self.neighbours, len(train)) - 1
                radius = np.partition(distances, last)[:, last]
                held_out[test] = _vote(distances, radius, voters, softness)
            return held_out

        return one_by_one(score)


class FuzzyNeighbours(NearestNeighbours):
    """Keller et al. 1985, with m = 2 and each training patient wholly in its own class.

    As published, one identical patient takes all the weight. `softness` is added to the mean
    squared difference to prevent that.
    """

    def __init__(self, neighbours: int = 31, softness: float = 0.1) -> None:
        self.neighbours = neighbours
        self.softness = softness

    @classmethod
    def for_preset(cls, preset: str) -> Learner:
        return cls(neighbours=5, softness=0) if preset == "paper" else cls()

    def softness_at(self, width: int) -> float:
        return self.softness * width


def _vote(distances: Floats, radius: Floats, counts: Floats, softness: float | None) -> Floats:
    """Overwrites `distances`."""
    if softness is None:
        votes = np.less_equal(distances, radius[:, None] + TIE, out=distances, casting="unsafe")
    else:
        within = distances <= radius[:, None] + TIE
        if softness:
            distances += softness
        else:
            distances[distances < TIE] = TIE**3
        votes = np.divide(within, distances, out=distances)
    events, voters = (votes @ counts).T
    return 2 * events / voters - 1
