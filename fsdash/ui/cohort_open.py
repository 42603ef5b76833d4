"""Opens a file or a sample, and corrects where the table is found in it."""

import hashlib
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from fsdash.cohort import limits
from fsdash.cohort.options import SEPARATORS, ReadOptions
from fsdash.cohort.reading import parse_table, read_grid
from fsdash.cohort.samples import SAMPLES, Sample
from fsdash.cohort.workbook import is_workbook, sheet_names
from fsdash.errors import InputError
from fsdash.studies.study import Source
from fsdash.ui import access, session
from fsdash.ui.parts import problems_shown
from fsdash.ui.text import plain

PREVIEW_ROWS, PREVIEW_COLUMNS = 12, 30
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16 (Excel's Unicode text)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "gb18030": "Chinese, simplified (GBK)",
    "cp950": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
    "mac-roman": "Old Macintosh",
}
AUTOMATIC: dict[str, Any] = {"placeholder": "Automatic"}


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


def layout_form(data: bytes, source: Source, place: str) -> ReadOptions | None:
    """The corrected options, once they are submitted. `place` tells two such forms apart."""
    options = source.options
    sheets, top = session.remember(f"{place} preview", source, lambda: _preview(data, source))
    if top is not None:
        st.caption("The top of the file, as it is written:")
        st.dataframe(top, hide_index=True, height=220, alt="The top of the file")
    changes: dict[str, Any] = {}
    with st.form(f"{place} layout {source}", border=False):
        with st.container(horizontal=True):
            changes["header_row"] = st.number_input(
                "Header row",
                min_value=0,
                value=options.header_row,
                step=1,
                help="The row that holds the column names, or 0 if there is none.",
                **AUTOMATIC,
            )
            if sheets:
                changes["sheet"] = _optional("Sheet", {n: n for n in sheets}, options.sheet)
            elif not is_workbook(data):
                changes["encoding"] = _optional("Encoding", ENCODINGS, options.encoding)
                names = {name: name.capitalize() for name in SEPARATORS}
                changes["separator"] = _optional("Separator", names, options.separator)
        submitted = st.form_submit_button("Read the file again")
    corrected = replace(options, **changes)
    # Corrections are to columns by name, and the names may be about to change.
    return replace(corrected, corrections=()) if submitted and corrected != options else None


def _optional(label: str, names: dict[str, str], chosen: str | None) -> str | None:
    """A choice that can be handed back to the reader."""
    offered: dict[str | None, str] = {None: "Automatic"}
    offered.update(names)
    index = list(offered).index(chosen) if chosen in offered else 0
    return st.selectbox(label, list(offered), index, format_func=offered.__getitem__)


def _preview(data: bytes, source: Source) -> tuple[list[str], pd.DataFrame | None]:
    """Whatever can be shown of a file that may be unreadable."""
    sheets: list[str] = []
    try:
        sheets = sheet_names(data, source.name) if is_workbook(data) else []
        grid, _ = read_grid(data, source.name, source.options)
    except InputError:
        return sheets, None
    grid = grid.take(slice(PREVIEW_ROWS))
    top = pd.DataFrame([grid.row(index, PREVIEW_COLUMNS) for index in range(len(grid))]).fillna("")
    top.columns = pd.Index([str(number + 1) for number in range(top.shape[1])])
    top.insert(0, "Row", grid.lines)
    return sheets, top


def reread(source: Source, options: ReadOptions) -> None:
    """Applies corrections to the open file. If it cannot be read with them, nothing changes."""
    workspace, corrected = session.workspace(), replace(source, options=options)
    with problems_shown():
        table = session.table_of(corrected)
        kept = workspace.desk.cohorts[source.digest]
        choices = kept.choices.fitted_to(table) if kept.choices else None
        workspace.open_cohort(replace(kept, source=corrected, choices=choices))
        st.rerun()
