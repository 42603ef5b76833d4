"""The simple rivals that a panel must be seen beside, fitted on the same training rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn import config_context
from sklearn.linear_model import LogisticRegression

from fsdash.arrays import Floats, Indices
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.encoding import Design, Encoder
from fsdash.validation.bagging import draw_bags, grow_trees
from fsdash.validation.folds import InnerFolds, case_control_sample
from fsdash.validation.ranking import auc

LASSO_PATH = np.logspace(0.05, 2.5, 12)
LASSO_TUNING_ROWS = 4000
FOREST_TREES = 150
FOREST_ROWS_A_TREE = 10_000


@dataclass(frozen=True)
class BaselineFold:
    predictions: Floats
    variables: int


def fit_baselines(train: Cohort, test: Cohort, seed: int) -> dict[str, BaselineFold]:
    encoder = Encoder.fit(train.variables, train.values, "standard")
    design, unseen = encoder.apply(train.values), encoder.apply(test.values).matrix
    baselines = {
        "lasso": _lasso(design, train.outcome, train.patients, unseen, seed),
        "forest": _forest(design, train.outcome, unseen, seed),
    }
    if train.existing_score is not None and test.existing_score is not None:
        known = ~np.isnan(train.existing_score)
        falls = known.any() and auc(train.existing_score[known], train.outcome[known]) < 0.5
        baselines["score"] = BaselineFold(test.existing_score * (-1 if falls else 1), 1)
    return baselines


@config_context(assume_finite=True, skip_parameter_validation=True)
def _lasso(
    design: Design, outcome: Indices, patients: Indices, unseen: Floats, seed: int
) -> BaselineFold:
    def fit(rows: Indices, C: float) -> LogisticRegression:
        # liblinear penalises the intercept too, unless its column is made large.
        model = LogisticRegression(
            C=C, l1_ratio=1, solver="liblinear", intercept_scaling=10, tol=1e-3, random_state=seed
        )
        return model.fit(design.matrix[rows], outcome[rows])

    sample = case_control_sample(outcome, LASSO_TUNING_ROWS, seed)
    folds = InnerFolds.of(outcome[sample], patients[sample], seed)

    def loss(C: float) -> float:
        odds = np.empty(len(sample))
        for train, test in folds:
            fitted = fit(sample[train], C)
            odds[test] = design.matrix[sample[test]] @ fitted.coef_[0] + fitted.intercept_
        return float(np.logaddexp(0, odds).sum() - outcome[sample] @ odds)

    centred = outcome[sample] - outcome[sample].mean()
    first_entry = 1 / max(np.abs(centred @ design.matrix[sample]).max(), 1e-9)
    model = fit(np.arange(len(outcome)), _lowest_along(first_entry * LASSO_PATH, loss))
    used = len(np.unique(design.owners[model.coef_[0] != 0]))
    return BaselineFold(model.predict_proba(unseen)[:, 1], used)


def _lowest_along(path: Floats, loss: Callable[[float], float]) -> float:
    """Stops three steps past the lowest loss: the overfitted end of the path is the slow one."""
    losses: list[float] = []
    for value in path:
        losses.append(loss(value))
        if len(losses) - np.argmin(losses) > 3:
            break
    return float(path[np.argmin(losses)])


def _forest(design: Design, outcome: Indices, unseen: Floats, seed: int) -> BaselineFold:
    bags = draw_bags(np.arange(len(outcome)), FOREST_TREES, FOREST_ROWS_A_TREE, seed)
    trees = grow_trees(design.matrix, outcome, bags, int(np.clip(len(outcome) // 1000, 3, 10)))
    single = np.ascontiguousarray(unseen, np.float32)
    risks = np.mean([tree.predict(single).ravel() for tree in trees], axis=0)
    return BaselineFold(risks, design.variables)
