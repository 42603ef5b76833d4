"""What a variable is: the unit that is selected, explained and asked for."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, get_args

from fsdash.arrays import Mask
from fsdash.cohort.cells import is_missing
from fsdash.cohort.dates import date_text
from fsdash.cohort.numbers import Marks

Kind = Literal["number", "binary", "category", "date", "text", "id"]
KINDS: tuple[Kind, ...] = get_args(Kind)
# The last level of a variable whose rare values were pooled.
OTHER_LEVEL = "(other)"


@dataclass(frozen=True)
class Variable:
    """Its values are floats: the number itself, or an index into `levels`. NaN is missing.

    A date's values are days since 1970. `missing_codes` and `marks` record how the training file
    was written, so that new patients' cells are read the same way.
    """

    name: str
    kind: Kind
    levels: tuple[str, ...] = ()
    missing_codes: tuple[str, ...] = field(default=(), compare=False)
    marks: Marks = field(default=Marks(), compare=False)

    @property
    def is_number(self) -> bool:
        return not self.levels

    def is_missing(self, cells: Iterable[str]) -> Mask:
        return is_missing(cells, self.missing_codes)

    def show(self, value: float) -> str:
        """A value as the user would write it."""
        if value != value:
            return "missing"
        if self.levels:
            return self.levels[int(value)]
        return date_text(value) if self.kind == "date" else number_text(value)


def number_text(value: float) -> str:
    """1.0 is "1", so that a code reads the same however the file spelled it."""
    return f"{value:.15g}"
