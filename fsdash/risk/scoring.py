"""Scores patients from their values as written."""

from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats
from fsdash.cohort.families import with_families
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
    families = model.card.cohort.choices.families
    needed = (f for f in families if f.name in model.names and table.find(f.name) is None)
    return with_families(table, tuple(needed))


def _score(model: RiskModel, checked: CheckedValues) -> ScoredPatients:
    usable = checked.usable
    risks = np.full(len(usable), np.nan)
    if usable.any():
        risks[usable] = model.function.risk(checked.values[usable])
    return ScoredPatients(**vars(checked), risks=risks)
