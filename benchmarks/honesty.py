"""Pure noise must score as chance, and planted variables must be found.

python -m benchmarks.honesty [COHORTS]
"""

import sys

import numpy as np
import pandas as pd

from benchmarks.cohorts import frame_cohort
from benchmarks.table import heading, row
from fsdash.selection.settings import PRESETS, SearchSettings
from fsdash.studies.select.run import run_select
from fsdash.studies.select.settings import SelectSettings
from fsdash.studies.select.verdict import verdict


def planted_frame(
    rows: int, variables: int, effects: tuple[float, ...] = (), seed: int = 0, intercept: float = 0
) -> pd.DataFrame:
    """Standard normal x0, x1, ... and an outcome y. The first variables have these log odds."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, variables))
    odds = intercept + values[:, : len(effects)] @ np.array(effects, float)
    frame = pd.DataFrame(values.round(4)).add_prefix("x")
    return frame.assign(y=(odds + rng.logistic(size=rows) > 0).astype(int))


def main(cohorts: int = 20) -> None:
    heading("Noise", "Preset", "Held-out AUC ± SE", "Search's own", "Called useful", "SD of risks")
    for rows, variables in ((142, 29), (100, 500)):
        for preset in PRESETS:
            settings = SelectSettings(SearchSettings(preset))
            frames = (planted_frame(rows, variables, seed=seed) for seed in range(cohorts))
            results = [run_select(frame_cohort(frame), settings) for frame in frames]
            aucs = [result.performance.auc.value for result in results]
            row(
                f"{rows} × {variables}",
                preset,
                f"{np.mean(aucs):.3f} ± {np.std(aucs, ddof=1) / cohorts**0.5:.3f}",
                f"{np.mean([result.search_auc for result in results]):.3f}",
                f"{sum(verdict(result).useful for result in results)} of {cohorts}",
                f"{np.mean([result.risks.std() for result in results]):.3f}",
            )

    heading("Planted: 4 of 30 variables, 400 patients", "The 4 top the frequency plot")
    for preset in PRESETS:
        topped = 0
        for seed in range(5):
            cohort = frame_cohort(planted_frame(400, 30, (1.5, -1.5, 1.2, 1.2), seed))
            shares = list(
                run_select(cohort, SelectSettings(SearchSettings(preset))).frequency.values()
            )
            topped += min(shares[:4]) >= max(shares[4:])
        row(preset, f"{topped} of 5")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
