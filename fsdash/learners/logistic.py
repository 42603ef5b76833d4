"""Logistic regression with a ridge penalty."""

from typing import Any, ClassVar

import numpy as np
from sklearn.linear_model import LogisticRegression

from fsdash.arrays import Floats, Indices, Mask
from fsdash.learners.base import Learner, SubsetScorer, Weights, one_by_one
from fsdash.learners.ridge import fewest_features
from fsdash.validation.folds import InnerFolds

MOST_STEPS = 30
# Newton's error after a step is about the square of that step.
SMALL_STEP = 0.02


class Logistic(Learner):
    tunable: ClassVar = {"C": (-6, 2)}

    def __init__(self, C: float = 0.1) -> None:
        self.C = C

    @classmethod
    def for_preset(cls, preset: str) -> Learner:
        return cls(C=1.0) if preset == "paper" else cls()

    def tuning_grid(self) -> list[dict[str, Any]]:
        return [{"C": C} for C in (0.03, 0.1, 0.3)]

    def train(self, inputs: Floats, outcome: Indices) -> Weights:
        features, restore = fewest_features(inputs.T)
        model = LogisticRegression(C=self.C, solver="newton-cholesky", tol=1e-6)
        model.fit(features.T, outcome)
        return {"coefficients": restore(model.coef_[0]), "intercept": model.intercept_}

    @staticmethod
    def scores(weights: Weights, inputs: Floats) -> Floats:
        return inputs @ weights["coefficients"] + weights["intercept"]

    def subset_scorer(self, inputs: Floats, outcome: Indices, folds: InnerFolds) -> SubsetScorer:
        """Newton's method on all folds at once: a fold is a row of 0/1 patient weights."""
        rows = len(outcome)
        columns_first = np.ascontiguousarray(inputs.T, np.float32)
        ones = np.ones(rows, np.float32)
        training = (folds.fold != np.arange(folds.count)[:, None]).astype(np.float32)
        target = outcome.astype(np.float32)
        own_fold = (folds.fold, np.arange(rows))

        def score(columns: Mask) -> Floats:
            chosen = np.vstack([ones, fewest_features(columns_first[columns])[0]])
            penalty = np.full(len(chosen), 1 / self.C, np.float32)
            penalty[0] = 0
            ridge = np.diag(penalty)
            coefficients = np.zeros((folds.count, len(chosen)), np.float32)
            for _ in range(MOST_STEPS):
                risk = 0.5 + 0.5 * np.tanh(0.5 * coefficients @ chosen)
                gradient = ((target - risk) * training) @ chosen.T - penalty * coefficients
                hessian = (chosen * (risk * (1 - risk) * training)[:, None]) @ chosen.T + ridge
                step = np.linalg.solve(hessian, gradient[..., None])[..., 0]
                coefficients += step
                if np.abs(step).max() < SMALL_STEP:
                    break
            return (coefficients @ chosen)[own_fold]

        return one_by_one(score)
