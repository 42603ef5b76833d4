"""Kaplan-Meier curves by held-out risk, on a grid of times that shows no single patient."""

import warnings
from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats, Indices, Mask
from fsdash.validation.censoring import kaplan_meier
from fsdash.validation.held_out import Estimate
from fsdash.validation.threshold import wilson_interval

LABELS = ("Lower risk", "Middle risk", "Higher risk")
# In horizons. The curves run a little past it.
GRID = np.arange(73) / 60
AT_HORIZON = 60


@dataclass(frozen=True)
class RiskGroup:
    """The arrays run along GRID, and are NaN past the end of the group's follow-up."""

    label: str
    patients: int
    highest_risk: float
    mean_risk: float
    survival: Floats
    low: Floats
    high: Floats
    at_risk: Indices

    @property
    def observed_risk(self) -> Estimate:
        curves = (self.survival, self.high, self.low)
        return Estimate(*(1 - float(curve[AT_HORIZON]) for curve in curves))


def marked_steps(horizon: float) -> range:
    """Places in GRID for an axis and its table: the parts of the horizon with the fewest digits."""
    parts = min((5, 4, 6, 3), key=lambda count: len(f"{horizon / count:g}".rstrip("0")))
    return range(0, len(GRID), AT_HORIZON // parts)


def risk_groups(risks: Floats, times: Floats, happened: Mask, horizon: float) -> list[RiskGroup]:
    """Thirds of the patients. Those censored before the horizon count for as long as followed."""
    third = np.searchsorted(np.quantile(risks, [1 / 3, 2 / 3]), risks)
    return [
        _group(label, risks[rows], times[rows], happened[rows], horizon * GRID)
        for index, label in enumerate(LABELS)
        if (rows := third == index).any()
    ]


def _group(label: str, risks: Floats, times: Floats, happened: Mask, grid: Floats) -> RiskGroup:
    curve = kaplan_meier(times, happened)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        band = curve.confidence_interval(method="log-log")
    survival = curve.evaluate(grid)
    at_risk = len(times) - np.searchsorted(np.sort(times), grid)
    # Greenwood's interval is not defined before the first death, nor after the last patient's.
    counted = np.where(survival == 1, np.maximum(at_risk, 1), happened.sum() or 1)
    ends = wilson_interval(np.round(survival) * counted, counted)
    low, high = np.where(
        survival % 1 == 0, ends, (band.low.evaluate(grid), band.high.evaluate(grid))
    )
    unknown = np.where((at_risk == 0) & (survival > 0), np.nan, 0)
    return RiskGroup(
        label,
        len(times),
        float(risks.max()),
        float(risks.mean()),
        survival + unknown,
        low + unknown,
        high + unknown,
        at_risk,
    )
