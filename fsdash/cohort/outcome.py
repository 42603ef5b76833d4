"""Names the event, and labels each row with it."""

import re
from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Indices
from fsdash.cohort.cells import is_flag, level_key, yes_or_no
from fsdash.cohort.table import Column, Table
from fsdash.errors import InputError
from fsdash.words import listing

# Counting these as "no event" would understate every risk.
UNKNOWN = re.compile(
    r"unk(nown)?|not (known|recorded|available|done|assessed)|pending|lost( to follow.?up)?|ltfu",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Event:
    column: str
    positive: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.column} = {' or '.join(self.positive)}"


def plain_positive(column: Column) -> tuple[str, ...]:
    """The positive value where it is beyond doubt (1, yes, true), else nothing."""
    known = [level for level in column.categories()[0] if not UNKNOWN.fullmatch(level)]
    plain = is_flag(known) or len(known) == 1
    return tuple(level for level in known if plain and yes_or_no(level))


def name_event(
    column: Column, positive: tuple[str, ...], *, may_be_everyone: bool = False
) -> Event:
    """In a survival cohort, everyone may have had the event."""
    name = column.variable.name
    levels, _ = column.categories()
    if len(levels) < (1 if may_be_everyone else 2):
        found = f"only one value ('{levels[0]}')" if levels else "no values"
        raise InputError(
            f"The outcome '{name}' has {found}. It needs patients with and without the event."
        )
    chosen = {_match(value, levels, name) for value in positive or plain_positive(column)}
    if not chosen:
        raise InputError(
            f"Choose the positive value of '{name}', the one that means the event happened. "
            f"Its values are: {listing(levels)}."
        )
    if not may_be_everyone and all(each in chosen or UNKNOWN.fullmatch(each) for each in levels):
        raise InputError(
            f"Every value of '{name}' is marked as positive, which leaves only one class."
        )
    return Event(name, tuple(level for level in levels if level in chosen))


def _match(value: str, levels: tuple[str, ...], name: str) -> str:
    # A column of Y and N has the event under "yes" and "1" too.
    known = [level for level in levels if not UNKNOWN.fullmatch(level)]
    key = yes_or_no if yes_or_no(value) is not None and is_flag(known) else level_key
    for level in levels:
        if key(level) == key(value):
            return level
    raise InputError(f"No patient has '{value}' in '{name}'. Its values are: {listing(levels)}.")


def label_rows(table: Table, event: Event) -> Indices:
    """1 for the event, 0 for any other value, and -1 where the outcome is missing or unknown."""
    levels, codes = table.column(event.column).categories()
    positive = set(event.positive)
    labels = [1 if each in positive else -1 if UNKNOWN.fullmatch(each) else 0 for each in levels]
    return np.array([*labels, -1])[codes]
