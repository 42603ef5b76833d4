"""A support vector machine with an RBF kernel."""

from typing import Any, ClassVar

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from fsdash.arrays import Floats, Indices, Mask
from fsdash.learners.base import Learner, MarginLearner, SubsetScorer, Weights, one_by_one
from fsdash.learners.cost import COSTS
from fsdash.learners.distances import kernel_sum, rbf_kernel
from fsdash.validation.folds import InnerFolds


class SupportVectors(MarginLearner):
    """The kernel is exp(-gamma * mean squared difference).

    `balanced` weighs the two outcomes equally. Without it the best boundary for a rare outcome
    puts everyone on one side, and the scores rank nobody.
    """

    keeps_patient_rows = True
    search_rows = 1000
    needs_rescaling = True
    tunable: ClassVar = {"C": (-4, 5), "gamma": (-6, 3)}

    def __init__(self, C: float = 0.5, gamma: float = 0.3, balanced: bool = True) -> None:
        self.C = C
        self.gamma = gamma
        self.balanced = balanced

    @classmethod
    def for_preset(cls, preset: str) -> Learner:
        return cls(C=8.0, gamma=1.0, balanced=False) if preset == "paper" else cls()

    def tuning_grid(self) -> list[dict[str, Any]]:
        return [{"C": C, "gamma": gamma} for C in (0.5, 2.0) for gamma in (0.1, 0.3, 1.0)]

    def check_size(self, rows: int) -> None:
        COSTS["svm"].check_size(rows)

    def cut(self, prevalence: float) -> float:
        return 0.0 if self.balanced else super().cut(prevalence)

    def train(self, inputs: Floats, outcome: Indices) -> Weights:
        machine = SVC(C=self.C, gamma=self.gamma / inputs.shape[1])
        machine.fit(inputs, outcome, self._row_weights(outcome))
        return {
            "rows": machine.support_vectors_,
            "gamma": np.array(self.gamma),
            "coefficients": machine.dual_coef_[0],
            "intercept": machine.intercept_,
        }

    @staticmethod
    def scores(weights: Weights, inputs: Floats) -> Floats:
        return kernel_sum(weights, inputs) + weights["intercept"]

    def subset_scorer(self, inputs: Floats, outcome: Indices, folds: InnerFolds) -> SubsetScorer:
        """The kernel comes from one matrix product, where libsvm would work it out pair by pair."""
        splits = [(train, test, self._row_weights(outcome[train])) for train, test in folds]

        @config_context(assume_finite=True, skip_parameter_validation=True)
        def score(columns: Mask) -> Floats:
            chosen = inputs[:, columns]
            held_out = np.empty(len(outcome))
            machine = SVC(C=self.C, kernel="precomputed")
            for train, test, row_weights in splits:
                known = chosen[train]
                machine.fit(rbf_kernel(known, known, self.gamma), outcome[train], row_weights)
                kernel = rbf_kernel(chosen[test], known[machine.support_], self.gamma)
                held_out[test] = kernel @ machine.dual_coef_[0] + machine.intercept_
            return held_out

        return one_by_one(score)

    def _row_weights(self, outcome: Indices) -> Floats:
        if not self.balanced:
            return np.ones(len(outcome))
        return len(outcome) / (2 * np.bincount(outcome)[outcome])
