"""A file's columns, typed, before any outcome is chosen."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fsdash.arrays import Floats, Indices
from fsdash.cohort.variable import Variable, number_text
from fsdash.errors import InputError


@dataclass(frozen=True)
class Column:
    variable: Variable
    values: Floats
    # The cells as written, each distinct one held once. IDs keep their leading zeros here.
    cells: pd.Categorical

    @property
    def missing(self) -> int:
        return int(np.isnan(self.values).sum())

    def categories(self) -> tuple[tuple[str, ...], Indices]:
        """The distinct values as text, and each row's index among them (-1 where missing)."""
        codes, distinct = pd.factorize(self.values, sort=True)
        show = number_text if self.variable.is_number else self.variable.show
        return tuple(map(show, distinct)), codes


@dataclass(frozen=True)
class Table:
    name: str
    digest: str
    columns: dict[str, Column]

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values())).values)

    def find(self, name: str) -> Column | None:
        """The column of that name; failing that, the only one that differs in case or spacing."""
        if name in self.columns:
            return self.columns[name]
        alike = [column for own, column in self.columns.items() if name_key(own) == name_key(name)]
        return alike[0] if len(alike) == 1 else None

    def column(self, name: str) -> Column:
        column = self.find(name)
        if column is None:
            raise InputError(
                f"There is no column '{name}' in {self.name}. "
                f"Its columns are: {listing(list(self.columns))}."
            )
        return column


def name_key(name: str) -> str:
    return " ".join(name.split()).casefold()


def listing(names: list[str] | tuple[str, ...], most: int = 12) -> str:
    shown = ", ".join(f"'{name}'" for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"
