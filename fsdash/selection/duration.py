"""How long a search will take, roughly, before it runs."""

from fsdash.cohort.cohort import Cohort
from fsdash.learners.cost import cost_of
from fsdash.selection.settings import GUIDED_MOST_VARIABLES, SearchSettings

# Seconds beside the classifier's: for the swarm's own step, and for ranking and scaling.
AN_EVALUATION = 4e-5
A_CELL = 1e-6
# A Select fold also fits the lasso, the baseline forest, and up to 13 other panel sizes.
BASELINES_A_FOLD, BASELINES_A_ROW, BASELINE_ROWS = 0.3, 3e-4, 12_000
OTHER_SIZES = 13


def expected_seconds(
    search: SearchSettings, cohort: Cohort, fits: int, *, searched: bool = True
) -> float:
    """On one core, for this many calls of `search_and_fit`; unless `searched`, of `fit_panel`."""
    rows, variables = cohort.values.shape
    cost = cost_of(search.classifier, search.preset)
    width = _usual_width(search, variables) if searched else variables
    seconds = cost.fits_a_model * cost.fit_seconds(rows, width) + A_CELL * rows * variables
    if searched:
        distinct = search.budget if search.tunes else min(search.budget, 2 ** min(variables, 30))
        seconds += distinct * cost.subset_seconds(rows, width) + search.budget * AN_EVALUATION
    return fits * seconds


def select_seconds(search: SearchSettings, cohort: Cohort, folds: int) -> float:
    """On one core, for a Select study with this many folds in all."""
    rows, variables = cohort.values.shape
    widest = min(variables, search.max_variables or GUIDED_MOST_VARIABLES)
    fit = cost_of(search.classifier, search.preset).fit_seconds(rows, widest / 2.5)
    baselines = BASELINES_A_FOLD + BASELINES_A_ROW * min(rows, BASELINE_ROWS)
    a_fold = min(OTHER_SIZES, widest) * fit + baselines * (0.5 + variables / 50) ** 0.5
    return expected_seconds(search, cohort, folds + 1) + folds * a_fold


def _usual_width(search: SearchSettings, variables: int) -> float:
    """Of the panels that a search tries."""
    candidates = min(variables, GUIDED_MOST_VARIABLES) if search.method.guided else variables
    return max(len(search.locked), min(candidates / 2, search.max_variables or variables))
