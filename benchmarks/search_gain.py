"""What a better search gains on unseen patients, across the real cohorts.

python -m benchmarks.search_gain [OPTIMIZER]...
"""

import sys

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.cohorts import real_cohorts
from benchmarks.table import heading, row
from fsdash.arrays import Floats
from fsdash.cohort.cohort import Cohort
from fsdash.risk.fitting import search_and_fit
from fsdash.selection.settings import SearchSettings
from fsdash.selection.stability import nogueira_stability
from fsdash.validation.folds import case_control_sample, outer_folds
from fsdash.validation.ranking import auc

FOLDS, REPEATS = 5, 2
MOST_ROWS = 1500
# The trials of the top-ranked variables, and one scattered swarm.
START_ALONE = SearchSettings(optimizer="random", evaluations=33)


def measure(cohort: Cohort, settings: SearchSettings) -> Floats:
    """Held-out AUC, the search's own fitness, panel size and stability."""
    cohort = cohort.take(case_control_sample(cohort.outcome, MOST_ROWS, 0))
    scores, panels = [], []
    for repeat, folds in enumerate(outer_folds(cohort.outcome, cohort.patients, FOLDS, REPEATS, 0)):
        for fold in range(FOLDS):
            train, test = (
                cohort.take(np.flatnonzero(rows)) for rows in (folds != fold, folds == fold)
            )
            search, fitted = search_and_fit(train, settings, repeat * FOLDS + fold)
            held_out = auc(fitted.function.risk(test.values[:, fitted.panel]), test.outcome)
            scores.append((held_out, search.trace.fitness[-1], search.size))
            panels.append(search.panel)
    return np.append(np.mean(scores, axis=0), nogueira_stability(np.array(panels)) or 0)


def compare_arms(arms: dict[str, SearchSettings], cohorts: list[Cohort]) -> None:
    """Each arm beside the first, cohort by cohort."""
    heading("", "Held-out AUC", "Gain ± SE", "Better on", "Fitness", "Variables", "Stability")
    first = None
    for label, settings in arms.items():
        with threadpool_limits(1):
            measured = np.array([measure(cohort, settings) for cohort in cohorts])
        first = measured if first is None else first
        gains = measured[:, 0] - first[:, 0]
        gain = f"{gains.mean():+.4f} ± {gains.std(ddof=1) / len(gains) ** 0.5:.4f}"
        beside = ["", ""] if measured is first else [gain, f"{(gains > 0).sum()} of {len(gains)}"]
        held_out, fitness, size, stability = measured.mean(axis=0)
        row(label, f"{held_out:.4f}", *beside, f"{fitness:.4f}", f"{size:.1f}", f"{stability:.2f}")


def main(optimizers: list[str]) -> None:
    arms = {name: SearchSettings(optimizer=name) for name in optimizers}
    compare_arms(arms | {"the start alone": START_ALONE}, [cohort for _, cohort in real_cohorts()])


if __name__ == "__main__":
    main(sys.argv[1:] or ["ssacs", "ga", "pso", "random"])
