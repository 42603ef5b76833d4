"""The controls for a survival study: its time, event and horizon, and then its search."""

from dataclasses import replace

import numpy as np
import streamlit as st

from fsdash.cohort.audit.checks import warning_lines
from fsdash.cohort.audit.leaks import is_follow_up
from fsdash.cohort.cohort import Cohort, CohortChoices, make_cohort
from fsdash.cohort.outcome import plain_positive
from fsdash.cohort.table import Table
from fsdash.selection.duration import expected_seconds
from fsdash.studies.select.settings import SelectSettings
from fsdash.studies.study import Study
from fsdash.studies.survival.settings import (
    IN_A_YEAR,
    SurvivalSettings,
    suggested_horizon,
    unit_in,
)
from fsdash.studies.workspace import KeptCohort
from fsdash.ui.select.form import select_form
from fsdash.ui.session import remember, table_of
from fsdash.ui.text import plain
from fsdash.ui.waiting import show_duration

MOST_EVENT_VALUES = 20


def cohort_form(kept: KeptCohort, last: Study | None) -> Cohort | None:
    """None until the time and the event are chosen. The open cohort is left as it is."""
    source, start = kept.source, _start(kept, last)
    table = table_of(source)
    key = f"survival {source} {start}"
    times, events = remember("survival columns", source, lambda: _candidates(table))
    named = [name for name in times if is_follow_up(table.columns[name].variable)]
    guess = start.follow_up or (named[0] if len(named) == 1 else None)
    first, second, third = st.columns(3)
    time = first.selectbox(
        "Follow-up time",
        times,
        _place(times, guess),
        key=f"time {key}",
        help="The time to the event or, for a patient without it, to the last contact.",
        persist_state="session",
    )
    event = second.selectbox(
        "Event column",
        events,
        _place(events, start.outcome),
        key=f"event {key}",
        help="Whether follow-up ended with the event, such as death.",
        persist_state="session",
    )
    if time is None or event is None:
        st.info(
            "Choose the column of follow-up times, and the column that marks the event. If this "
            "cohort has none, try the lung cancer survival sample on the Cohort page."
        )
        return None
    column = table.column(event)
    values = column.categories()[0]
    usual = start.positive if event == start.outcome else ()
    positive = third.multiselect(
        "Value that means the event",
        values,
        [value for value in usual or plain_positive(column) if value in values],
        key=f"positive {event} {key}",
        select_all=False,
        persist_state="session",
    )
    # Another outcome, or another length of follow-up, is not known at the start either.
    later = {*start.exclude, start.outcome, start.follow_up}
    later |= set(named)
    others = [name for name in table.columns if name not in (time, event)]
    exclude = st.multiselect(
        "Also leave out",
        others,
        [name for name in others if name in later],
        key=f"exclude {time} {event} {key}",
        help="Leave out anything that is not yet known when follow-up starts.",
        select_all=False,
        persist_state="session",
    )
    choices = replace(
        start,
        outcome=event,
        positive=tuple(positive),
        exclude=(*exclude, *(name for name in start.exclude if name not in table.columns)),
        follow_up=time,
    )
    cohort = remember("survival cohort", (source, choices), lambda: make_cohort(table, choices))
    for line in remember("survival audit", (source, choices), lambda: warning_lines(table, cohort)):
        st.warning(plain(line.removeprefix("Warning: ")))
    return cohort


def settings_form(cohort: Cohort, earlier: Study | None) -> SurvivalSettings:
    name, times = cohort.card.choices.follow_up, cohort.follow_up
    assert name is not None and times is not None
    last, card = None, earlier.request.cohort if earlier else None
    if earlier and card and (card.digest, card.choices.follow_up) == (cohort.card.digest, name):
        last = earlier.settings
    key, units = f"{cohort.card.digest} {name} {last}", list(IN_A_YEAR)
    first, second, third = st.columns(3)
    unit = first.selectbox(
        "Unit of the follow-up time",
        units,
        _place(units, last.unit if last else unit_in(name)),
        placeholder="Not stated",
        key=f"unit {key}",
        persist_state="session",
    )
    horizon = second.number_input(
        "Horizon",
        value=last.horizon if last else suggested_horizon(times, unit_in(name)),
        step=1.0,
        format="%g",
        key=f"horizon {key}",
        help="In the unit of the follow-up time: five years is 60 months, or 1,825 days.",
        persist_state="session",
    )
    passed = np.where(cohort.outcome, times > horizon, times >= horizon)
    third.caption(
        f"Follow-up runs from {np.nanmin(times):g} to {np.nanmax(times):g}. "
        f"{passed.sum():,} patients are known to be free of the event at the horizon."
    )
    study = select_form(cohort, last.select if last else SelectSettings(), key="survival")
    fits = study.folds * study.repeats + 1
    show_duration(expected_seconds(study.search, cohort, fits), fits)
    return SurvivalSettings(
        horizon, study.search, study.folds, study.repeats, study.seed, unit or ""
    )


def _start(kept: KeptCohort, last: Study | None) -> CohortChoices:
    """The Cohort page's choices, with the time and event of the last study of this file."""
    opened = kept.choices or CohortChoices("")
    if last is None or last.request.source != kept.source:
        return opened
    used = last.request.cohort.choices
    later = (*used.exclude, *opened.exclude, opened.outcome, opened.follow_up or "")
    return replace(
        opened,
        outcome=used.outcome,
        positive=used.positive,
        follow_up=used.follow_up,
        exclude=tuple(name for name in dict.fromkeys(later) if name),
    )


def _candidates(table: Table) -> tuple[list[str], list[str]]:
    """The columns that could be the time, and those that could be the event."""
    columns = table.columns.items()
    return (
        [name for name, column in columns if column.variable.kind == "number"],
        [name for name, column in columns if len(column.cells.categories) <= MOST_EVENT_VALUES],
    )


def _place(options: list[str], chosen: str | None) -> int | None:
    return options.index(chosen) if chosen in options else None
