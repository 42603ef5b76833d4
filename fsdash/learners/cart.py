"""Single decision trees: CART (Breiman et al. 1984), and Weka's REPTree."""

from typing import Any

import numpy as np
from scipy.special import logit
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from fsdash.arrays import Floats, Indices, Mask
from fsdash.learners.base import Learner, SubsetScorer, Weights, one_by_one
from fsdash.learners.trees import (
    DEEPEST,
    SMALLEST_LEAF,
    leaf_risks,
    mean_risk,
    node_risks,
    tree_arrays,
)
from fsdash.validation.folds import InnerFolds

# A scikit-learn `tree_`, each node's risk, and which nodes are leaves if it has been pruned.
Grown = tuple[Any, Floats, Mask | None]


class DecisionTree(Learner):
    """A leaf holds at least `leaf` times the square root of the number of rows."""

    search_rows = 2000
    needs_rescaling = True

    def __init__(self, leaf: float = 1.0, random_state: int = 0) -> None:
        self.leaf = leaf
        self.random_state = random_state

    @classmethod
    def for_preset(cls, preset: str) -> Learner:
        return cls(leaf=0) if preset == "paper" else cls()

    def tuning_grid(self) -> list[dict[str, Any]]:
        return [{"leaf": leaf} for leaf in (0.5, 1.0, 2.0)]

    def train(self, inputs: Floats, outcome: Indices) -> Weights:
        rng = np.random.RandomState(self.random_state)
        return tree_arrays(*self.grow(inputs.astype(np.float32), outcome, rng))

    @staticmethod
    def scores(weights: Weights, inputs: Floats) -> Floats:
        return logit(mean_risk(weights, inputs))

    def subset_scorer(self, inputs: Floats, outcome: Indices, folds: InnerFolds) -> SubsetScorer:
        """The same trees, without the checks and conversions that take half of a small fit."""
        single, splits = inputs.astype(np.float32), list(folds)
        rng = np.random.RandomState()

        @config_context(skip_parameter_validation=True)
        def score(columns: Mask) -> Floats:
            chosen, risks = single[:, columns], np.empty(len(outcome))
            for train, test in splits:
                rng.seed(self.random_state)  # far quicker than making a new generator
                tree, by_node, _ = self.grow(chosen[train], outcome[train], rng)
                risks[test] = by_node[tree.apply(chosen[test])]
            return logit(risks)

        return one_by_one(score)

    def grow(self, inputs: Floats, outcome: Indices, rng: np.random.RandomState) -> Grown:
        grower = DecisionTreeRegressor(**self.limits(len(outcome)), random_state=rng)
        tree = grower.fit(inputs, outcome, check_input=False).tree_
        return tree, node_risks(tree, outcome.mean(), alone=True), None

    def limits(self, rows: int) -> dict[str, int]:
        leaf = max(SMALLEST_LEAF, round(self.leaf * rows**0.5))
        return {"min_samples_leaf": leaf, "max_depth": DEEPEST}


class PrunedTree(DecisionTree):
    """Grown by information gain on two thirds of the rows, pruned on the rest, and backfitted.

    Weka prunes `by_errors`, which leaves no tree at all where the outcome is uncommon. The
    default is by the squared error of the risks.
    """

    def __init__(self, leaf: float = 0.7, by_errors: bool = False, random_state: int = 0) -> None:
        self.leaf = leaf
        self.by_errors = by_errors
        self.random_state = random_state

    @classmethod
    def for_preset(cls, preset: str) -> Learner:
        return cls(leaf=0, by_errors=True) if preset == "paper" else cls()

    def grow(self, inputs: Floats, outcome: Indices, rng: np.random.RandomState) -> Grown:
        aside = pruning_rows(outcome, rng)
        grower = DecisionTreeClassifier(
            criterion="entropy", **self.limits(len(outcome)), random_state=rng
        )
        tree = grower.fit(inputs[~aside], outcome[~aside], check_input=False).tree_
        left, right = tree.children_left.tolist(), tree.children_right.tolist()
        forks = [node for node in range(tree.node_count) if left[node] >= 0]

        # Nodes x (growing, set aside) x (no event, event). A child comes after its parent.
        cells = 4 * tree.apply(inputs) + 2 * aside + outcome
        counts = np.bincount(cells, minlength=4 * tree.node_count).reshape(-1, 2, 2)
        for node in reversed(forks):
            counts[node] = counts[left[node]] + counts[right[node]]
        growing, held = counts[:, 0], counts[:, 1]
        prevalence = outcome.mean()
        guess = leaf_risks(growing[:, 1], growing.sum(axis=1), prevalence)
        if self.by_errors:
            guess = growing.argmax(axis=1)
        loss = (held[:, 0] * guess**2 + held[:, 1] * (1 - guess) ** 2).tolist()

        is_leaf = tree.children_left < 0
        for node in reversed(forks):
            below = loss[left[node]] + loss[right[node]]
            is_leaf[node], loss[node] = loss[node] <= below, min(loss[node], below)
        risks = leaf_risks(counts[:, :, 1].sum(axis=1), counts.sum(axis=(1, 2)), prevalence)
        for node in forks:
            if is_leaf[node]:  # so that a row which goes on down ends with this risk
                is_leaf[left[node]] = is_leaf[right[node]] = True
                risks[left[node]] = risks[right[node]] = risks[node]
        return tree, risks, is_leaf


def pruning_rows(outcome: Indices, rng: np.random.RandomState) -> Mask:
    """A random third of each outcome."""
    shuffled = rng.permutation(len(outcome))
    aside = np.zeros(len(outcome), bool)
    aside[shuffled[np.argsort(outcome[shuffled], kind="stable")][2::3]] = True
    return aside
