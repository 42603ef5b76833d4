"""The controls that make a cohort of a table. The saved choices are their only state."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from fsdash.cohort.cohort import CohortChoices
from fsdash.cohort.exclusions import left_out_by_default
from fsdash.cohort.identifiers import repeated_patient_id
from fsdash.cohort.outcome import Event, plain_positive
from fsdash.cohort.table import Table
from fsdash.studies.workspace import KeptCohort
from fsdash.ui import session
from fsdash.ui.text import plain

MOST_OUTCOME_VALUES = 1000
QUESTION = "Is each variable known at the time you would make the prediction?"


def choices_form(table: Table, kept: KeptCohort) -> None:
    saved, names = kept.choices, list(table.columns)
    left, right = st.columns(2)
    outcome = _bound("outcome", saved and saved.outcome, lambda name: _set_outcome(table, name))
    hint: dict[str, Any] = {"help": "The column to predict.", "placeholder": "Choose a column"}
    left.selectbox("Outcome", names, index=None, **hint, **outcome)
    if saved is None:
        return
    levels = session.remember(
        "outcome values", (kept.source, saved.outcome), lambda: _outcome_values(table, saved)
    )
    right.multiselect(
        "Positive value",
        levels,
        help="The value, or values, that mean the event happened.",
        select_all=False,
        **_bound("positive", list(saved.positive), lambda new: _set_positive(new, levels)),
    )
    st.markdown(f"**{QUESTION}** Leave out any that is not, or the results will look too good.")
    others = [name for name in names if name != saved.outcome]
    candidates = others + [family.name for family in saved.families]
    out = left_out(table, kept)
    st.multiselect(
        "Columns to leave out",
        candidates,
        help="IDs, dates, free text, copies of the outcome, and constant or nearly empty columns "
        "start here. Remove one to put it back.",
        select_all=False,
        placeholder="None",
        **_bound(
            "left out", [n for n in candidates if n in out], lambda new: leave_out(table, new)
        ),
    )
    for family in saved.families:
        st.caption(f"{plain(family)}. Families are set on the Clusters page.")
    _carried_columns(table, saved, others)


def _carried_columns(table: Table, saved: CohortChoices, others: list[str]) -> None:
    left, right = st.columns(2)
    found = repeated_patient_id(table)
    left.selectbox(
        "Patient ID, if patients repeat",
        others,
        index=None,
        placeholder="None",
        help="A patient's rows are then never split between training and testing.",
        **_bound("patient", saved.patient_id or found, lambda name: _change(patient_id=name)),
    )
    right.selectbox(
        "Existing score to compare with",
        [name for name in others if table.columns[name].variable.kind in ("number", "binary")],
        index=None,
        placeholder="None",
        help="Such as the Wells score. It is shown beside the panel, and is not used in it.",
        **_bound("score", saved.existing_score, lambda name: _change(existing_score=name)),
    )


def _bound(name: str, saved: object, save: Callable[[Any], None]) -> dict[str, Any]:
    """Options for a widget that shows a saved value, whatever changed it, and saves its own."""
    key = f"cohort {name}"
    # On every run. Sent only once, it is lost if a second run comes before the browser has drawn
    # the widget, which would then report itself empty and erase the choice.
    st.session_state[key] = saved
    shown = session.workspace().desk.open_digest

    def changed() -> None:
        if session.workspace().desk.open_digest == shown:  # another tab may have opened another
            save(st.session_state[key])

    return {"key": key, "on_change": changed}


def _outcome_values(table: Table, saved: CohortChoices) -> tuple[str, ...]:
    column = table.column(saved.outcome)
    return column.categories()[0] if len(pd.unique(column.values)) <= MOST_OUTCOME_VALUES else ()


def _set_outcome(table: Table, name: str | None) -> None:
    workspace = session.workspace()
    if (kept := workspace.desk.open_cohort) is None:
        return
    choices = None
    if name is not None:
        before = kept.choices or CohortChoices(name)
        positive = plain_positive(table.column(name))
        choices = replace(before, outcome=name, positive=positive).fitted_to(table)
    workspace.open_cohort(replace(kept, choices=choices))


def _set_positive(chosen: list[str], levels: tuple[str, ...]) -> None:
    """Of two values, picking the other one switches to it."""
    _change(positive=tuple(chosen[-1:] if len(levels) == 2 else chosen))


def _change(**changes: Any) -> None:
    workspace = session.workspace()
    if (kept := workspace.desk.open_cohort) and kept.choices:
        workspace.open_cohort(replace(kept, choices=replace(kept.choices, **changes)))


def default_reasons(table: Table, kept: KeptCohort) -> dict[str, str]:
    saved = kept.choices
    event = Event(saved.outcome, saved.positive) if saved and saved.positive else None
    return session.remember(
        "left out", (kept.source, event), lambda: left_out_by_default(table, event)
    )


def left_out(table: Table, kept: KeptCohort) -> set[str]:
    saved = kept.choices or CohortChoices("")
    return {*default_reasons(table, kept)} - {*saved.include} | {*saved.exclude}


def leave_out(table: Table, names: Collection[str]) -> None:
    """Makes these the columns that are left out, and puts any other back."""
    if (kept := session.workspace().desk.open_cohort) and kept.choices:
        automatic, chosen = default_reasons(table, kept), set(names)
        order = [*table.columns, *(family.name for family in kept.choices.families)]
        _change(
            exclude=tuple(name for name in order if name in chosen and name not in automatic),
            include=tuple(n for n in automatic if n not in chosen and n != kept.choices.outcome),
        )
