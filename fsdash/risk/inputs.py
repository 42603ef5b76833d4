"""What a model knows of each variable, so that it can tell when a value cannot be trusted."""

from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats, Mask
from fsdash.cohort.variable import Variable

# Every 2.5% from 2.5% to 97.5%, so the ends are the usual range.
QUANTILES = np.linspace(0, 1, 41)[1:-1]
# A value may pass the training maximum by this many widths of the range: more for a long tail.
WIDTHS_ABOVE = (1, 5)
# It may pass the minimum by more, as the sickest patients' vital signs do, but may be only this
# many times smaller: units mostly differ by 10 or more.
WIDTHS_BELOW = 3
TIMES_BELOW = (2, 5)


@dataclass(frozen=True)
class ModelInput:
    """Summaries of the training patients' values.

    A number has `observed` (its range), `accepted` (the limits for giving any risk), `quantiles`,
    `mean` and `deviation`. A category has each level's share in `shares`.
    """

    variable: Variable
    missing_share: float = 0.0
    observed: tuple[float, float] = (0.0, 0.0)
    accepted: tuple[float, float] = (0.0, 0.0)
    quantiles: tuple[float, ...] = (0.0,)
    mean: float = 0.0
    deviation: float = 0.0
    shares: tuple[float, ...] = ()

    @classmethod
    def of(cls, variable: Variable, values: Floats) -> "ModelInput":
        present, missing = values[~np.isnan(values)], float(np.isnan(values).mean())
        if not variable.is_number:
            counts = np.bincount(present.astype(int), minlength=len(variable.levels))
            return cls(variable, missing, shares=tuple((counts / max(len(present), 1)).tolist()))
        if not len(present):
            return cls(variable, missing)
        return cls(
            variable,
            missing,
            observed=(float(present.min()), float(present.max())),
            accepted=_accepted(present),
            quantiles=tuple(np.quantile(present, QUANTILES).tolist()),
            mean=float(present.mean()),
            deviation=float(present.std()),
        )

    @property
    def name(self) -> str:
        return self.variable.name

    @property
    def seen(self) -> list[bool]:
        """Which levels had training patients."""
        return [share > 0 for share in self.shares]

    @property
    def known_levels(self) -> list[str]:
        return [level for level, seen in zip(self.variable.levels, self.seen, strict=True) if seen]

    @property
    def usual(self) -> tuple[float, float]:
        """The middle 95%."""
        return self.quantiles[0], self.quantiles[-1]

    @property
    def usual_text(self) -> str:
        if not self.variable.is_number:
            return ", ".join(self.known_levels)
        return self.text(*self.usual)

    def text(self, *ends: float) -> str:
        """A value or a range, rounded for reading."""
        show = rounded if self.variable.kind == "number" else self.variable.show
        return " to ".join(map(show, ends))

    def written(self, value: float) -> str:
        """Text that reads back as this value, even where 1.234 was a thousand in training."""
        text = self.variable.show(value)
        return f"{text}0" if self.variable.marks.thousands == "." and text[-4:-3] == "." else text

    @property
    def plausible(self) -> Floats:
        """Values across the usual range, or every known level."""
        if self.variable.is_number:
            return np.unique(self.quantiles)
        return np.flatnonzero(self.seen).astype(float)

    def at_quantile(self, shares: Floats) -> Floats:
        if self.variable.is_number:
            return np.interp(shares, QUANTILES[: len(self.quantiles)], self.quantiles)
        return np.searchsorted(np.cumsum(self.shares[:-1]), shares).astype(float)

    def is_far(self, values: Floats) -> Mask:
        (low, high), (floor, ceiling) = self.observed, self.accepted
        # 0 is the same in every unit, so it passes wherever the training values come near it.
        plain_zero = (values == 0) & (0 <= low <= (high - low) / 10)
        return ((values < floor) & ~plain_zero) | (values > ceiling)


def _accepted(present: Floats) -> tuple[float, float]:
    low, median, high = np.quantile(present, [0, 0.5, 1]).tolist()
    width, positive = high - low, present[present > 0]
    skew = (high - median) / (median - low) if median > low else np.inf
    floor = low - WIDTHS_BELOW * width
    if low >= 0 and len(positive):
        least = positive.min()
        floor = max(floor, least / np.clip(np.median(positive) / least, *TIMES_BELOW))
    return float(floor), float(high + width * np.clip(skew, *WIDTHS_ABOVE))


def rounded(value: float) -> str:
    """Three figures, or the whole number, and never an exponent."""
    figures = max(3, len(f"{abs(value):.0f}"))
    return np.format_float_positional(value, figures, fractional=False, trim="-")
