"""PermFIT for any scikit-learn classifier or regressor, on a matrix of numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.utils import check_X_y

from fsdash.arrays import Floats, Indices
from fsdash.errors import InputError
from fsdash.importance import permfit as core
from fsdash.importance.shuffles import held_out_shuffles
from fsdash.validation.folds import assign_folds, derived_seed

Predict = Callable[[Floats], Floats]


def permfit(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    conditional: bool = True,
    groups: Indices | None = None,
    folds: int = 5,
    draws: int | None = None,
    seed: int = 0,
) -> core.Significance:
    """Cross-fits clones of `estimator`. Columns with one number in `groups` are shuffled as one."""
    inputs, target = check_X_y(X, y, dtype=float)
    binary = is_classifier(estimator)
    if binary:
        classes, target = np.unique(target, return_inverse=True)
        if len(classes) != 2:
            raise InputError(f"The outcome must have two values, not {len(classes)}.")
    fold = assign_folds(target * binary, np.arange(len(target)), folds, seed)
    predictors = [
        predictor(clone(estimator).fit(inputs[fold != each], target[fold != each]))
        for each in range(folds)
    ]
    loss = core.log_loss if binary else core.squared_error
    return permfit_fitted(predictors, inputs, target, fold, loss, conditional, groups, draws, seed)


def permfit_fitted(
    predictors: list[Predict],
    inputs: Floats,
    target: Floats,
    fold: Indices,
    loss: core.Loss,
    conditional: bool = True,
    groups: Indices | None = None,
    draws: int | None = None,
    seed: int = 0,
) -> core.Significance:
    """Predictor k must not have seen the rows of fold k."""
    named = np.arange(inputs.shape[1]) if groups is None else groups
    distinct, groups = np.unique(named, return_inverse=True)
    draws, parts = draws or core.draws_for(len(target)), []
    for number, predict in enumerate(predictors):
        test = np.flatnonzero(fold == number)
        shuffles = held_out_shuffles(inputs, test, groups, conditional)
        own_seed = derived_seed(seed, number)
        parts.append(
            core.loss_changes(
                predict, inputs[test], target[test], loss, shuffles, len(distinct), draws, own_seed
            )
        )
    changes = core.LossChanges.gather(parts, fold)
    return core.significance(changes, np.arange(len(target)), guarded=conditional)


def predictor(fitted: Any) -> Predict:
    """A regressor's prediction, or a classifier's probability of its second class."""
    if not is_classifier(fitted):
        return fitted.predict
    if hasattr(fitted, "predict_proba"):
        return lambda inputs: fitted.predict_proba(inputs)[:, 1]
    if hasattr(fitted, "estimate"):
        return lambda inputs: fitted.estimate(fitted.fitted_scores(inputs))
    raise InputError("The classifier must give probabilities, with predict_proba.")
