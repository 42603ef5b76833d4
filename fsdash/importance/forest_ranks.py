"""Gini importance in random forests, over resamples of the cohort."""

from collections.abc import Callable

import numpy as np

from fsdash.arrays import Floats
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.encoding import Encoder
from fsdash.validation.bagging import draw_bags, grow_trees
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
        bags = draw_bags(rows, TREES, MOST_ROWS, own_seed)
        trees = grow_trees(design.matrix, cohort.outcome, bags, leaf)
        by_column = sum(tree.compute_feature_importances() for tree in trees)
        shares.append(np.bincount(design.owners, by_column / (np.sum(by_column) or 1)))
        report((number + 1) / RESAMPLES)
    return np.array(shares)
