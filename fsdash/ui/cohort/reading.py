"""Shows how the open file was read, and takes corrections to its columns."""

from dataclasses import replace

import streamlit as st

from fsdash.cohort import overview
from fsdash.cohort.reading.options import DECIMAL_MARKS, ReadOptions
from fsdash.cohort.table import Table
from fsdash.cohort.variable import KINDS
from fsdash.studies.study import Source
from fsdash.ui import session
from fsdash.ui.cohort.layout import layout_form
from fsdash.ui.parts import problems_shown
from fsdash.ui.tables import show_table
from fsdash.ui.text import plain

COMMON_CODES = ("99", "999", "-1", "-9", "-99", "-999", "0", "unknown")


def how_it_was_read(table: Table, source: Source) -> None:
    st.markdown(f"{plain(table.name)} was read as {plain(table.layout)}.")
    with st.expander("Correct the header row, sheet, encoding or separator"):
        data = session.remember("bytes", source.digest, lambda: _bytes(source))
        if corrected := layout_form(data, source, "open"):
            _reread(source, corrected)
    with st.expander("Correct a column's kind, missing codes or decimal mark"):
        _column_form(table, source)
    st.markdown("**Changes made on reading**")
    if changes := overview.changes(table):
        frame = overview.finding_table(changes, examples=False).drop(columns="Level")
        show_table(frame, "Changes made on reading")
    else:
        st.markdown("None: every cell was read as it is written.")
    st.markdown("**Columns**")
    columns = session.remember("columns", source, lambda: overview.column_table(table))
    show_table(columns, "Columns", {"Mean": "For yes/no, the share of yes."})


def _bytes(source: Source) -> bytes:
    return session.workspace().cohort_bytes(source)


def _column_form(table: Table, source: Source) -> None:
    options = source.options
    name = st.selectbox("Column to correct", list(table.columns), key=f"correct {source.digest}")
    now = options.correction(name)
    with st.form(f"correction {name} {source}", border=False):
        left, right = st.columns(2)
        kind = left.selectbox(
            "Kind",
            (None, *KINDS),
            (None, *KINDS).index(now.kind),
            format_func=lambda kind: kind or "Automatic",
            help="Numbers that are codes, such as chest-pain type 1 to 4, should be a category.",
        )
        decimal = right.selectbox(
            "Decimal mark",
            (None, *DECIMAL_MARKS),
            (None, *DECIMAL_MARKS).index(now.decimal),
            format_func=lambda mark: mark or "Automatic",
            help="With a decimal point, 1,234 is over a thousand. With a comma, it is just over 1.",
        )
        with left:
            own = _codes("Missing codes in this column", now.missing)
        with right:
            everywhere = _codes("Missing codes in every column", options.missing)
        if st.form_submit_button("Correct the column"):
            corrected = options.corrected(name, kind=kind, missing=own, decimal=decimal)
            _reread(source, replace(corrected, missing=everywhere))


def _codes(label: str, codes: tuple[str, ...]) -> tuple[str, ...]:
    offered = list(dict.fromkeys((*COMMON_CODES, *codes)))
    hint = "Choose or type, such as 99"
    return tuple(
        st.multiselect(
            label, offered, codes, accept_new_options=True, select_all=False, placeholder=hint
        )
    )


def _reread(source: Source, options: ReadOptions) -> None:
    """Applies corrections to the open file. If it cannot be read with them, nothing changes."""
    workspace, corrected = session.workspace(), replace(source, options=options)
    with problems_shown():
        table = session.table_of(corrected)
        kept = workspace.desk.cohorts[source.digest]
        choices = kept.choices.fitted_to(table) if kept.choices else None
        workspace.open_cohort(replace(kept, source=corrected, choices=choices))
        st.rerun()
