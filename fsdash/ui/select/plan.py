"""Around the Select form: what it starts from, and what a run will take."""

from dataclasses import dataclass, replace

import streamlit as st

from fsdash.cohort.cohort import Cohort
from fsdash.learners.cost import cost_of
from fsdash.selection.duration import select_seconds
from fsdash.studies.select.settings import SelectSettings
from fsdash.studies.study import Study
from fsdash.ui.parts import problems_shown
from fsdash.ui.waiting import show_duration

CARRIED = "settings carried to Select"


@dataclass(frozen=True)
class FormStart:
    settings: SelectSettings
    follows: str
    """The last study's id or, before any, the cohort's."""
    carried: bool = False
    number: int = 0

    @property
    def key(self) -> str:
        return f"select {self.number}"


def form_start(cohort: Cohort, last: Study | None) -> FormStart:
    """What Compare handed over, until the next run; otherwise the last study's settings."""
    usual = FormStart(SelectSettings(), cohort.card.digest)
    if last:
        usual = FormStart(last.settings, last.id)
    held = st.session_state.get("select start", usual)
    # A new number makes new widgets, so that earlier edits cannot show through.
    fresh = replace(usual, number=held.number + 1)
    if carried := st.session_state.pop(CARRIED, None):
        held = replace(fresh, settings=carried, carried=True)
    elif held.follows != usual.follows:
        held = fresh
    st.session_state["select start"] = held
    return held


def show_plan(cohort: Cohort, settings: SelectSettings) -> None:
    """Ends the page if the cohort is too large for the classifier."""
    search, folds = settings.search, settings.folds * settings.repeats
    with problems_shown(stop=True):
        cost_of(search.classifier, search.preset).check_size(len(cohort.outcome))
    tuning = f", and tunes {search.tunes}" if search.tunes else ""
    plan = (
        f"One search on all patients, and one in each of {folds} folds. "
        f"Each tries {search.budget:,} panels{tuning}."
    )
    show_duration(select_seconds(search, cohort, folds), folds + 1, plan)
