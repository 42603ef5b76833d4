"""Values as written -> values as a model codes them, with every doubt named."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from fsdash.arrays import Floats, Mask
from fsdash.cohort.cells import is_missing, level_key, to_numbers, yes_or_no
from fsdash.cohort.table import Column, Table, listing
from fsdash.cohort.variable import Variable
from fsdash.errors import InputError
from fsdash.risk.inputs import ModelInput

# Variable name -> value as written. None means unknown.
Patient = Mapping[str, str | float | None]


@dataclass(frozen=True)
class CheckedValues:
    """`values` is rows x inputs. A row with a problem must not be used; a note is a caution."""

    values: Floats
    problems: dict[int, list[str]] = field(default_factory=dict)
    notes: dict[int, list[str]] = field(default_factory=dict)

    @property
    def usable(self) -> Mask:
        usable = np.ones(len(self.values), bool)
        usable[list(self.problems)] = False
        return usable


def check_patient(inputs: Sequence[ModelInput], patient: Patient) -> CheckedValues:
    absent = [known.name for known in inputs if known.name not in patient]
    if absent:
        raise InputError(f"Give a value, or None for unknown, for: {listing(absent)}.")
    written = [patient[known.name] for known in inputs]
    cells = ["" if value is None else str(value).strip() for value in written]
    unread = np.full(1, np.nan)
    return _check(
        inputs, [Column(Variable("", "text"), unread, pd.Categorical([c])) for c in cells]
    )


def check_table(inputs: Sequence[ModelInput], table: Table) -> CheckedValues:
    absent = [known.name for known in inputs if table.find(known.name) is None]
    if absent:
        raise InputError(f"{table.name} lacks columns that the model needs: {listing(absent)}.")
    return _check(inputs, [table.column(known.name) for known in inputs])


def _check(inputs: Sequence[ModelInput], columns: list[Column]) -> CheckedValues:
    checked = CheckedValues(np.empty((len(columns[0].values), len(columns))))
    for index, (known, column) in enumerate(zip(inputs, columns, strict=True)):
        checked.values[:, index] = _read(known, column, checked.problems, checked.notes)
    for row in np.flatnonzero(np.isnan(checked.values).all(axis=1)).tolist():
        checked.problems.setdefault(row, ["no variable of the panel has a value"])
    return checked


def _read(
    known: ModelInput, column: Column, problems: dict[int, list[str]], notes: dict[int, list[str]]
) -> Floats:
    """The training schema decides what a cell means; nothing is guessed from the new file."""
    texts, codes = pd.Series(column.cells.categories), column.cells.codes
    missing = is_missing(texts)[codes]

    def remark(where: Mask, into: dict[int, list[str]], message: str) -> None:
        rows = np.flatnonzero(where)
        for row, text in zip(rows.tolist(), texts.to_numpy()[codes[rows]], strict=True):
            into.setdefault(row, []).append(f"{known.name}: '{text}' {message}")

    for row in np.flatnonzero(missing).tolist():
        notes.setdefault(row, []).append(f"{known.name} is missing, so a typical value was used")
    if not known.variable.is_number:
        values = _levels(known, texts)[codes]
        choices = listing(known.known_levels)
        remark(np.isnan(values) & ~missing, problems, f"is not one of {choices}")
        return values

    values = column.values if column.variable.kind == "number" else to_numbers(texts)[codes]
    remark(np.isnan(values) & ~missing, problems, "is not a number")
    (low, high), (floor, ceiling) = known.observed, known.accepted
    # A count of 0 is no unit slip, even where the training patients had none.
    far = ((values < floor) & ((values != 0) | (low > high - low))) | (values > ceiling)
    span = f"the range that the model was trained on ({low:g} to {high:g})"
    remark(far, problems, f"is far outside {span}; check its unit")
    remark(((values < low) | (values > high)) & ~far, notes, f"is outside {span}")
    return values


def _levels(known: ModelInput, texts: pd.Series) -> Floats:
    levels = known.variable.levels
    # Y/N may stand for 1/0, but T in a column of stages is not "true".
    is_flag = {yes_or_no(level) for level in levels} == {True, False}
    key = yes_or_no if is_flag else level_key
    position = {key(level): index for index, level in enumerate(levels) if known.seen[index]}
    return np.array([position.get(key(text), np.nan) for text in texts], float)
