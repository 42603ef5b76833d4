"""A file of patients, and their risks. `key` names the model and the file together."""

from typing import Any

import pandas as pd
import streamlit as st

from fsdash.charts.batch import risk_histogram
from fsdash.cohort.reading.files import parse_table
from fsdash.cohort.table import Table
from fsdash.risk.listing import patient_ids, risk_table, scoring_summary, with_one_remark
from fsdash.risk.model import RiskModel
from fsdash.risk.scoring import ScoredPatients
from fsdash.spreadsheet import csv_bytes
from fsdash.ui import session
from fsdash.ui.parts import download, nothing_yet, show_chart
from fsdash.ui.server.access import DEMO_ONLY
from fsdash.ui.text import plain

UPLOAD, OPEN_COHORT = "Upload a file", "The open cohort"
MOST_ROWS_SHOWN = 2000
HELD_FILE = "batch file"


def patients_file(model: RiskModel) -> tuple[object, Table]:
    """What tells this file from others, and its table. Ends the page while there is none."""
    kept = session.workspace().desk.open_cohort
    if DEMO_ONLY and kept is None:
        nothing_yet("Open a sample cohort to score its patients.", "cohort", "Go to Cohort")
    sources: dict[str, Any] = {
        "horizontal": True,
        "key": "batch source",
        "persist_state": "session",
    }
    if kept and (DEMO_ONLY or st.radio("Patients", [UPLOAD, OPEN_COHORT], **sources) != UPLOAD):
        st.caption(plain(kept.source.name))
        return kept.source, session.table_of(kept.source)
    upload = st.file_uploader(
        "File of patients",
        help="It is held until you close or refresh this tab, and never saved. If it is misread, "
        "open it on the Cohort page, correct the reading there, and score it as the open cohort.",
        on_change=lambda: st.session_state.pop(HELD_FILE, None),
    )
    if upload is not None and HELD_FILE not in st.session_state:
        st.session_state[HELD_FILE] = upload.file_id, parse_table(upload.getvalue(), upload.name)
    if HELD_FILE not in st.session_state:
        st.info(
            f"Upload a table with one patient a row, and these columns in any order: "
            f"{plain(', '.join(model.names))}. Add the outcome to validate the model."
        )
        headings = pd.DataFrame(columns=["ID", *model.names, model.card.cohort.event.column])
        download("Empty table to fill in", lambda: csv_bytes(headings), "patients.csv")
        st.stop()
    source, table = st.session_state[HELD_FILE]
    if upload is None:  # Streamlit empties an uploader when its page is left
        st.caption(f"Still showing {plain(table.name)}.")
    return source, table


def answer(model: RiskModel, table: Table, scored: ScoredPatients) -> None:
    box = st.warning if scored.problems else st.success
    said = f"**{plain(scoring_summary(model, scored))}**"
    if scored.problems:
        row = min(scored.problems)
        said += (
            f"\n\nThe first without a risk is row {row + 1:,}. {plain(scored.problems[row][0])}."
        )
    if table.digest == model.card.cohort.digest:
        said += "\n\nThe model was trained on this file, so these risks are no test of it."
    box(said)
    for warning in scored.warnings:
        st.warning(plain(warning), icon=":material/straighten:")


def risks(model: RiskModel, table: Table, scored: ScoredPatients, key: object) -> None:
    if scored.usable.any():
        show_chart(risk_histogram(scored.risks[scored.usable], model.threshold), "Spread of risks")
    names, ids = list(table.columns), patient_ids(model, table)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        start = names.index(ids.variable.name) if ids else None
        named = st.selectbox("ID column", names, start, placeholder="None", width=260)
        patients = session.remember(
            "batch risks",
            (key, named),
            lambda: risk_table(model, scored, table.column(named) if named else None),
        )
        download("Download the risks", lambda: csv_bytes(patients), "risks.csv", type="primary")
        refused = bool(scored.problems) and st.toggle("Only rows without a risk")
    shown = patients[~scored.usable] if refused else patients
    rate = "The 95% interval of the true event rate among patients who are given this risk."
    columns = st.column_config
    share: dict[str, Any] = {"format": "percent", "step": 0.001, "width": 80}
    st.dataframe(
        with_one_remark(shown.head(MOST_ROWS_SHOWN)),
        hide_index=True,
        alt="Each patient's risk",
        placeholder="",
        column_config={
            "row": columns.NumberColumn("Row", width=55),
            "id": "ID",
            "risk": columns.NumberColumn("Risk", **share),
            "rate_low": columns.NumberColumn("95% from", help=rate, **share),
            "rate_high": columns.NumberColumn("95% to", help=rate, **share),
            "flagged": columns.CheckboxColumn(
                "Flagged", width=70, help="At or above the threshold."
            ),
            "remark": columns.TextColumn("Remark", width="large"),
        },
    )
    if len(shown) > MOST_ROWS_SHOWN:
        st.caption(f"The first {MOST_ROWS_SHOWN:,} of {len(shown):,} rows. The download has all.")
