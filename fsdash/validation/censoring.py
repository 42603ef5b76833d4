"""Who is known to have died by a horizon or outlived it, and how to allow for the rest.

A death can be seen in a short follow-up and survival only in a long one. So the patients whose
fate is known hold too many deaths, and too early ones. Weighting each by the inverse of the chance
of having been followed that long puts this right.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats
from sklearn.tree import DecisionTreeRegressor

from fsdash.arrays import Floats, Indices, Mask
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.encoding import Encoder

MOST_GROUPS = 8
FEWEST_IN_A_GROUP = 20
# The chance of splitting a cohort whose censoring has nothing to do with its variables.
FALSE_SPLIT_RATE = 0.01
# Neighbouring cuts of a number are alike; together they count as about this many tests.
TESTS_A_COLUMN = 10
# A group that reaches the horizon less than this share as often as the best one cannot be weighted,
LEAST_FOLLOWED = 0.1
# unless this share of it is known to die first.
NEARLY_ALL = 0.9


def kaplan_meier(times: Floats, happened: Mask) -> Any:
    """SciPy's survival function, with `evaluate` and `confidence_interval`."""
    return stats.ecdf(stats.CensoredData.right_censored(times, ~happened)).sf


@dataclass(frozen=True)
class Fates:
    """Each row's fate at the horizon. A row that neither `died` nor `survived` was censored.

    `weights` is 0 for those, and throughout a group that is hardly ever followed to the horizon.
    `groups` are followed for different lengths of time, and `linked` names the variables that
    tell them apart.
    """

    died: Mask
    survived: Mask
    weights: Floats
    groups: Indices
    linked: list[str]

    @classmethod
    def of(cls, cohort: Cohort, times: Floats, horizon: float) -> "Fates":
        died = (cohort.outcome == 1) & (times <= horizon)
        survived = ~died & (times >= horizon)
        lost = ~died & ~survived
        # Where a death and a loss share a time, the death came first.
        watched = np.where(died, np.nextafter(times, -np.inf), np.minimum(times, horizon))
        groups, linked = _follow_up_groups(cohort, watched, lost)
        weights, reach = np.zeros(len(times)), []
        for group in range(groups.max() + 1):
            rows = groups == group
            followed = kaplan_meier(watched[rows], lost[rows])
            weights[rows & ~lost] = 1 / followed.evaluate(watched[rows & ~lost])
            reach.append(float(followed.evaluate(horizon)))
        death_rate = np.bincount(groups, weights * died) / np.bincount(groups)
        unfollowed = (np.array(reach) < LEAST_FOLLOWED * max(reach)) & (death_rate < NEARLY_ALL)
        return cls(died, survived, np.where(unfollowed[groups], 0, weights), groups, linked)

    @property
    def counted(self) -> Mask:
        return self.weights > 0

    @property
    def risk(self) -> float:
        """Of death by the horizon. With one group, it is Kaplan and Meier's estimate."""
        return float(np.average(self.died, weights=self.weights))

    def training_sample(self, seed: int) -> tuple[Indices, float]:
        """Rows for a classifier that takes no weights, and the factor by which its odds run high.

        Deaths are over-counted by a different factor in each group, which would make a variable
        such as the year of diagnosis seem to predict death. So they are thinned to one factor.
        """
        excess = {}
        for group in np.unique(self.groups):
            rows = self.counted & (self.groups == group)
            dead, alive = self.weights[rows & self.died], self.weights[rows & self.survived]
            if len(dead) and len(alive):
                excess[group] = float(alive.mean() / dead.mean())
        least, kept = min(excess.values(), default=1.0), self.counted
        rng = np.random.default_rng(seed)
        for group, factor in excess.items():
            dead = rng.permutation(np.flatnonzero(self.died & (self.groups == group)))
            kept[dead[round(len(dead) * least / factor) :]] = False
        return np.flatnonzero(kept), least


def _follow_up_groups(cohort: Cohort, watched: Floats, lost: Mask) -> tuple[Indices, list[str]]:
    """The leaves of a tree of the rate of loss, split only where chance is no explanation."""
    if not lost.any():
        return np.zeros(len(lost), int), []
    ends, place, leaving = np.unique(watched, return_inverse=True, return_counts=True)
    hazard = np.bincount(place, lost, len(ends)) / leaving[::-1].cumsum()[::-1]
    expected = hazard.cumsum()[place]
    design = Encoder.fit(cohort.variables, cohort.values, "range").apply(cohort.values)
    tests = TESTS_A_COLUMN * design.matrix.shape[1]
    tree = DecisionTreeRegressor(
        criterion="poisson",
        max_leaf_nodes=MOST_GROUPS,
        min_samples_leaf=FEWEST_IN_A_GROUP,
        # The tree's impurity is half the deviance, over the total weight.
        min_impurity_decrease=stats.chi2.isf(FALSE_SPLIT_RATE / tests, 1) / 2 / expected.sum(),
        random_state=0,
    )
    at_risk = expected > 0
    # The tree will not make a leaf whose rate is exactly 0.
    rates = lost[at_risk] / expected[at_risk] + 1e-6
    tree.fit(design.matrix[at_risk], rates, sample_weight=expected[at_risk])
    used = np.unique(design.owners[tree.tree_.feature[tree.tree_.feature >= 0]])
    _, groups = np.unique(tree.apply(design.matrix), return_inverse=True)
    return groups, [cohort.names[index] for index in used]
