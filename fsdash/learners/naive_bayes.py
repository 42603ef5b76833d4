"""Gaussian naive Bayes."""

import numpy as np

from fsdash.arrays import Floats, Indices
from fsdash.learners.base import Learner, SubsetScorer, Weights
from fsdash.validation.folds import InnerFolds


class NaiveBayes(Learner):
    """`smoothing` is added to each variance, so that a rare flag cannot outvote all else.

    scikit-learn scales its smoothing by the widest column. A fixed amount keeps the score a sum
    over columns, so a whole population of subsets is one matrix product.

    `most_evidence` caps one column's log likelihood ratio, which otherwise grows with the square
    of a rare value and gives that patient a risk near 0 or 1.
    """

    def __init__(self, smoothing: float = 0.3, most_evidence: float = 3.0) -> None:
        self.smoothing = smoothing
        self.most_evidence = most_evidence

    @classmethod
    def for_preset(cls, preset: str) -> Learner:
        return cls(smoothing=0.001, most_evidence=np.inf) if preset == "paper" else cls()

    def train(self, inputs: Floats, outcome: Indices) -> Weights:
        classes = [inputs[outcome == label] for label in (0, 1)]
        return {
            "means": np.array([rows.mean(axis=0) for rows in classes]),
            "variances": np.array([rows.var(axis=0) for rows in classes]) + self.smoothing,
            "prior": np.array(np.log(len(classes[1]) / len(classes[0]))),
            "most_evidence": np.array(self.most_evidence),
        }

    @staticmethod
    def scores(weights: Weights, inputs: Floats) -> Floats:
        return weights["prior"] + _evidence(weights, inputs).sum(axis=1)

    def subset_scorer(self, inputs: Floats, outcome: Indices, folds: InnerFolds) -> SubsetScorer:
        evidence = np.empty(inputs.shape, np.float32)
        prior = np.empty(len(outcome), np.float32)
        for train, test in folds:
            weights = self.train(inputs[train], outcome[train])
            evidence[test], prior[test] = _evidence(weights, inputs[test]), weights["prior"]
        return lambda masks: masks.astype(np.float32) @ evidence.T + prior


def _evidence(weights: Weights, inputs: Floats) -> Floats:
    """Each cell's log likelihood ratio."""
    without, with_event = (
        (inputs - mean) ** 2 / variance + np.log(variance)
        for mean, variance in zip(weights["means"], weights["variances"], strict=True)
    )
    return np.clip((without - with_event) / 2, -weights["most_evidence"], weights["most_evidence"])
