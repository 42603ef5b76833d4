"""Starts a background study, and follows it, in the same way on every page."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from fsdash.cohort.cohort import Cohort, CohortCard
from fsdash.studies.progress import Snapshot
from fsdash.studies.study import Source, Study
from fsdash.ui.parts import provenance
from fsdash.ui.server.lifetime import JOBS
from fsdash.ui.session import open_cohort, result_of, workspace
from fsdash.ui.text import plain
from fsdash.ui.waiting import duration

REDRAW_SECONDS = 0.6
LONGEST_PAUSE = 3.0
MANY_PATIENTS = 5000

LiveView = Callable[[Study, Snapshot], None]


def is_running(analysis: str) -> bool:
    study = workspace().current_study(analysis)
    return study is not None and JOBS.status(study).active


def run_button(label: str, analysis: str, *, primary: bool = True) -> bool:
    busy = is_running(analysis)
    if not busy:
        JOBS.warm()
    kind: Any = "primary" if primary else "secondary"
    clicked = st.button(label, type=kind, icon=":material/play_arrow:", disabled=busy)
    now, slot = workspace().desk.open_cohort, f"cohort shown beside {label}"
    shown, st.session_state[slot] = st.session_state.get(slot), now
    if clicked and shown != now:
        st.warning("The cohort was changed in another tab. Check it above, and click again.")
        return False
    return clicked


def start_study(analysis: str, cohort: Cohort, settings: object) -> None:
    """On the open cohort. Call `st.rerun()` or switch page afterwards."""
    source = workspace().desk.cohorts[cohort.card.digest].source
    _start(analysis, source, cohort.card, settings)


def start_variant(study: Study, settings: object) -> None:
    """The same analysis of the same cohort, with other settings."""
    _start(study.request.analysis, study.request.source, study.request.cohort, settings)


def _start(analysis: str, source: Source, card: CohortCard, settings: object) -> None:
    JOBS.start(workspace(), workspace().add_study(analysis, source, card, settings))


def follow(analysis: str, live_view: LiveView | None = None) -> bool:
    """Shows the current study while it runs, or why it stopped. True while it runs."""
    study = workspace().current_study(analysis)
    if study is None:
        return False
    status = JOBS.status(study)
    if status.active:
        provenance(study.request.cohort, study.settings)
        # The more visitors are watching, the less often each one's page is redrawn.
        pause = min(REDRAW_SECONDS * max(1, len(JOBS.busy_workspaces())), LONGEST_PAUSE)
        st.fragment(_progress, run_every=pause)(study)
        if live_view:
            # The browser's drawing takes its time from the study, where they share a computer.
            long = analysis == "compare" or study.request.cohort.rows > MANY_PATIENTS
            st.fragment(_live, run_every=LONGEST_PAUSE if long else pause)(study, live_view)
    elif status.state == "stopped" and study.request.source.digest == workspace().desk.open_digest:
        st.warning(f"The last run did not finish. {plain(status.reason)} Earlier results are kept.")
    return status.active


def shown_result(study: Study) -> Any:
    """A finished study's result, after a line that says what it was made from."""
    provenance(study.request.cohort, study.settings)
    if not is_of_open_cohort(study):
        st.info("This is from the cohort and choices named above, not from those now open.")
    return result_of(study)


def is_of_open_cohort(study: Study) -> bool:
    cohort, kept = open_cohort(), workspace().desk.open_cohort
    if cohort is None or kept is None:
        return False
    return (cohort.card, kept.source) == (study.request.cohort, study.request.source)


def _progress(study: Study) -> None:
    status = JOBS.status(study)
    if not status.active:
        st.rerun()
    snapshot = study.progress.snapshot()
    waiting = f"Waiting for a free worker: number {status.place} in the queue"
    bar, button = st.columns([5, 1], vertical_alignment="bottom")
    bar.progress(snapshot.done, waiting if status.state == "queued" else _time_left(snapshot))
    button.button("Cancel", on_click=JOBS.cancel, args=(study,), width="stretch")


def _live(study: Study, live_view: LiveView) -> None:
    if JOBS.status(study).state == "running":
        live_view(study, study.progress.snapshot())


def _time_left(snapshot: Snapshot) -> str:
    if snapshot.seconds_left is None:
        return "Starting…"
    if snapshot.done == 1:
        return "Working out the intervals…"
    return f"{snapshot.done:.0%} done, about {duration(snapshot.seconds_left)} left"
