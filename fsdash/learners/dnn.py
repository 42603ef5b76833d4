"""The stable DNN as a classifier, and as a regressor for a continuous outcome."""

from dataclasses import fields
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.utils.validation import check_is_fitted, validate_data

from fsdash.arrays import Floats, Indices
from fsdash.learners.base import Learner, Weights
from fsdash.learners.dnn_bag import Recipe, bounded_logit, predict_bag, train_bag
from fsdash.validation.folds import InnerFolds

PUBLISHED: dict[str, Any] = {"nets": 100, "rate": 0.001, "l1": 1e-4, "patience": 1000}
# A search fits thousands of bags, and needs them only to put panels in order.
STAND_IN = Recipe(nets=2, epochs=4, patience=None, batch=64, rate=0.005, l1=1e-3)


class _Bag(BaseEstimator):
    """The defaults pull weights to 0 harder than the published ones, which finds more."""

    def __init__(
        self,
        nets: int = 50,
        epochs: int = 1000,
        patience: int | None = 200,
        batch: int = 50,
        rate: float = 0.003,
        l1: float = 0.0012,
        filtered: bool = True,
        stand_in: bool = False,
        random_state: int = 0,
    ) -> None:
        self.nets = nets
        self.epochs = epochs
        self.patience = patience
        self.batch = batch
        self.rate = rate
        self.l1 = l1
        self.filtered = filtered
        self.stand_in = stand_in
        self.random_state = random_state

    def _train(self, inputs: Floats, target: Floats, binary: bool) -> Weights:
        own = Recipe(*(getattr(self, field.name) for field in fields(Recipe)))
        recipe = STAND_IN if self.stand_in else own
        return train_bag(inputs, target, binary, recipe, self.random_state)


class StableDNN(_Bag, Learner):
    """Bagged 50-40-30-20 nets. A score is the log-odds of the kept nets' mean probability."""

    search_rows = 1000

    @classmethod
    def for_preset(cls, preset: str) -> Learner:
        return cls(stand_in=True, **(PUBLISHED if preset == "paper" else {}))

    def final_form(self) -> Learner:
        return clone(self).set_params(stand_in=False)

    def train(self, inputs: Floats, outcome: Indices) -> Weights:
        return self._train(inputs, outcome, binary=True)

    @staticmethod
    def scores(weights: Weights, inputs: Floats) -> Floats:
        return bounded_logit(predict_bag(weights, inputs, binary=True))

    def refitted_scores(self, inputs: Floats, outcome: Indices, folds: InnerFolds) -> Floats:
        """The folds share one bag's worth of nets, which is enough to calibrate it."""
        share = clone(self).set_params(nets=-(-self.nets // folds.count))
        return Learner.refitted_scores(share, inputs, outcome, folds)


class StableDNNRegressor(RegressorMixin, _Bag):
    def fit(self, X: Any, y: Any) -> Self:
        inputs, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        self.weights_ = self._train(inputs, target.astype(float), binary=False)
        return self

    def predict(self, X: Any) -> Floats:
        check_is_fitted(self)
        inputs = validate_data(self, X, dtype=(np.float64, np.float32), reset=False)
        return predict_bag(self.weights_, inputs, binary=False)
