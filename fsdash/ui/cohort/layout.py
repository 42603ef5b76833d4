"""Corrects where the table is found in a file: its sheet, encoding, separator and header."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from fsdash.cohort.reading.files import read_grid
from fsdash.cohort.reading.options import SEPARATORS, ReadOptions
from fsdash.cohort.reading.workbook import is_workbook, sheet_names
from fsdash.errors import InputError
from fsdash.studies.study import Source
from fsdash.ui import session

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
