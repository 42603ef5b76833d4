"""What a model knows of each variable, so that it can tell when a value cannot be trusted."""

from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats
from fsdash.cohort.variable import Variable

# A value may pass the training range by that range's width; by more where the tail is long.
LONG_TAIL_ALLOWANCE = 5
UNIT_SLIP = 10


@dataclass(frozen=True)
class ModelInput:
    """For a number: the training range, its middle 95%, and the limits for giving any risk.

    For a category, `seen` says which levels had training patients.
    """

    variable: Variable
    observed: tuple[float, float] = (0.0, 0.0)
    usual: tuple[float, float] = (0.0, 0.0)
    accepted: tuple[float, float] = (0.0, 0.0)
    seen: tuple[bool, ...] = ()

    @classmethod
    def of(cls, variable: Variable, values: Floats) -> "ModelInput":
        present = values[~np.isnan(values)]
        if not variable.is_number:
            counts = np.bincount(present.astype(int), minlength=len(variable.levels))
            return cls(variable, seen=tuple((counts > 0).tolist()))
        if not len(present):
            return cls(variable)
        low, usual_low, median, usual_high, high = np.quantile(
            present, [0, 0.025, 0.5, 0.975, 1]
        ).tolist()
        span, long_tail = high - low, high - median > 3 * (median - low)
        floor = low - span if low < 0 else max(low - span, low / UNIT_SLIP)
        ceiling = high + span * (LONG_TAIL_ALLOWANCE if long_tail else 1)
        return cls(variable, (low, high), (usual_low, usual_high), (floor, ceiling))

    @property
    def name(self) -> str:
        return self.variable.name

    @property
    def known_levels(self) -> list[str]:
        return [level for level, seen in zip(self.variable.levels, self.seen, strict=True) if seen]

    @property
    def usual_text(self) -> str:
        return " to ".join(map(rounded, self.usual))


def rounded(value: float) -> str:
    """Three figures, or the whole number, and never an exponent."""
    return np.format_float_positional(
        value, max(3, len(f"{abs(value):.0f}")), fractional=False, trim="-"
    )
