"""The sections of the Workspace page."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

import pandas as pd
import streamlit as st

from fsdash.studies import ANALYSES
from fsdash.studies.study import Study
from fsdash.studies.workspace import KeptCohort, Workspace
from fsdash.ui.navigation import page_file
from fsdash.ui.select.results import side_by_side
from fsdash.ui.server.lifetime import JOBS
from fsdash.ui.text import plain

PAGE_OF_ANALYSIS = {"select": "results", "imbalance": "clusters"}


def studies_section(workspace: Workspace) -> None:
    studies = workspace.studies()
    if not studies:
        st.caption("No study has been run yet.")
        return
    listed = pd.DataFrame(
        {
            "Study": len(studies) - row,
            "Started": datetime.fromtimestamp(study.request.created).strftime("%Y-%m-%d %H:%M"),
            "Analysis": ANALYSES[study.request.analysis].label,
            "State": JOBS.status(study).state,
            "Cohort": study.request.cohort.name,
            "Event": str(study.request.cohort.event),
            "Settings": str(study.settings),
        }
        for row, study in enumerate(studies)
    )
    st.caption(
        "Tick a study to open or delete it. Tick several variable selections to compare them."
    )
    picked = st.dataframe(
        listed,
        hide_index=True,
        on_select="rerun",
        selection_mode="multi-row",
        # A new key for each list, so that a tick never slides onto another study.
        key="studies " + " ".join(study.id for study in studies),
        alt="Studies",
    )
    numbered = {len(studies) - row: studies[row] for row in sorted(picked.selection.rows)[::-1]}
    chosen = list(numbered.values())
    with st.container(horizontal=True):
        if st.button("Open the study", disabled=len(chosen) != 1):
            _reopen(workspace, chosen[0])
        if st.button("Delete", disabled=not chosen):
            question = f"Delete study {', '.join(map(str, numbered))}?"
            loss = "A study's model goes with it, unless you have named it on the Models page."
            _confirm(f"{question} {loss}", lambda: _delete_studies(workspace, chosen))
    selections = {
        number: study
        for number, study in numbered.items()
        if study.request.analysis == "select" and study.finished
    }
    if len(selections) > 1:
        side_by_side({number: study.result() for number, study in selections.items()})


def cohorts_section(workspace: Workspace) -> None:
    desk = workspace.desk
    if not desk.cohorts:
        st.caption("No cohort has been opened yet.")
    for digest, kept in reversed(desk.cohorts.items()):
        with st.container(horizontal=True, border=True, vertical_alignment="center"):
            outcome = f", outcome {plain(kept.choices.outcome)}" if kept.choices else ""
            badge = " :blue-badge[open]" if digest == desk.open_digest else ""
            st.markdown(f"**{plain(kept.source.name)}**{outcome}{badge}", width="stretch")
            if st.button("Open", key=f"open {digest}"):
                workspace.open_cohort(kept)
                st.switch_page(page_file("cohort"))
            if st.button("Delete", key=f"delete {digest}"):
                _confirm(
                    f"Delete {plain(kept.source.name)} and its studies? Saved models stay.",
                    partial(_delete_cohort, workspace, kept),
                )


def erase_button(workspace: Workspace) -> None:
    def erase() -> None:
        _delete_studies(workspace, workspace.studies())
        workspace.erase()
        st.session_state.clear()

    if st.button("Erase everything", icon=":material/delete_forever:"):
        _confirm("Erase all your cohorts, studies and models?", erase)


def _reopen(workspace: Workspace, study: Study) -> None:
    """With the cohort and choices that it was made from."""
    request = study.request
    workspace.open_cohort(KeptCohort(request.source, request.cohort.choices))
    workspace.open_study(study)
    st.switch_page(page_file(PAGE_OF_ANALYSIS.get(request.analysis, request.analysis)))


def _delete_studies(workspace: Workspace, studies: list[Study]) -> None:
    for study in studies:
        JOBS.cancel(study)
        workspace.delete_study(study)


def _delete_cohort(workspace: Workspace, kept: KeptCohort) -> None:
    digest = kept.source.digest
    _delete_studies(
        workspace, [s for s in workspace.studies() if s.request.source.digest == digest]
    )
    workspace.delete_cohort(digest)
    st.session_state.clear()


@st.dialog("This cannot be undone")
def _confirm(question: str, act: Callable[[], None]) -> None:
    st.markdown(question)
    with st.container(horizontal=True):
        if st.button("Yes, delete", type="primary"):
            act()
            st.rerun()
        if st.button("Keep"):
            st.rerun()
