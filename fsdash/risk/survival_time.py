"""Stage two: when does a patient die, given that it is before the horizon?

A ridge regression predicts the patient's place in the order of deaths, which is read back as a
time. That gives a median, the best guess under absolute error, and with no signal the cohort's.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri
from sklearn.linear_model import RidgeCV

from fsdash.arrays import Floats, Mask
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.encoding import Design, Encoder

# The start of the likely range, the median, and the end of the range.
SHARES = (0.1, 0.5, 0.9)
LEVELS = np.linspace(0.01, 0.99, 99)
PENALTIES = np.logspace(0, 5, 16)
MOST_ADDED = 5
FALSE_ADDITION_RATE = 0.1


def weighted_quantiles(values: Floats, weights: Floats, shares: Floats) -> Floats:
    return np.quantile(values, shares, weights=weights, method="inverted_cdf")


@dataclass(frozen=True)
class TimeFunction:
    """Plain data. `offsets` has one entry for each of SHARES, and `times` for each of LEVELS."""

    encoder: Encoder
    slopes: Floats
    offsets: Floats
    times: Floats

    def predict(self, values: Floats) -> Floats:
        """Rows x SHARES."""
        places = self.encoder.apply(values).matrix @ self.slopes
        return np.interp(ndtr(places[:, None] + self.offsets), LEVELS, self.times)

    @property
    def for_anyone(self) -> Floats:
        """The times at SHARES among all who died, whatever their values."""
        return np.interp(SHARES, LEVELS, self.times)


def fit_time(
    dead: Cohort, times: Floats, weights: Floats, panel: Mask, most: int | None = None
) -> tuple[TimeFunction, Mask]:
    """Starts from stage one's `panel`, and adds what clearly tells of the timing, up to `most`."""
    weights = weights / weights.mean()
    _, place = np.unique(times, return_inverse=True)
    mass = np.bincount(place, weights) / weights.sum()
    target = ndtri(mass.cumsum() - mass / 2)[place]
    encoder = Encoder.fit(dead.variables, dead.values, "normal")
    design, panel = encoder.apply(dead.values), panel.copy()
    limit = min(panel.sum() + MOST_ADDED, most or len(panel))
    while True:
        ridge = RidgeCV(PENALTIES, scoring="neg_mean_squared_error", store_cv_results=True)
        ridge.fit(design.only(panel).matrix, target, sample_weight=weights)
        # With a scorer, the stored results are the leave-one-out predictions.
        misses = target - ridge.cv_results_[:, np.searchsorted(PENALTIES, ridge.alpha_)]
        addition = _best_addition(design, panel, misses, weights) if panel.sum() < limit else None
        if addition is None:
            break
        panel[addition] = True
    low, high = weighted_quantiles(misses, weights, np.array(SHARES)[[0, -1]])
    offsets = ridge.intercept_ + np.array([min(low, 0), 0, max(high, 0)])
    quantiles = weighted_quantiles(times, weights, LEVELS)
    return TimeFunction(encoder.only(panel), ridge.coef_, offsets, quantiles), panel


def _best_addition(design: Design, panel: Mask, misses: Floats, weights: Floats) -> int | None:
    """By a score test of each unused column, with Bonferroni's correction."""
    unused = ~panel[design.owners]
    columns = design.matrix[:, unused]
    terms = (columns - np.average(columns, axis=0, weights=weights)) * (weights * misses)[:, None]
    scores = np.abs(terms.sum(axis=0)) / np.sqrt((terms**2).sum(axis=0) + 1e-12)
    if scores.max() < -ndtri(FALSE_ADDITION_RATE / 2 / len(scores)):
        return None
    return int(design.owners[unused][scores.argmax()])
