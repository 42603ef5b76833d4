"""The user's corrections to how a file is read."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from fsdash.cohort.variable import Kind

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class Correction:
    """To one column. `decimal` settles what `1,234` and `1.234` mean in it."""

    column: str
    kind: Kind | None = None
    missing: tuple[str, ...] = ()
    decimal: Literal["point", "comma"] | None = None


@dataclass(frozen=True)
class ReadOptions:
    """None means "work it out". `header_row` counts from 1, and 0 says that there is none.

    `missing` holds codes, such as -999, that mean "missing" in every column.
    """

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    missing: tuple[str, ...] = ()
    corrections: tuple[Correction, ...] = ()

    def correction(self, column: str) -> Correction:
        return next((c for c in self.corrections if c.column == column), Correction(column))

    def corrected(self, column: str, **changes: Any) -> "ReadOptions":
        """These options, with some fields of one column's correction changed."""
        new = replace(self.correction(column), **changes)
        others = tuple(each for each in self.corrections if each.column != column)
        return replace(self, corrections=others if new == Correction(column) else (*others, new))
