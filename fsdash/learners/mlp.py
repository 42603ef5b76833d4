"""A multilayer perceptron with one hidden layer of tanh units."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from fsdash.arrays import Floats, Indices
from fsdash.learners.base import Learner, SubsetScorer, Weights, one_by_one
from fsdash.validation.folds import InnerFolds

LEARNING_RATE = 0.05
MOMENTUM, SQUARES_MOMENTUM, ADAM_FLOOR = 0.8, 0.999, 1e-8


class Perceptron(Learner):
    """A fixed number of Adam steps, each on all the rows, so that row order plays no part."""

    search_rows = 2000

    def __init__(
        self, units: int = 8, penalty: float = 8.0, steps: int = 80, random_state: int = 0
    ) -> None:
        self.units = units
        self.penalty = penalty
        self.steps = steps
        self.random_state = random_state

    @classmethod
    def for_preset(cls, preset: str) -> Learner:
        return cls(penalty=0.1) if preset == "paper" else cls()

    def tuning_grid(self) -> list[dict[str, Any]]:
        return [{"penalty": penalty} for penalty in (1.0, 3.0, 8.0)]

    def train(self, inputs: Floats, outcome: Indices) -> Weights:
        net = MLPClassifier(
            (self.units,),
            activation="tanh",
            alpha=self.penalty,
            batch_size=len(outcome),
            learning_rate_init=LEARNING_RATE,
            max_iter=self.steps,
            n_iter_no_change=self.steps,
            shuffle=False,
            beta_1=MOMENTUM,
            beta_2=SQUARES_MOMENTUM,
            epsilon=ADAM_FLOOR,
            random_state=self.random_state,
        )
        with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
            net.fit(np.ascontiguousarray(inputs), outcome)
        return {
            "hidden": net.coefs_[0],
            "biases": net.intercepts_[0],
            "coefficients": net.coefs_[1][:, 0],
            "intercept": net.intercepts_[1],
        }

    @staticmethod
    def scores(weights: Weights, inputs: Floats) -> Floats:
        units = np.tanh(inputs @ weights["hidden"] + weights["biases"])
        return units @ weights["coefficients"] + weights["intercept"]

    def subset_scorer(self, inputs: Floats, outcome: Indices, folds: InnerFolds) -> SubsetScorer:
        """The steps that scikit-learn takes, for the nets of all folds at once."""
        rows = len(outcome)
        columns_first = np.vstack([inputs.T, np.ones(rows)]).astype(np.float32)
        training = (folds.fold != np.arange(folds.count)[:, None]).astype(np.float32)
        target, own_fold = outcome.astype(np.float32), (folds.fold, np.arange(rows))
        return one_by_one(
            lambda columns: self._stacked_scores(
                columns_first[np.append(columns, True)], target, training
            )[own_fold]
        )

    def _stacked_scores(self, terms: Floats, target: Floats, training: Floats) -> Floats:
        """Nets x rows. `terms` ends in a row of ones; `training` marks each net's rows with 1."""
        nets, split = len(training), self.units * len(terms)
        start, penalties = self._start(len(terms) - 1)
        state = np.tile(start, (nets, 1))
        hidden = state[:, :split].reshape(nets, self.units, -1)
        output, intercept = state[:, None, split:-1], state[:, -1:]
        gradient, mean, squares = np.zeros((3, *state.shape), np.float32)
        sizes = training.sum(axis=1, keepdims=True)
        for step in range(1, self.steps + 2):
            units = np.tanh(hidden.reshape(-1, len(terms)) @ terms).reshape(nets, self.units, -1)
            scores = (output @ units)[:, 0] + intercept
            if step > self.steps:
                break
            error = (0.5 + 0.5 * np.tanh(0.5 * scores) - target) * training
            gradient[:, split:-1] = (units @ error[..., None])[..., 0]
            gradient[:, -1] = error.sum(axis=1)
            slopes = ((1 - units * units) * error[:, None]).reshape(nets * self.units, -1) @ terms.T
            gradient[:, :split] = (slopes * output.reshape(-1, 1)).reshape(nets, -1)
            gradient += penalties * state
            gradient /= sizes
            mean += (1 - MOMENTUM) * (gradient - mean)
            squares += (1 - SQUARES_MOMENTUM) * (gradient * gradient - squares)
            rate = LEARNING_RATE * (1 - SQUARES_MOMENTUM**step) ** 0.5 / (1 - MOMENTUM**step)
            state -= rate * mean / (np.sqrt(squares) + ADAM_FLOOR)
        return scores

    def _start(self, width: int) -> tuple[Floats, Floats]:
        """scikit-learn's starting weights as one vector, and each one's penalty."""
        rng = np.random.RandomState(self.random_state)
        starts, penalties = [], []
        for fan_in, fan_out in ((width, self.units), (self.units, 1)):
            reach = np.sqrt(6 / (fan_in + fan_out))
            starts.append(rng.uniform(-reach, reach, (fan_in + 1, fan_out)).T.ravel())
            penalties.append(np.tile([self.penalty] * fan_in + [0], fan_out))
        return np.concatenate(starts, dtype=np.float32), np.concatenate(penalties, dtype=np.float32)
