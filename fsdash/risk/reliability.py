"""How often the event really happened among unseen patients who were given each risk."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from fsdash.arrays import Floats
from fsdash.validation.calibration import RISK_LIMIT, log_odds
from fsdash.validation.held_out import Estimate, HeldOut
from fsdash.validation.threshold import Z_95

GRID = np.linspace(logit(RISK_LIMIT), -logit(RISK_LIMIT), 277)
KNOT_QUANTILES = (0.1, 0.5, 0.9)
# With fewer patients in either class than this, a bend in the curve would be noise.
FEWEST_FOR_A_BEND = 50
# Keeps the curve finite where the risks separate the classes completely.
RIDGE = 0.05
# The curve is of the folds' models. The final model, fitted on as many patients as the curve,
# strays from them by a second error of about the same size.
ERRORS = 2


@dataclass(frozen=True)
class Reliability:
    """A smooth calibration curve of the held-out risks, with its 95% band, as log-odds on GRID.

    `covered` is the range of the held-out risks, less 1% at each end.
    """

    centre: Floats
    error: Floats
    covered: tuple[float, float]

    @classmethod
    def of(cls, held_out: HeldOut, risks: Floats) -> "Reliability":
        """Logistic regression of the outcome on a natural spline of the held-out log-odds."""
        odds, outcome = log_odds(risks).ravel(), np.tile(held_out.outcome, len(risks))
        events = int(held_out.outcome.sum())
        knots = np.quantile(odds, KNOT_QUANTILES)
        bends = min(events, len(held_out.outcome) - events) >= FEWEST_FOR_A_BEND
        terms, grid = (_terms(x, knots, bends and all(np.diff(knots))) for x in (odds, GRID))
        fitted, information = _logistic(terms, outcome, len(risks))

        # A patient's rows and repeats are not independent, so their scores are summed first.
        _, patient = np.unique(np.tile(held_out.patients, len(risks)), return_inverse=True)
        by_patient = sparse.csr_array(
            (outcome - expit(terms @ fitted), (patient, range(len(odds))))
        )
        inverse = np.linalg.inv(information)
        influence = by_patient @ terms @ inverse / len(risks)
        variances = [
            ((grid @ each) * grid).sum(axis=1) for each in (influence.T @ influence, inverse)
        ]
        low, high = np.quantile(risks, [0.01, 0.99]).tolist()
        # The sandwich alone is too narrow where few patients were misjudged.
        return cls(grid @ fitted, np.sqrt(ERRORS * np.maximum(*variances)), (low, high))

    def at(self, risk: float) -> Estimate:
        """The event rate to expect among new patients who are given this risk."""
        return Estimate(*self.rates(np.array([risk]))[:, 0].tolist())

    def rates(self, risks: Floats) -> Floats:
        """The event rate at each risk, and the lower and upper ends of its interval."""
        odds = log_odds(risks)
        centre, error = np.interp(odds, GRID, self.centre), np.interp(odds, GRID, self.error)
        return expit(centre + Z_95 * error * np.array([[0], [-1], [1]]))


def _terms(odds: Floats, knots: Floats, bends: bool) -> Floats:
    first, middle, last = knots
    scale = last - first or 1.0
    terms = [np.ones(len(odds)), (odds - middle) / scale]
    if bends:
        a, b, c = (np.maximum((odds - knot) / scale, 0) ** 3 for knot in knots)
        terms.append(a - (b * scale - c * (middle - first)) / (last - middle))
    return np.column_stack(terms)


def _logistic(terms: Floats, outcome: Floats, repeats: int) -> tuple[Floats, Floats]:
    """The coefficients, and the information in one repeat."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=1 / (RIDGE * repeats), solver="newton-cholesky")
    model.fit(terms[:, 1:], outcome)
    fitted = np.r_[model.intercept_, model.coef_[0]]
    risk = expit(terms @ fitted)
    penalty = np.diag([0, *[RIDGE] * (len(fitted) - 1)])
    return fitted, (terms.T * (risk * (1 - risk))) @ terms / repeats + penalty
