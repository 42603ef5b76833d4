"""A file's columns, typed, before any outcome is chosen."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from fsdash.arrays import Floats, Indices, Mask
from fsdash.cohort.cells import tidy
from fsdash.cohort.dates import from_serials, read_dates
from fsdash.cohort.finding import Finding
from fsdash.cohort.numbers import Context, Numerals
from fsdash.cohort.texts import as_texts
from fsdash.cohort.variable import Variable
from fsdash.errors import InputError
from fsdash.words import listing


@dataclass(frozen=True)
class Column:
    variable: Variable
    values: Floats
    # Each row's text, without padding. IDs keep their leading zeros; missing codes are blanked.
    written: ExtensionArray
    context: Context = field(default_factory=Context)

    @cached_property
    def cells(self) -> pd.Categorical:
        """The cells as written, each distinct one held once."""
        return pd.Categorical(self.written)

    @property
    def missing(self) -> int:
        return int(np.isnan(self.values).sum())

    def categories(self) -> tuple[tuple[str, ...], Indices]:
        """The distinct values as text, and each row's index among them (-1 where missing)."""
        codes, distinct = pd.factorize(self.values, sort=True)
        return tuple(map(self.variable.show, distinct)), codes

    def numbers(self, like: Variable | None = None) -> tuple[Floats, Mask]:
        """Each row as a number, whatever this column's kind, and which rows were unreadable.

        `like` is the variable that a model was trained on. Its missing codes apply, and its marks
        say what 1,234 means. A cell that could still be either of two numbers is unreadable.
        """
        like = like or Variable("", "number")
        texts = as_texts(self.cells.categories)
        present = ~like.is_missing(self.cells.categories)
        texts = texts.filter(present)
        numbers = Numerals(texts).read(self.context, like.marks)
        read, guessed = numbers.values, numbers.guessed
        if like.kind == "date":
            dates = read_dates(texts)
            read = np.where(np.isnan(dates.days), from_serials(read), dates.days)
            guessed = dates.guessed
        values = np.full(len(present), np.nan)
        values[present] = np.where(guessed, np.nan, read)
        return values[self.cells.codes], (present & np.isnan(values))[self.cells.codes]


@dataclass(frozen=True)
class Layout:
    """Where the table was found in its file. A workbook has no encoding or separator."""

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_row: int = 1

    def __str__(self) -> str:
        form = f"{self.separator}-separated text in {self.encoding}"
        header = f"headings in row {self.header_row}" if self.header_row else "no header row"
        return f"{form if self.sheet is None else f'the sheet {self.sheet!r}'}, with {header}"


@dataclass(frozen=True)
class Table:
    """`notes` holds each change made on reading, and each doubt."""

    name: str
    digest: str
    columns: dict[str, Column]
    layout: Layout = Layout()
    notes: tuple[Finding, ...] = ()

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values())).values)

    def find(self, name: str) -> Column | None:
        """The column of that name; failing that, the only one that differs in case or spacing."""
        found = find_name(name, self.columns)
        return None if found is None else self.columns[found]

    def column(self, name: str) -> Column:
        return self.columns[require_name(name, self.columns, self.name)]


def name_key(name: str) -> str:
    return tidy(name).casefold()


def find_name(name: str, among: dict[str, Column] | list[str]) -> str | None:
    if name in among:
        return name
    key = name_key(name)
    alike = [own for own in among if name_key(own) == key]
    return alike[0] if len(alike) == 1 else None


def require_name(name: str, among: dict[str, Column] | list[str], file: str) -> str:
    found = find_name(name, among)
    if found is None:
        raise InputError(
            f"There is no column '{name}' in {file}. Its columns are: {listing(list(among))}."
        )
    return found
