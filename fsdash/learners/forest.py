"""Random forests (Breiman 2001), on all the rows or on balanced sets of them."""

from collections.abc import Iterator

import numpy as np
from scipy.special import logit
from sklearn import config_context
from sklearn.base import clone
from sklearn.ensemble import RandomForestRegressor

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
        trees, shares = [], []
        for rows, forest in self.forests(inputs, outcome):
            shares.append(outcome[rows].mean())
            trees += [tree_arrays(t.tree_, node_risks(t.tree_, shares[-1])) for t in forest]
        return join_trees(trees) | {"offset": np.array(_correction(outcome, shares))}

    @staticmethod
    def scores(weights: Weights, inputs: Floats) -> Floats:
        return logit(mean_risk(weights, inputs)) + weights["offset"]

    def subset_scorer(self, inputs: Floats, outcome: Indices, folds: InnerFolds) -> SubsetScorer:
        """A smaller forest, fitted once: each row is scored by the trees that did not draw it."""
        small = clone(self).set_params(trees=min(self.trees, SEARCH_TREES))
        if folds.patients_repeat:  # a tree that left out one row may have drawn the patient's next
            return Learner.subset_scorer(small, inputs, outcome, folds)
        single, target = inputs.astype(np.float32), outcome.astype(float)
        bags, shares = [], []
        # The draws and the seeds do not depend on the columns, so any forest shows them.
        for rows, forest in small.forests(single[:, :1], outcome):
            shares.append(outcome[rows].mean())
            for tree, drawn in zip(forest, forest.estimators_samples_, strict=True):
                draws = np.bincount(drawn, minlength=len(rows)).astype(float)
                unseen = np.setdiff1d(np.arange(len(outcome)), rows[drawn])
                bags.append((tree, tree.random_state, rows, draws, unseen, shares[-1]))
        votes = np.bincount(np.concatenate([bag[4] for bag in bags]), minlength=len(outcome))
        rng = np.random.RandomState()

        @config_context(skip_parameter_validation=True)
        def score(columns: Mask) -> Floats:
            chosen, total = single[:, columns], np.where(votes, 0, np.mean(shares))
            for grower, seed, rows, draws, unseen, share in bags:
                rng.seed(seed)  # far quicker than making a new generator
                grower.random_state = rng
                tree = grower.fit(chosen[rows], target[rows], draws, check_input=False).tree_
                total[unseen] += node_risks(tree, share)[tree.apply(chosen[unseen])]
            return logit(total / np.maximum(votes, 1)) + _correction(outcome, shares)

        return one_by_one(score)

    def forests(
        self, inputs: Floats, outcome: Indices
    ) -> Iterator[tuple[Indices, RandomForestRegressor]]:
        sets = self.row_sets(outcome)
        for place, rows in enumerate(sets):
            forest = RandomForestRegressor(
                round(self.trees / len(sets)),
                max_depth=DEEPEST,
                min_samples_leaf=SMALLEST_LEAF,
                max_features="sqrt",
                max_samples=min(len(rows), MOST_ROWS_A_TREE),
                random_state=derived_seed(self.random_state, place),
            )
            yield rows, forest.fit(inputs[rows], outcome[rows])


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
