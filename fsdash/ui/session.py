"""This browser's workspace and open cohort. Nothing here is shared between users."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from fsdash.cohort.cohort import Cohort, make_cohort
from fsdash.cohort.table import Table
from fsdash.errors import InputError
from fsdash.studies.study import Source, Study
from fsdash.studies.workspace import Workspace
from fsdash.ui.parts import nothing_yet
from fsdash.ui.server.access import workspace_folder
from fsdash.ui.server.lifetime import LIMITS

T = TypeVar("T")


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        folder = workspace_folder(dict(st.context.cookies))
        if folder is None:
            st.error("fsdash needs a cookie to find your work. Allow cookies, and reload the page.")
            st.stop()
        st.session_state.workspace = Workspace(folder, LIMITS)
    st.session_state.workspace.mark_used()
    return st.session_state.workspace


def remember(slot: str, key: object, compute: Callable[[], T]) -> T:
    """Keeps one value a slot for this session, until `key` changes."""
    held = st.session_state.get(f"remembered {slot}")
    if held is None or held[0] != key:
        held = st.session_state[f"remembered {slot}"] = (key, compute())
    return held[1]


def forget() -> None:
    for key in [key for key in map(str, st.session_state) if key.startswith("remembered ")]:
        del st.session_state[key]


def table_of(source: Source) -> Table:
    return remember("table", source, lambda: workspace().table(source))


def result_of(study: Study) -> Any:
    return remember(f"{study.request.analysis} result", study.id, study.result)


def open_cohort() -> Cohort | None:
    """None until a file is open with an outcome that works."""
    kept = workspace().desk.open_cohort
    if kept is None or (choices := kept.choices) is None:
        return None
    try:
        return remember("cohort", kept, lambda: make_cohort(table_of(kept.source), choices))
    except InputError:
        return None


def require_cohort() -> Cohort:
    return open_cohort() or nothing_yet(
        "Open a cohort and choose its outcome first.", "cohort", "Go to Cohort"
    )
