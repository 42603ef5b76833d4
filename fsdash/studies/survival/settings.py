"""The settings of a survival study."""

import math
import re
from dataclasses import dataclass, field

import numpy as np

from fsdash.arrays import Floats
from fsdash.errors import InputError
from fsdash.selection.settings import SearchSettings
from fsdash.studies.select.settings import SelectSettings

IN_A_YEAR = {"days": 365, "weeks": 52, "months": 12, "years": 1}
USUAL_YEARS = (5, 3, 2, 1, 0.5)
# A suggested horizon leaves at least this share of the patients on each side of it.
LEAST_SHARE = 0.1


@dataclass(frozen=True)
class SurvivalSettings:
    """`horizon` is in the unit of the cohort's follow-up column. `unit` only names that unit."""

    horizon: float
    search: SearchSettings = field(default_factory=SearchSettings)
    folds: int = SelectSettings.folds
    repeats: int = 1
    seed: int = 0
    unit: str = ""

    def __post_init__(self) -> None:
        if not 0 < self.horizon < math.inf:
            raise InputError(f"The horizon must be a time above 0, not {self.horizon:g}.")
        SelectSettings(self.search, self.folds, self.repeats, self.seed)

    @property
    def select(self) -> SelectSettings:
        """Stage one, as a selection study."""
        return SelectSettings(self.search, self.folds, self.repeats, self.seed)

    @property
    def unit_name(self) -> str:
        return self.unit or "time units"

    @property
    def horizon_text(self) -> str:
        unit = self.unit_name.removesuffix("s") if self.horizon == 1 else self.unit_name
        return f"{self.horizon:,g} {unit}"

    @property
    def time_spec(self) -> str:
        """A number format with about three digits at the horizon."""
        return f",.{max(0, 2 - math.floor(math.log10(self.horizon)))}f"

    def span(self, time: float) -> str:
        return f"{time:{self.time_spec}} {self.unit_name}"

    def __str__(self) -> str:
        return f"horizon {self.horizon_text}, {self.select}"


def unit_in(name: str) -> str:
    """The unit that a column's name states, if any."""
    found = set(re.findall(r"(?<![a-z])(day|week|month|year)s?(?![a-z])", name.casefold()))
    return f"{found.pop()}s" if len(found) == 1 else ""


def suggested_horizon(times: Floats, unit: str) -> float:
    """Five years, or the longest usual horizon that the follow-up supports; else its median."""
    times = times[times > 0]
    for years in USUAL_YEARS if unit in IN_A_YEAR and len(times) else ():
        if LEAST_SHARE <= np.mean(times >= years * IN_A_YEAR[unit]) <= 1 - LEAST_SHARE:
            return float(years * IN_A_YEAR[unit])
    return float(f"{np.median(times):.2g}") if len(times) else 1.0
