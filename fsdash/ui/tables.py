"""Tables, each with its download."""

import html
from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from fsdash.spreadsheet import csv_bytes, table_html
from fsdash.ui.parts import download


def show_table(
    table: pd.DataFrame,
    name: str,
    helps: Mapping[str, str] | None = None,
    hide: str = "",
    most_wrapped: int = 25,
) -> None:
    """`name` is fixed text, unique on the page. It is the alt text, and names the download.

    `helps` explains columns by heading. The column in `hide` is in the download alone. With more
    rows than `most_wrapped`, it is a grid that scrolls, sorts and searches.
    """
    shown, helps = table.drop(columns=hide, errors="ignore"), helps or {}
    with st.container(gap=None):
        if len(shown) <= most_wrapped:
            st.html(_wrapping_table(shown, name, helps))
        else:
            _grid(shown, name, helps)
        download("CSV", lambda: csv_bytes(table), f"{name}.csv", type="tertiary")


def _grid(table: pd.DataFrame, name: str, helps: Mapping[str, str]) -> None:
    columns = {}
    for heading, kind in table.dtypes.items():
        options: dict[str, Any] = {"help": helps.get(heading), "alignment": "left"}
        # By default a small number would show as 0.
        number = partial(st.column_config.NumberColumn, format="%.6g")
        columns[heading] = (number if kind.kind == "f" else st.column_config.Column)(**options)
    st.dataframe(
        table, height=560, hide_index=True, alt=name, placeholder="", column_config=columns
    )


def _wrapping_table(table: pd.DataFrame, name: str, helps: Mapping[str, str]) -> str:
    """Streamlit's own grid cuts off whatever does not fit on one line."""
    markup = table_html(table)
    for heading, text in helps.items():
        plain_cell = f"<th>{html.escape(heading, quote=False)}</th>"
        markup = markup.replace(plain_cell, f'<th title="{html.escape(text)}">{plain_cell[4:]}')
    return f'<div class="wrapping" role="region" aria-label="{html.escape(name)}">{markup}</div>'
