"""Scores patients from their values as written."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fsdash.arrays import Floats
from fsdash.cohort.cells import is_missing, yes_or_no
from fsdash.cohort.families import Family, with_families
from fsdash.cohort.table import Table
from fsdash.risk.model import RiskModel
from fsdash.risk.values import CheckedValues, Patient, check_patient, check_table


@dataclass(frozen=True, kw_only=True)
class ScoredPatients(CheckedValues):
    """A row with a problem has no risk (NaN). A row with a note has one, to be read with care."""

    risks: Floats


def score_table(model: RiskModel, table: Table) -> ScoredPatients:
    return _score(model, check_table(model.inputs, with_model_families(model, table)))


def score_patient(model: RiskModel, patient: Patient) -> ScoredPatients:
    """One patient, as variable name -> value. None means unknown."""
    return _score(model, check_patient(model.inputs, patient))


def with_model_families(model: RiskModel, table: Table) -> Table:
    """Adds each family in the panel that the table has only the members of."""
    for family in model.card.cohort.choices.families:
        if family.name in model.names and table.find(family.name) is None:
            table = _with_family(table, family)
    return table


def _with_family(table: Table, family: Family) -> Table:
    """A member's unclear cell stands in the family's column, so that only its row is refused."""
    members, unclear = {}, pd.Series(None, range(table.rows), "str")
    for member in map(table.column, family.members):
        texts, cells = member.cells.categories, pd.Series(member.written, dtype="str")
        bad = cells.isin([text for text in texts[~is_missing(texts)] if yes_or_no(text) is None])
        members[member.variable.name] = replace(member, written=cells.mask(bad, "").array)
        unclear = unclear.mask(bad, cells)
    column = with_families(replace(table, columns=members), (family,)).column(family.name)
    written = unclear.fillna(pd.Series(column.written, dtype="str")).array
    return replace(table, columns=table.columns | {family.name: replace(column, written=written)})


def _score(model: RiskModel, checked: CheckedValues) -> ScoredPatients:
    usable = checked.usable
    risks = np.full(len(usable), np.nan)
    if usable.any():
        risks[usable] = model.function.risk(checked.values[usable])
    return ScoredPatients(**vars(checked), risks=risks)
