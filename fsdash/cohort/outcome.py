"""Names the event, and labels each row with it."""

from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Indices
from fsdash.cohort.cells import level_key, yes_or_no
from fsdash.cohort.table import Column, Table, listing
from fsdash.errors import InputError


@dataclass(frozen=True)
class Event:
    column: str
    positive: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.column} = {' or '.join(self.positive)}"


def plain_positive(column: Column) -> tuple[str, ...]:
    """The positive value where it is beyond doubt (1, yes, true), else nothing."""
    levels, _ = column.categories()
    meanings = [yes_or_no(level) for level in levels]
    if set(meanings) != {True, False}:
        return ()
    return tuple(level for level, meaning in zip(levels, meanings, strict=True) if meaning)


def name_event(column: Column, positive: tuple[str, ...]) -> Event:
    name = column.variable.name
    levels, _ = column.categories()
    if len(levels) < 2:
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
    if len(chosen) == len(levels):
        raise InputError(
            f"Every value of '{name}' is marked as positive, which leaves only one class."
        )
    return Event(name, tuple(level for level in levels if level in chosen))


def _match(value: str, levels: tuple[str, ...], name: str) -> str:
    for level in levels:
        if level_key(level) == level_key(value):
            return level
    raise InputError(f"No patient has '{value}' in '{name}'. Its values are: {listing(levels)}.")


def label_rows(table: Table, event: Event) -> Indices:
    """1 for the event, 0 for any other value, and -1 where the outcome is missing."""
    levels, codes = table.column(event.column).categories()
    return np.array([int(level in event.positive) for level in levels] + [-1])[codes]
