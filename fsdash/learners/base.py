"""What a classifier must give: weights as plain arrays, and scores from those weights."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fsdash.arrays import Floats, Indices, Mask
from fsdash.validation.folds import InnerFolds

Weights = dict[str, Floats]

# Column masks (subsets x columns) -> each row's score when held out (subsets x rows).
SubsetScorer = Callable[[Mask], Floats]


class Learner(ClassifierMixin, BaseEstimator, ABC):
    """A two-class scikit-learn classifier whose whole fitted state is a dict of arrays.

    Fitted and saved models score through the same `scores`, so they cannot disagree.
    A score above 0 makes the event more likely than not. `predict` cuts at the prevalence
    instead, so that it does not miss every case of a rare outcome.
    """

    # Whether the weights hold training rows, which must then stay out of default exports.
    keeps_patient_rows: ClassVar[bool] = False
    # A larger cohort is sampled down to this for the search. The final fit uses every row.
    search_rows: ClassVar[int] = 5000
    # Whether `estimate` is too bold or too shy to judge as a risk until it is rescaled.
    needs_rescaling: ClassVar[bool] = False
    # Settings that a swarm may tune with the panel, each with its range as powers of 2.
    # The subset scorer must read them afresh at each call.
    tunable: ClassVar[dict[str, tuple[int, int]]] = {}

    @classmethod
    def for_preset(cls, preset: str) -> "Learner":
        return cls()

    @abstractmethod
    def train(self, inputs: Floats, outcome: Indices) -> Weights:
        """Fit on finite inputs and a 0/1 outcome, with no checks."""

    @staticmethod
    @abstractmethod
    def scores(weights: Weights, inputs: Floats) -> Floats:
        """One score a row. It must not depend on the other rows."""

    def estimate(self, scores: Floats) -> Floats:
        """Scores on the outcome's 0 to 1 scale, uncalibrated. By default they are log-odds."""
        return expit(scores)

    def cut(self, prevalence: float) -> float:
        """The score of a patient at average risk."""
        return float(logit(prevalence))

    def tuning_grid(self) -> list[dict[str, Any]]:
        """Settings to try on the chosen panel."""
        return []

    def final_form(self) -> "Learner":
        """What to fit on the chosen panel, where the search ran a quicker stand-in."""
        return self

    def check_size(self, rows: int) -> None:
        """Raise InputError where a cohort is too large for the method."""

    def subset_scorer(self, inputs: Floats, outcome: Indices, folds: InnerFolds) -> SubsetScorer:
        """Override with something faster that agrees with `refitted_scores`."""
        return one_by_one(lambda columns: self.refitted_scores(inputs[:, columns], outcome, folds))

    def refitted_scores(self, inputs: Floats, outcome: Indices, folds: InnerFolds) -> Floats:
        held_out = np.empty(len(outcome))
        for train, test in folds:
            held_out[test] = self.scores(self.train(inputs[train], outcome[train]), inputs[test])
        return held_out

    def fit(self, X: Any, y: Any) -> Self:
        inputs, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, outcome = np.unique(labels, return_inverse=True)
        if len(self.classes_) != 2:
            raise ValueError(
                f"Only binary classification is supported; y has {len(self.classes_)} class(es)."
            )
        self.check_size(len(outcome))
        self.weights_, self.cut_ = self.train(inputs, outcome), self.cut(outcome.mean())
        return self

    def fitted_scores(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.scores(self.weights_, validate_data(self, X, dtype=np.float64, reset=False))

    def decision_function(self, X: Any) -> Floats:
        return self.fitted_scores(X) - self.cut_

    def predict(self, X: Any) -> Indices:
        favours_event = self.decision_function(X) > 0
        return self.classes_[favours_event.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class MarginLearner(Learner):
    """A learner whose scores aim at -1 for no event and +1 for the event."""

    def estimate(self, scores: Floats) -> Floats:
        return (scores + 1) / 2

    def cut(self, prevalence: float) -> float:
        return 2 * prevalence - 1


def one_by_one(score_subset: Callable[[Mask], Floats]) -> SubsetScorer:
    return lambda masks: np.array([score_subset(columns) for columns in masks])
