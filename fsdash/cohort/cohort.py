"""A Table and the user's choices -> the Cohort that every analysis takes."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fsdash.arrays import Floats, Indices
from fsdash.cohort.duplicates import copied_from, joined
from fsdash.cohort.exclusions import left_out_by_default
from fsdash.cohort.families import Family, with_families
from fsdash.cohort.identifiers import repeated_patient_id
from fsdash.cohort.levels import as_predictor
from fsdash.cohort.outcome import Event, label_rows, name_event
from fsdash.cohort.table import Column, Table
from fsdash.cohort.variable import Variable
from fsdash.errors import InputError

SYNTHETIC_MARK = "synthetic"


@dataclass(frozen=True)
class CohortChoices:
    """`include` puts back columns left out by default. A family takes its members' place.

    `existing_score` and `follow_up` name columns that are carried along, but never predict.
    """

    outcome: str
    positive: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    patient_id: str | None = None
    existing_score: str | None = None
    follow_up: str | None = None
    families: tuple[Family, ...] = ()

    def fitted_to(self, table: Table) -> "CohortChoices | None":
        """What still applies, now that the file is read differently or has another outcome."""
        if self.outcome not in table.columns:
            return None
        others = table.columns.keys() - {self.outcome}
        families = tuple(family for family in self.families if others.issuperset(family.members))
        others.update(family.name for family in families)
        values = table.columns[self.outcome].categories()[0] if self.positive else ()
        carried = (self.patient_id, self.existing_score, self.follow_up)
        patient_id, score, follow_up = (name if name in others else None for name in carried)
        return CohortChoices(
            self.outcome,
            tuple(value for value in self.positive if value in values),
            tuple(name for name in self.exclude if name in others),
            tuple(name for name in self.include if name in others),
            patient_id,
            score,
            follow_up,
            families,
        )


@dataclass(frozen=True)
class CohortCard:
    """Names a cohort on every result and model made from it. It holds no patient's values."""

    name: str
    digest: str
    event: Event
    rows: int
    events: int
    synthetic: bool
    choices: CohortChoices

    @property
    def prevalence(self) -> float:
        return self.events / self.rows

    def __str__(self) -> str:
        name = f"{self.name} (synthetic data)" if self.synthetic else self.name
        return f"{name}: {self.rows:,} patients, {self.events:,} with {self.event}"


@dataclass(frozen=True)
class Cohort:
    card: CohortCard
    variables: tuple[Variable, ...]
    values: Floats  # rows x variables, coded as Variable describes
    outcome: Indices  # 1 for the event, else 0
    patients: Indices  # equal for rows of one patient, and for copies of one row
    table_rows: Indices  # where each row is in the Table
    existing_score: Floats | None = None
    follow_up: Floats | None = None

    @property
    def names(self) -> list[str]:
        return [variable.name for variable in self.variables]

    def take(self, rows: Indices) -> "Cohort":
        """Some of the rows, such as a training fold. The card still names the whole cohort."""
        return replace(
            self,
            values=self.values[rows],
            outcome=self.outcome[rows],
            patients=self.patients[rows],
            table_rows=self.table_rows[rows],
            existing_score=None if self.existing_score is None else self.existing_score[rows],
            follow_up=None if self.follow_up is None else self.follow_up[rows],
        )

    def without(self, rows: Indices) -> "Cohort":
        return self.take(np.delete(np.arange(len(self.outcome)), rows))

    def only(self, variables: Indices) -> "Cohort":
        """Some of the variables, by position."""
        kept = tuple(self.variables[index] for index in variables)
        return replace(self, variables=kept, values=self.values[:, variables])


def make_cohort(table: Table, choices: CohortChoices) -> Cohort:
    table = with_families(table, choices.families)
    timed = choices.follow_up is not None
    event = name_event(table.column(choices.outcome), choices.positive, may_be_everyone=timed)
    labels = label_rows(table, event)
    rows = np.flatnonzero(labels >= 0)
    patient_id = choices.patient_id or repeated_patient_id(table)

    def named(*names: str | None) -> set[str]:
        return {table.column(name).variable.name for name in names if name is not None}

    members = [member for family in choices.families for member in family.members]
    left_out = set(left_out_by_default(table, event)) | named(*members)
    left_out -= named(*choices.include)
    left_out |= named(event.column, patient_id, choices.existing_score, choices.follow_up)
    left_out |= named(*choices.exclude)
    used = [as_predictor(column) for name, column in table.columns.items() if name not in left_out]
    if not used:
        raise InputError(
            "No usable variable is left: every column but the outcome is left out, constant, "
            "an ID or free text."
        )
    values = np.column_stack([column.values[rows] for column in used])
    events = int(labels[rows].sum())
    synthetic, ids = is_synthetic(table), table.column(patient_id) if patient_id else None
    return Cohort(
        card=CohortCard(table.name, table.digest, event, len(rows), events, synthetic, choices),
        variables=tuple(column.variable for column in used),
        values=values,
        outcome=labels[rows],
        patients=joined(patient_codes(table, ids)[rows], copied_from(values)),
        table_rows=rows,
        existing_score=_carried(table, choices.existing_score, rows, "existing score"),
        follow_up=_carried(table, choices.follow_up, rows, "follow-up time"),
    )


def is_synthetic(table: Table) -> bool:
    """The mark is in the file's name, so that it survives a download and a new upload."""
    return SYNTHETIC_MARK in table.name.casefold()


def patient_codes(table: Table, ids: Column | None) -> Indices:
    """Equal for rows with one ID. A row without an ID counts as a patient of its own."""
    own = np.arange(table.rows)
    codes = pd.factorize(ids.values, sort=True)[0] if ids else own
    return np.where(codes < 0, table.rows + own, codes)


def _carried(table: Table, name: str | None, rows: Indices, what: str) -> Floats | None:
    if name is None:
        return None
    column = table.column(name)
    scores = column.values[rows]
    if column.variable.kind == "binary" and not (read := column.numbers())[1].any():
        scores = read[0][rows]  # two different times are still times
    if column.variable.kind not in ("number", "binary") or np.isnan(scores).all():
        raise InputError(f"The {what} '{name}' must be a column of numbers.")
    return scores
