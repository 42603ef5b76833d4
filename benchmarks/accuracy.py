"""The default study beside the lasso and the forest: python -m benchmarks.accuracy"""

import numpy as np

from benchmarks.cohorts import UNTUNED, real_cohorts
from benchmarks.table import heading, row
from fsdash.studies.select.run import run_select


def main() -> None:
    heading(
        "Cohort", "AUC", "Lasso", "Forest", "Better of the two", "Variables", "Lasso's", "Slope"
    )
    measured = {}
    for name, cohort in real_cohorts():
        result = run_select(cohort)
        lasso, forest = (result.baselines[each] for each in ("lasso", "forest"))
        rivals = [lasso.comparison.auc.value, forest.comparison.auc.value]
        measured[name] = [
            result.performance.auc.value,
            *rivals,
            max(rivals),
            result.fold_panels.sum(axis=1).mean(),
            lasso.variables,
            result.performance.calibration_slope.value,
        ]
        _show(f"{name} ({cohort.card.rows:,} × {len(cohort.variables)})", measured[name])
    _show("**Mean**", np.mean(list(measured.values()), axis=0).tolist())
    _show("**Mean of the untuned**", np.mean([measured[name] for name in UNTUNED], axis=0).tolist())


def _show(name: str, values: list[float]) -> None:
    row(name, *(f"{v:.{digits}f}" for v, digits in zip(values, (3, 3, 3, 3, 1, 1, 2), strict=True)))


if __name__ == "__main__":
    main()
