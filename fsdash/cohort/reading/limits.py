"""How large a file may be. Each limit is checked before the memory that it guards is taken."""

from dataclasses import dataclass

from fsdash.errors import InputError

MOST_BYTES = 300_000_000


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str
    advice: str

    def check(self, count: float, subject: str) -> None:
        if count > self.most:
            raise self.refusal(subject)

    def refusal(self, subject: str) -> InputError:
        return InputError(f"{subject} is over the limit of {self}. {self.advice}")

    def __str__(self) -> str:
        return f"{self.most:,} {self.unit}"


_SMALLER = "Export fewer patients or columns."
_STRAY = "Look for a quotation mark that is never closed."
MEGABYTES = Limit(MOST_BYTES // 10**6, "MB", _SMALLER)
ROWS = Limit(2_000_000, "rows", "Export fewer patients.")
COLUMNS = Limit(20_000, "columns", "Export fewer columns.")
CELLS = Limit(50_000_000, "cells", f"{_SMALLER} Delete any stray cell far outside the table.")
CELL_LENGTH = Limit(100_000, "characters in a cell", _STRAY)
LINE_LENGTH = Limit(2_000_000, "characters in a line", "Each patient needs a line of their own.")
UNPACKED_MEGABYTES = Limit(1_000, "MB for an unpacked workbook", "Save the sheet as CSV.")
