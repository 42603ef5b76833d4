"""The sections of the Workspace page."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

import pandas as pd
import streamlit as st

from fsdash.studies import ANALYSES
from fsdash.studies.study import Study
from fsdash.studies.workspace import KeptCohort, Workspace
from fsdash.ui import session
from fsdash.ui.navigation import page_file
from fsdash.ui.patient.form import new_patient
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
            "Study": study.request.number,
            "Started": datetime.fromtimestamp(study.request.created).strftime("%d %b %Y %H:%M"),
            "Analysis": ANALYSES[study.request.analysis].label,
            "State": JOBS.status(study).state,
            "Cohort": study.request.cohort.name,
            "Event": str(study.request.cohort.event),
            "Settings": str(study.settings),
        }
        for study in studies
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
    chosen = [studies[row] for row in sorted(picked.selection.rows, reverse=True)]
    described = "\n".join(f"- {plain(_described(study))}" for study in chosen)
    st.markdown(described)
    with st.container(horizontal=True):
        if st.button("Open the study", disabled=len(chosen) != 1):
            _reopen(workspace, chosen[0])
        if st.button("Delete", disabled=not chosen):
            loss = "A study's model goes with it, unless you have named it on the Models page."
            question = "Delete this study?" if len(chosen) == 1 else "Delete these studies?"
            _confirm(
                f"{question} {loss}\n\n{described}", lambda: _delete_studies(workspace, chosen)
            )
    selections = [each for each in chosen if each.request.analysis == "select" and each.finished]
    if len(selections) > 1:
        side_by_side({study.request.number: study.result() for study in selections})


def cohorts_section(workspace: Workspace) -> None:
    desk = workspace.desk
    if not desk.cohorts:
        st.caption("No cohort has been opened yet.")
    for digest, kept in reversed(desk.cohorts.items()):
        with st.container(horizontal=True, border=True, vertical_alignment="center"):
            outcome = f", predicting {plain(kept.choices.outcome)}" if kept.choices else ""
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


def _described(study: Study) -> str:
    request = study.request
    analysis = ANALYSES[request.analysis].label
    return f"Study {request.number}, of {request.cohort.name}. {analysis}: {study.settings}"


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
    session.forget()
    new_patient()


@st.dialog("This cannot be undone")
def _confirm(question: str, act: Callable[[], None]) -> None:
    st.markdown(question)
    with st.container(horizontal=True):
        if st.button("Yes, delete", type="primary"):
            act()
            st.rerun()
        if st.button("Keep"):
            st.rerun()
