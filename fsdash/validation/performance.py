"""Discrimination and calibration of held-out risks, and paired differences between models."""

from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats
from fsdash.validation.calibration import fit_logistic_curve, log_odds
from fsdash.validation.held_out import Estimate, HeldOut, Statistic
from fsdash.validation.ranking import Ranking, ratio


@dataclass(frozen=True)
class Performance:
    auc: Estimate
    pr_auc: Estimate
    brier: Estimate
    calibration_slope: Estimate
    calibration_intercept: Estimate


@dataclass(frozen=True)
class Comparison:
    """A rival on the same patients and folds. Gains are the model's value minus the rival's."""

    auc: Estimate
    auc_gain: Estimate
    brier: Estimate | None
    brier_gain: Estimate | None
    rows: int


def measure_performance(held_out: HeldOut, risks: Floats, seed: int) -> Performance:
    rankings = [Ranking(repeat, held_out.outcome) for repeat in risks]
    statistics = {
        "auc": held_out.auc(risks),
        "pr_auc": lambda weights: np.mean([r.average_precision(weights) for r in rankings], axis=0),
        "brier": _brier(held_out, risks),
        "calibration_slope": _calibration(held_out, risks, slope=None),
        "calibration_intercept": _calibration(held_out, risks, slope=1.0),
    }
    draws = held_out.resample(statistics, seed)
    return Performance(**{name: Estimate.of(values) for name, values in draws.items()})


def compare(
    held_out: HeldOut, risks: Floats, rival: Floats, seed: int, *, rival_is_risk: bool = True
) -> Comparison:
    """Rows where the rival is NaN are left out on both sides."""
    known = ~np.isnan(rival)
    statistics = {"own": held_out.auc(np.where(known, risks, np.nan)), "rival": held_out.auc(rival)}
    if rival_is_risk:
        statistics |= {"own_brier": _brier(held_out, risks), "brier": _brier(held_out, rival)}
    draws = held_out.resample(statistics, seed)
    return Comparison(
        auc=Estimate.of(draws["rival"]),
        auc_gain=Estimate.of(draws["own"] - draws["rival"]),
        brier=Estimate.of(draws["brier"]) if rival_is_risk else None,
        brier_gain=Estimate.of(draws["own_brier"] - draws["brier"]) if rival_is_risk else None,
        rows=int(known[0].sum()),
    )


def _brier(held_out: HeldOut, risks: Floats) -> Statistic:
    errors = ((risks - held_out.outcome) ** 2).mean(axis=0)
    return lambda weights: errors @ weights / weights.sum(axis=0, dtype=float)


def _calibration(held_out: HeldOut, risks: Floats, slope: float | None) -> Statistic:
    """The slope, or with the slope fixed at 1 the intercept (calibration in the large).

    A resample takes one Newton step from the cohort's fit, which is a matrix product.
    """
    odds = log_odds(risks)
    fit = fit_logistic_curve(odds.ravel(), np.tile(held_out.outcome, len(risks)), slope)
    fitted = fit.risk(odds)
    error, variance = held_out.outcome - fitted, fitted * (1 - fitted)
    terms = np.array([error, error * odds, variance, variance * odds, variance * odds**2]).sum(1)

    def statistic(weights: Floats) -> Floats:
        g0, g1, h00, h01, h11 = terms @ weights
        if slope is None:
            return fit.slope + ratio(h00 * g1 - h01 * g0, h00 * h11 - h01**2)
        return fit.intercept + g0 / h00

    return statistic
