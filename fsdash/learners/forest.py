"""Random forests (Breiman 2001), on all the rows or on balanced sets of them."""

import numpy as np
from scipy.special import logit
from sklearn.base import clone

from fsdash.arrays import Floats, Indices, Mask
from fsdash.learners.base import Learner, SubsetScorer, Weights, one_by_one
from fsdash.learners.trees import (
    DEEPEST,
    SMALLEST_LEAF,
    join_trees,
    mean_risk,
    node_risks,
    tree_arrays,
)
from fsdash.validation.bagging import Bag, draw_bags, grow_trees
from fsdash.validation.folds import InnerFolds, derived_seed

SEARCH_TREES = 32
# This bounds a fit's time and a model's size, however large the cohort.
MOST_ROWS_A_TREE = 5000


class Forest(Learner):
    search_rows = 1500
    needs_rescaling = True

    def __init__(self, trees: int = 100, random_state: int = 0) -> None:
        self.trees = trees
        self.random_state = random_state

    def row_sets(self, outcome: Indices) -> list[Indices]:
        """Each gets a forest of its own, and a share of the trees."""
        return [np.arange(len(outcome))]

    def train(self, inputs: Floats, outcome: Indices) -> Weights:
        bags, shares = self.bags(outcome)
        grown = grow_trees(inputs, outcome, bags, SMALLEST_LEAF, DEEPEST)
        trees = [tree_arrays(t, node_risks(t, s)) for t, s in zip(grown, shares, strict=True)]
        return join_trees(trees) | {"offset": np.array(_correction(outcome, shares))}

    @staticmethod
    def scores(weights: Weights, inputs: Floats) -> Floats:
        return logit(mean_risk(weights, inputs)) + weights["offset"]

    def subset_scorer(self, inputs: Floats, outcome: Indices, folds: InnerFolds) -> SubsetScorer:
        """A smaller forest, fitted once: each row is scored by the trees that did not draw it."""
        small = clone(self).set_params(trees=min(self.trees, SEARCH_TREES))
        if folds.patients_repeat:  # a tree that left out one row may have drawn the patient's next
            return Learner.subset_scorer(small, inputs, outcome, folds)
        single, (bags, shares) = inputs.astype(np.float32), small.bags(outcome)
        left_out = [np.setdiff1d(np.arange(len(outcome)), bag.rows) for bag in bags]
        votes = np.bincount(np.concatenate(left_out), minlength=len(outcome))

        def score(columns: Mask) -> Floats:
            chosen, total = single[:, columns], np.where(votes, 0, np.mean(shares))
            grown = grow_trees(chosen, outcome, bags, SMALLEST_LEAF, DEEPEST)
            for tree, share, unseen in zip(grown, shares, left_out, strict=True):
                total[unseen] += node_risks(tree, share)[tree.apply(chosen[unseen])]
            return logit(total / np.maximum(votes, 1)) + _correction(outcome, shares)

        return one_by_one(score)

    def bags(self, outcome: Indices) -> tuple[list[Bag], list[float]]:
        """Each tree's bag, and the share of events in the set that it was drawn from."""
        sets, shares = self.row_sets(outcome), []
        bags: list[Bag] = []
        trees = round(self.trees / len(sets))
        for place, rows in enumerate(sets):
            bags += draw_bags(rows, trees, MOST_ROWS_A_TREE, derived_seed(self.random_state, place))
            shares += [float(outcome[rows].mean())] * trees
        return bags, shares


class BalancedForest(Forest):
    """Each forest sees all of the rarer outcome, and as many others that no other forest sees.

    Their mean risk is corrected back to the true prevalence. The trees are shared out among the
    forests, so the cost does not grow as the outcome gets rarer.
    """

    def row_sets(self, outcome: Indices) -> list[Indices]:
        rare, common = sorted((np.flatnonzero(outcome == label) for label in (0, 1)), key=len)
        shuffled = np.random.default_rng(self.random_state).permutation(common)
        parts = np.array_split(shuffled, round(len(common) / len(rare)))
        return [np.concatenate([rare, part]) for part in parts[: self.trees]]


def _correction(outcome: Indices, shares: list[float]) -> float:
    """From the log-odds of the sets that the trees saw to those of the cohort."""
    return float(logit(outcome.mean()) - logit(np.mean(shares)))
