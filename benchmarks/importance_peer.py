"""PermFIT's importances beside hidimstat's, for the same fitted models and held-out rows.

python -m benchmarks.importance_peer
"""

import warnings
from typing import Any

import numpy as np
from hidimstat import CFI, PFI
from sklearn.base import clone, is_classifier
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.metrics import log_loss as mean_log_loss
from threadpoolctl import threadpool_limits

from benchmarks.cohorts import sample_cohort
from benchmarks.mi_simulation import simulate
from benchmarks.table import heading, row
from fsdash.arrays import Floats
from fsdash.cohort.encoding import Encoder
from fsdash.importance.estimators import permfit_fitted, predictor
from fsdash.importance.permfit import log_loss, squared_error

SHUFFLES = 20


def side_by_side(name: str, model: Any, inputs: Floats, target: Floats) -> None:
    fold, binary = np.arange(len(target)) % 5, is_classifier(model)
    fitted = [clone(model).fit(inputs[fold != k], target[fold != k]) for k in range(5)]
    options: dict[str, Any] = {"method": "predict_proba", "loss": mean_log_loss} if binary else {}
    for peer in (PFI, CFI):
        by_fold = [
            peer(each, n_permutations=SHUFFLES, random_state=k, **options)
            .fit(inputs[fold != k], target[fold != k])
            .importance(inputs[fold == k], target[fold == k])
            for k, each in enumerate(fitted)
        ]
        theirs, loss = np.mean(by_fold, axis=0), log_loss if binary else squared_error
        ours = permfit_fitted(list(map(predictor, fitted)), inputs, target, fold, loss, peer is CFI)
        gaps = np.abs(ours.importance - theirs)
        row(
            name,
            "conditional (CFI)" if peer is CFI else "plain (PFI)",
            f"{np.corrcoef(ours.importance, theirs)[0, 1]:.4f}",
            f"{ours.importance.max():.3f} / {theirs.max():.3f}",
            f"{gaps.max() / theirs.max():.1%}",
            f"{(gaps <= ours.high - ours.importance).sum()} of {len(gaps)}",
        )


@threadpool_limits.wrap(1)
def main() -> None:
    warnings.simplefilter("ignore", FutureWarning)  # from the peer's default models
    heading(
        "Data and model",
        "Test",
        "Correlation",
        "Top importance, ours / theirs",
        "Largest gap, as a share of it",
        "Theirs within our interval",
    )
    values, target = simulate(1000, 0.5, False, 0)
    values = values[:, :50][:, np.arange(50) % 10 < 4]
    side_by_side("Simulation, ridge", RidgeCV(), values, target)
    side_by_side("Simulation, boosting", HistGradientBoostingRegressor(max_iter=50), values, target)
    cohort = sample_cohort("suspected-pe")
    cohort = cohort.only(np.flatnonzero([each.kind != "category" for each in cohort.variables]))
    inputs = Encoder.fit(cohort.variables, cohort.values, "range").apply(cohort.values).matrix
    side_by_side("Suspected PE, logistic", LogisticRegression(), inputs, cohort.outcome)


if __name__ == "__main__":
    main()
