"""Gini importance in random forests, over resamples of the cohort."""

from collections.abc import Callable

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from fsdash.arrays import Floats
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.encoding import Encoder
from fsdash.validation.folds import assign_folds, case_control_sample, derived_seed

RESAMPLES = 10
TREES = 100
# Leaves of one patient would give most of the impurity to fitting noise.
SMALLEST_LEAF = 5
MOST_ROWS = 4000


def gini_shares(
    cohort: Cohort, seed: int, report: Callable[[float], None] = lambda done: None
) -> Floats:
    """Resamples x variables. Each leaves out a tenth of the patients, and evens the outcomes."""
    design = Encoder.fit(cohort.variables, cohort.values, "standard").apply(cohort.values)
    tenth = assign_folds(cohort.outcome, cohort.patients, RESAMPLES, seed)
    shares = []
    for number in range(RESAMPLES):
        rows, own_seed = np.flatnonzero(tenth != number), derived_seed(seed, number)
        size = min(2 * np.bincount(cohort.outcome[rows]).min(), MOST_ROWS)
        rows = rows[case_control_sample(cohort.outcome[rows], size, own_seed)]
        leaf = int(np.clip(len(rows) // 20, 1, SMALLEST_LEAF))
        forest = RandomForestClassifier(TREES, min_samples_leaf=leaf, random_state=own_seed)
        forest.fit(design.matrix[rows], cohort.outcome[rows])
        shares.append(np.bincount(design.owners, forest.feature_importances_))
        report((number + 1) / RESAMPLES)
    return np.array(shares)
