"""Scores patients from their values as written, and names every value that is in doubt."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fsdash.arrays import Floats, Mask
from fsdash.cohort.cells import is_missing, level_key, to_numbers, yes_or_no
from fsdash.cohort.families import with_families
from fsdash.cohort.table import Column, Table, listing
from fsdash.cohort.variable import Variable
from fsdash.errors import InputError
from fsdash.risk.inputs import ModelInput
from fsdash.risk.model import RiskModel


@dataclass(frozen=True)
class ScoredPatients:
    """A row with a problem has no risk (NaN). A row with a note has one, to be read with care."""

    risks: Floats
    values: Floats
    problems: dict[int, list[str]]
    notes: dict[int, list[str]]


def score_table(model: RiskModel, table: Table) -> ScoredPatients:
    families = model.card.cohort.choices.families
    needed = (f for f in families if f.name in model.names and table.find(f.name) is None)
    table = with_families(table, tuple(needed))
    absent = [name for name in model.names if table.find(name) is None]
    if absent:
        raise InputError(f"{table.name} lacks columns that the model needs: {listing(absent)}.")
    return _score(model, [table.column(name) for name in model.names])


def score_patient(model: RiskModel, patient: Mapping[str, str | float | None]) -> ScoredPatients:
    """One patient, as variable name -> value. None means unknown."""
    absent = [name for name in model.names if name not in patient]
    if absent:
        raise InputError(f"Give a value, or None for unknown, for: {listing(absent)}.")
    cells = ["" if patient[name] is None else str(patient[name]).strip() for name in model.names]
    unread = np.full(1, np.nan)
    return _score(model, [Column(Variable("", "text"), unread, pd.Categorical([c])) for c in cells])


def _score(model: RiskModel, columns: list[Column]) -> ScoredPatients:
    rows = len(columns[0].values)
    values = np.empty((rows, len(columns)))
    problems: dict[int, list[str]] = {}
    notes: dict[int, list[str]] = {}
    for index, (known, column) in enumerate(zip(model.inputs, columns, strict=True)):
        values[:, index] = _read(known, column, problems, notes)
    for row in np.flatnonzero(np.isnan(values).all(axis=1)).tolist():
        problems.setdefault(row, ["no variable of the panel has a value"])
    scorable = np.ones(rows, bool)
    scorable[list(problems)] = False
    risks = np.full(rows, np.nan)
    if scorable.any():
        risks[scorable] = model.function.risk(values[scorable])
    return ScoredPatients(risks, values, problems, notes)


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
