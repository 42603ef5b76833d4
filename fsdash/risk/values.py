"""Values as written -> values as a model codes them, with every doubt named."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from fsdash.arrays import Floats, Mask
from fsdash.cohort.cells import is_flag, level_key, yes_or_no
from fsdash.cohort.numbers import Context
from fsdash.cohort.table import Column, Table
from fsdash.cohort.variable import OTHER_LEVEL, Variable
from fsdash.errors import InputError
from fsdash.risk.inputs import ModelInput
from fsdash.words import listing

# Variable name -> value as written. None means unknown.
Patient = Mapping[str, str | float | None]

FEWEST_TO_JUDGE_A_COLUMN = 10
MISSING_NOTE = "is missing, so a typical value was used"


@dataclass(frozen=True)
class CheckedValues:
    """`values` is rows x inputs, and `faults` marks the cells of it that cannot be used.

    A row with a problem must not be used; a note is a caution. `warnings` are of the whole file.
    """

    values: Floats
    faults: Mask
    problems: dict[int, list[str]] = field(default_factory=dict)
    notes: dict[int, list[str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    @property
    def usable(self) -> Mask:
        usable = np.ones(len(self.values), bool)
        usable[list(self.problems)] = False
        return usable


def check_patient(inputs: Sequence[ModelInput], patient: Patient) -> CheckedValues:
    absent = [known.name for known in inputs if known.name not in patient]
    if absent:
        raise InputError(f"Give a value, or None for unknown, for: {listing(absent)}.")
    return _check(inputs, [_one_cell(patient[known.name]) for known in inputs])


def _one_cell(value: str | float | None) -> Column:
    text = "" if value is None else str(value).strip()
    # Text follows the training file's marks, but Python always writes a decimal point.
    context = Context() if isinstance(value, str) else Context(chosen=".")
    return Column(Variable("", "text"), np.full(1, np.nan), pd.array([text], "str"), context)


def check_table(inputs: Sequence[ModelInput], table: Table) -> CheckedValues:
    absent = [known.name for known in inputs if table.find(known.name) is None]
    if absent:
        raise InputError(f"{table.name} lacks columns that the model needs: {listing(absent)}.")
    checked = _check(inputs, [table.column(known.name) for known in inputs])
    doubts = (note for note in table.notes if not note.column and note.level != "change")
    checked.warnings.extend(map(str, doubts))
    return checked


def _check(inputs: Sequence[ModelInput], columns: list[Column]) -> CheckedValues:
    shape = (len(columns[0].values), len(columns))
    checked = CheckedValues(np.empty(shape), np.zeros(shape, bool))
    for index, (known, column) in enumerate(zip(inputs, columns, strict=True)):
        _ColumnReader(known, column, index, checked).read()
    for row in np.flatnonzero(np.isnan(checked.values).all(axis=1)).tolist():
        checked.problems.setdefault(row, ["no variable of the panel has a value"])
    return checked


@dataclass(frozen=True)
class _ColumnReader:
    """The training schema decides what a cell means, whatever kind the new column looks like."""

    known: ModelInput
    column: Column
    index: int
    into: CheckedValues

    def read(self) -> None:
        variable, cells = self.known.variable, self.column.cells
        missing = variable.is_missing(cells.categories)[cells.codes]
        note = f"{self.known.name} {MISSING_NOTE}"
        for row in np.flatnonzero(missing).tolist():
            self.into.notes.setdefault(row, []).append(note)
        if variable.is_number:
            values, unreadable = self.column.numbers(like=variable)
            self._refuse(unreadable, f"is not a {variable.kind}, or could be read in two ways")
            self._check_range(values)
        else:
            values = np.where(
                missing, np.nan, _levels(self.known, list(cells.categories))[cells.codes]
            )
            unknown = np.isnan(values) & ~missing
            if OTHER_LEVEL in self.known.known_levels:
                values[unknown] = variable.levels.index(OTHER_LEVEL)
                self._remark(unknown, self.into.notes, "counts as one of the rare values")
            else:
                self._refuse(unknown, f"is not one of {listing(self.known.known_levels)}")
        self.into.values[:, self.index] = values

    def _check_range(self, values: Floats) -> None:
        known, present = self.known, ~np.isnan(values)
        (low, high), far = known.observed, known.is_far(values)
        span = f"the range that the model was trained on ({known.text(low, high)})"
        self._refuse(far, f"is far outside {span}; check its unit")
        outside = ((values < low) | (values > high)) & ~far
        self._remark(outside, self.into.notes, f"is outside {span}")
        if present.sum() < FEWEST_TO_JUDGE_A_COLUMN:
            return
        median = float(np.median(values[present]))
        if far[present].mean() > 0.5:
            # The few values that look possible are in the same wrong unit as the others.
            self._refuse(present & ~far, "is in a column that seems to be in another unit")
        if not known.usual[0] <= median <= known.usual[1]:
            self.into.warnings.append(
                f"Check the unit of {known.name}: its median here is {known.text(median)}, but the "
                f"model's patients mostly had {known.usual_text}."
            )

    def _refuse(self, where: Mask, reason: str) -> None:
        self.into.faults[where, self.index] = True
        self._remark(where, self.into.problems, reason)

    def _remark(self, where: Mask, remarks: dict[int, list[str]], message: str) -> None:
        rows = np.flatnonzero(where)
        for row, text in zip(rows.tolist(), np.asarray(self.column.cells[rows]), strict=True):
            remarks.setdefault(row, []).append(f"{self.known.name}: '{text}' {message}")


def _levels(known: ModelInput, texts: list[str]) -> Floats:
    """Y and N may stand for 1 and 0, in a variable that is a flag."""
    levels = known.variable.levels
    flag, spellings = is_flag(levels), set(map(level_key, [*levels, *texts]))

    def key(text: str) -> object:
        # An F with no T in sight is likelier "female" than "false".
        lone_f = level_key(text) == "f" and "t" not in spellings
        return yes_or_no(text) if flag and not lone_f else level_key(text)

    position = {key(level): levels.index(level) for level in known.known_levels}
    return np.array([position.get(key(text), np.nan) for text in texts], float)
