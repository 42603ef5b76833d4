"""Places values on a standardised grid, on which many patients share a point."""

from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats, Indices
from fsdash.cohort.variable import Variable

STEPS_PER_SD = 3
FURTHEST_SD = 6


@dataclass(frozen=True)
class Axis:
    """One variable. `points` is coordinates x codes, and the last code is for a missing value.

    Every variable has a variance of about 1, however many levels it has.
    """

    edges: Floats
    points: Floats

    @classmethod
    def of(cls, variable: Variable, values: Floats) -> "Axis":
        present = values[~np.isnan(values)]
        if variable.is_number:
            return _number_axis(present if len(present) else np.zeros(1))
        return _level_axis(present.astype(int), len(variable.levels))

    @property
    def size(self) -> int:
        return self.points.shape[1]

    def codes(self, values: Floats) -> Indices:
        known = self.edges.searchsorted(values) if len(self.edges) else values
        return np.where(np.isnan(values), self.size - 1, known).astype(np.int32)

    def coordinates(self, values: Floats) -> Floats:
        return self.points[:, self.codes(values)]


def _number_axis(present: Floats) -> Axis:
    # A few typing errors would otherwise inflate the SD, and squeeze everyone else into one step.
    tamed = np.clip(present, *np.quantile(present, [0.01, 0.99], method="nearest"))
    spread = (tamed if np.ptp(tamed) else present).std() or 1.0
    reach = FURTHEST_SD * STEPS_PER_SD
    steps = np.arange(-reach, reach + 1) / STEPS_PER_SD
    edges = tamed.mean() + spread * (steps[1:] + steps[:-1]) / 2
    return Axis(edges, np.append(steps, steps[edges.searchsorted(np.median(present))])[None])


def _level_axis(present: Indices, levels: int) -> Axis:
    shares = np.bincount(present, minlength=levels) / max(len(present), 1)
    indicators = np.eye(levels)[1:] if levels == 2 else np.eye(levels)
    mean = indicators @ shares
    points = (indicators - mean[:, None]) / (np.sqrt(mean @ (1 - mean)) or 1.0)
    return Axis(np.empty(0), np.column_stack([points, np.zeros(len(points))]))
