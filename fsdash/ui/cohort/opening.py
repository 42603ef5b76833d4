"""Opens a file or a sample."""

import hashlib
from dataclasses import replace

import streamlit as st

from fsdash.cohort.reading import limits
from fsdash.cohort.reading.files import parse_table
from fsdash.cohort.reading.options import ReadOptions
from fsdash.cohort.samples import SAMPLES, Sample
from fsdash.errors import InputError
from fsdash.studies.study import Source
from fsdash.ui import session
from fsdash.ui.cohort.layout import layout_form
from fsdash.ui.server import access
from fsdash.ui.text import plain


def file_picker() -> None:
    if access.DEMO_ONLY:
        st.markdown("This demonstration takes no uploads. Open a sample:")
    else:
        _uploader()
        st.markdown("Or open a sample:")
    with st.container(horizontal=True):
        for sample in SAMPLES.values():
            with st.container(width=190, gap="xsmall"):
                st.button(sample.label, on_click=_open_sample, args=(sample,), width="stretch")
                st.caption(sample.summary)


def _open_sample(sample: Sample) -> None:
    session.workspace().add_cohort(sample.data(), sample.file, sample.choices)


def _uploader() -> None:
    """A file that cannot be read leaves the open cohort as it was."""
    upload = st.file_uploader(
        "Upload a CSV, TSV or Excel file with one patient a row",
        key=f"upload {st.session_state.setdefault('uploads', 0)}",
        help=f"Up to {limits.ROWS}, {limits.COLUMNS} and {limits.CELLS}. It needs no tidying.",
    )
    if upload is None:
        return
    data, slot = upload.getvalue(), f"options {upload.file_id}"
    digest = session.remember("upload digest", slot, lambda: hashlib.sha256(data).hexdigest())
    seen = session.workspace().desk.cohorts.get(digest)
    options = st.session_state.get(slot) or (seen.source.options if seen else ReadOptions())
    source = Source(digest, upload.name, options)
    refusal = session.remember("refusal", (slot, source), lambda: _open(data, source))
    if refusal is None:
        st.session_state.uploads += 1
        st.rerun()
    st.error(plain(refusal), icon=":material/error:")
    if data.strip() and (corrected := layout_form(data, source, "upload")):
        st.session_state[slot] = corrected
        st.rerun()


def _open(data: bytes, source: Source) -> str | None:
    """Why the file was refused, if it was."""
    workspace = session.workspace()
    try:
        session.remember("table", source, lambda: parse_table(data, source.name, source.options))
        workspace.add_cohort(data, source.name)
    except InputError as error:
        return str(error)
    workspace.open_cohort(replace(workspace.desk.cohorts[source.digest], source=source))
    return None
