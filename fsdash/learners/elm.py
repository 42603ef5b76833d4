"""The extreme learning machine (Huang et al. 2006), in its regularised form."""

from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from fsdash.arrays import Floats, Indices, Mask
from fsdash.learners.base import Learner, MarginLearner, SubsetScorer, Weights, one_by_one
from fsdash.learners.distances import in_blocks
from fsdash.learners.ridge import fit_ridge, held_out_ridge
from fsdash.validation.folds import InnerFolds


class ELM(MarginLearner):
    """Ridge regression on random sigmoid units.

    `scaled` shrinks the random weights as the panel grows, so that the units do not saturate.
    """

    tunable: ClassVar = {"C": (-6, 4)}

    def __init__(
        self, C: float = 0.1, units: int = 100, scaled: bool = True, random_state: int = 0
    ) -> None:
        self.C = C
        self.units = units
        self.scaled = scaled
        self.random_state = random_state

    @classmethod
    def for_preset(cls, preset: str) -> Learner:
        return cls(C=8.0, scaled=False) if preset == "paper" else cls()

    def tuning_grid(self) -> list[dict[str, Any]]:
        return [{"C": C} for C in (0.03, 0.1, 0.3, 1.0, 3.0)]

    def train(self, inputs: Floats, outcome: Indices) -> Weights:
        layer = self._random_layer(inputs.shape[1])
        units = hidden_units(layer, inputs.T)
        coefficients, intercept = fit_ridge(units, 2.0 * outcome - 1, 1 / self.C)
        return {"layer": layer, "coefficients": coefficients, "intercept": intercept}

    @staticmethod
    def scores(weights: Weights, inputs: Floats) -> Floats:
        def score(block: Floats) -> Floats:
            return weights["coefficients"] @ hidden_units(weights["layer"], block.T)

        return in_blocks(score, inputs, len(weights["layer"])) + weights["intercept"]

    def subset_scorer(self, inputs: Floats, outcome: Indices, folds: InnerFolds) -> SubsetScorer:
        columns_first = np.ascontiguousarray(inputs.T, np.float32)
        target = (2 * outcome - 1).astype(np.float32)
        layer_for = lru_cache(64)(lambda width: self._random_layer(width).astype(np.float32))

        def score(columns: Mask) -> Floats:
            chosen = columns_first[columns]
            units = hidden_units(layer_for(len(chosen)), chosen)
            return held_out_ridge(units, target, 1 / self.C, folds)

        return one_by_one(score)

    def _random_layer(self, width: int) -> Floats:
        """One unit a row: its bias, then its weights."""
        rng = np.random.default_rng(self.random_state)
        biases = rng.random(self.units)
        reach = 3 / np.sqrt(width) if self.scaled else 1
        return np.vstack([biases, rng.uniform(-reach, reach, (width, self.units))]).T


def hidden_units(layer: Floats, columns_first: Floats) -> Floats:
    """One unit a row: the sigmoid less 1/2, by way of tanh, which NumPy vectorises."""
    half = layer / 2
    units = half[:, 1:] @ columns_first
    units += half[:, :1]
    np.tanh(units, out=units)
    units /= 2
    return units
