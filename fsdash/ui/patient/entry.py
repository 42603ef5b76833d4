"""The Patient page's form, which a row of the open cohort can fill."""

from contextlib import suppress

import numpy as np
import streamlit as st

from fsdash.cohort.table import Table
from fsdash.errors import InputError
from fsdash.risk.listing import patient_ids
from fsdash.risk.model import RiskModel
from fsdash.risk.scoring import with_model_families
from fsdash.risk.values import check_table
from fsdash.ui import session
from fsdash.ui.patient.form import fill_form, new_patient, patient_form, patient_number

FORM = "patient"


def patient_entry(model: RiskModel) -> dict[str, str | None]:
    patient = patient_form(model.inputs, FORM)
    with st.container(horizontal=True):
        st.button("New patient", icon=":material/person_add:", on_click=new_patient)
        if (table := _open_table(model)) is not None:
            closing = f"fill {patient_number()}"  # a new key closes it once the form is filled
            with st.popover("Fill from the cohort", icon=":material/table:", key=closing):
                st.number_input(f"Row, of {table.rows:,}", 1, table.rows, key="row to fill")
                st.button("Fill the form", on_click=_fill, args=(model, table))
    return patient


def origin() -> str | None:
    """Where the form's values came from, if they were not typed."""
    return st.session_state.get(f"origin {patient_number()}")


def _open_table(model: RiskModel) -> Table | None:
    """The open cohort's table, if it has the model's variables."""
    if kept := session.workspace().desk.open_cohort:
        with suppress(InputError):
            table = with_model_families(model, session.table_of(kept.source))
            return table if all(map(table.find, model.names)) else None
    return None


def _fill(model: RiskModel, table: Table) -> None:
    row = st.session_state["row to fill"] - 1
    checked = check_table(model.inputs, table)
    written = {}
    for known, value, fault in zip(
        model.inputs, checked.values[row], checked.faults[row], strict=True
    ):
        if not np.isnan(value):
            written[known.name] = known.written(value)
        elif fault:
            written[known.name] = table.column(known.name).cells[row]
    new_patient()
    fill_form(model.inputs, FORM, written)
    ids = patient_ids(model, table)
    named = f", where {ids.variable.name} is {ids.cells[row]}" if ids else ""
    said = f"Filled from row {row + 1:,} of {table.name}{named}."
    if _was_trained_on(model, table, row):
        said += " The model was trained on this patient, so their risk is no test of it."
    st.session_state[f"origin {patient_number()}"] = said


def _was_trained_on(model: RiskModel, table: Table, row: int) -> bool:
    cohort = model.card.cohort
    outcome = table.find(cohort.event.column)
    return table.digest == cohort.digest and not (outcome and np.isnan(outcome.values[row]))
