"""Scores -> calibrated risks, by a logistic curve (Platt scaling)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from fsdash.arrays import Floats, Indices

# No cohort supports a risk of exactly 0 or 1.
RISK_LIMIT = 1e-6


@dataclass(frozen=True)
class Calibration:
    intercept: float
    slope: float

    def risk(self, scores: Floats) -> Floats:
        return np.clip(expit(self.intercept + self.slope * scores), RISK_LIMIT, 1 - RISK_LIMIT)


def log_odds(risks: Floats) -> Floats:
    return logit(np.clip(risks, RISK_LIMIT, 1 - RISK_LIMIT))


def fit_calibration(scores: Floats, outcome: Indices, slope: float | None = None) -> Calibration:
    """With a `slope`, only the intercept is fitted. Platt's soft targets keep the curve finite."""
    events = outcome.sum()
    target = np.where(outcome, (events + 1) / (events + 2), 1 / (len(outcome) - events + 2))
    return fit_logistic_curve(scores, target, slope)


def fit_logistic_curve(scores: Floats, target: Floats, slope: float | None = None) -> Calibration:
    """Maximum likelihood by damped Newton steps; scikit-learn takes no offset or soft target."""
    centre, spread = float(scores.mean()), float(scores.std()) or 1.0
    ones = np.ones(len(scores))
    terms = np.array([ones, (scores - centre) / spread] if slope is None else [ones])
    offset = (slope or 0.0) * (scores - centre)

    def loss(coefficients: Floats) -> float:
        odds = coefficients @ terms + offset
        return float(np.logaddexp(0, odds).sum() - target @ odds)

    fitted = np.zeros(len(terms))
    fitted[0] = log_odds(target.mean())
    current = loss(fitted)
    for _ in range(50):
        risk = expit(fitted @ terms + offset)
        hessian = (terms * (risk * (1 - risk))) @ terms.T + 1e-9 * np.eye(len(terms))
        step = np.linalg.solve(hessian, terms @ (target - risk))
        while np.abs(step).max() > 1e-6 and (trial := loss(fitted + step)) > current:
            step /= 2
        if np.abs(step).max() <= 1e-6:
            break
        fitted, current = fitted + step, trial
    found = float(fitted[1] / spread) if slope is None else slope
    return Calibration(float(fitted[0] - found * centre), found)
