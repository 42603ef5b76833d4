"""The sections of the Batch page. `key` names the model and the file together."""

from typing import Any

import pandas as pd
import streamlit as st

from fsdash.charts.batch import difference_chart, risk_histogram
from fsdash.cohort.reading import parse_table
from fsdash.cohort.table import Table
from fsdash.risk.external import (
    ExternalValidation,
    likely_positive,
    validate_model,
    validation_verdict,
)
from fsdash.risk.listing import patient_ids, risk_table, scoring_summary, with_one_remark
from fsdash.risk.model import RiskModel
from fsdash.risk.scoring import ScoredPatients
from fsdash.spreadsheet import csv_bytes
from fsdash.ui import performance, session
from fsdash.ui.access import DEMO_ONLY
from fsdash.ui.parts import download, nothing_yet, provenance, show_chart, show_table
from fsdash.ui.text import plain

UPLOAD, OPEN_COHORT = "Upload a file", "The open cohort"
MOST_ROWS_SHOWN = 2000
MOST_OUTCOME_VALUES = 20


def patients_file(model: RiskModel) -> tuple[object, Table]:
    """What tells this file from others, and its table. Ends the page while there is none."""
    kept = session.workspace().desk.open_cohort
    if DEMO_ONLY and kept is None:
        nothing_yet("Open a sample cohort to score its patients.", "cohort", "Go to Cohort")
    if kept and (
        DEMO_ONLY or st.radio("Patients", [UPLOAD, OPEN_COHORT], horizontal=True) != UPLOAD
    ):
        st.caption(plain(kept.source.name))
        return kept.source, session.table_of(kept.source)
    upload = st.file_uploader(
        "File of patients",
        help="It is read here and not kept. If it is misread, open it on the Cohort page, correct "
        "the reading there, and score it as the open cohort.",
    )
    if upload is None:
        st.info(
            f"Upload a table with one patient a row, and these columns in any order: "
            f"{plain(', '.join(model.names))}. Add the outcome to validate the model."
        )
        headings = pd.DataFrame(columns=["ID", *model.names, model.card.cohort.event.column])
        download("Empty table to fill in", lambda: csv_bytes(headings), "patients.csv")
        st.stop()
    return upload.file_id, session.remember(
        "batch table", upload.file_id, lambda: parse_table(upload.getvalue(), upload.name)
    )


def answer(model: RiskModel, scored: ScoredPatients) -> None:
    box = st.warning if scored.problems else st.success
    said = f"**{plain(scoring_summary(model, scored))}**"
    if scored.problems:
        row = min(scored.problems)
        said += (
            f"\n\nThe first without a risk is row {row + 1:,}. {plain(scored.problems[row][0])}."
        )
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
            "remark": columns.TextColumn("Remark", width=620),
        },
    )
    if len(shown) > MOST_ROWS_SHOWN:
        st.caption(f"The first {MOST_ROWS_SHOWN:,} of {len(shown):,} rows. The download has all.")


def validation(model: RiskModel, table: Table, scored: ScoredPatients, key: object) -> None:
    event, left, right = model.card.cohort.event, *st.columns(2)
    names = [name for name in table.columns if name not in model.names]
    own = table.find(event.column)
    start = names.index(own.variable.name) if own and own.variable.name in names else None
    outcome = left.selectbox("Outcome column", names, start, key=f"outcome {key}")
    if outcome is None:
        st.info("Choose the column that says what happened, to test the model on these patients.")
        return
    column = table.column(outcome)
    levels, _ = column.categories()
    if len(levels) > MOST_OUTCOME_VALUES:
        st.info(f"That column has {len(levels):,} different values. An outcome has only a few.")
        return
    positive = right.multiselect(
        f"Values that mean {plain(event)}",
        levels,
        likely_positive(model, column),
        key=f"positive {key} {outcome}",
    )
    if not positive:
        st.info("Choose the value that means the event happened.")
        return
    key = (key, outcome, tuple(positive))
    found = session.remember(
        "validation",
        key,
        lambda: validate_model(model, table, outcome, tuple(positive), scored=scored),
    )
    _validation_results(found, str(key))


def _validation_results(found: ExternalValidation, key: str) -> None:
    provenance(found.cohort)
    headline, *remarks = validation_verdict(found)
    box = st.info if found.performance.auc.low > 0.5 and not found.is_training_file else st.warning
    box(f"**{plain(headline)}**\n\n{plain(' '.join(remarks))}")
    performance.metric_tiles(vars(found.performance), performance.chance_notes(found.prevalence))
    download("Download as a report", lambda: _report(found), "validation.html")
    performance.curve_grid(found.held_out, {"This model": found.risks})
    st.subheader("At a threshold")
    _at_threshold(found, key)
    st.subheader("How do these patients differ from the training cohort?")
    st.caption("A bar beyond a dotted line, at 0.2 standard deviations, is a notable difference.")
    show_chart(difference_chart(found.differences), "Differences between the cohorts")
    show_table(found.differences, "Differences between the cohorts")


def _report(found: ExternalValidation) -> bytes:
    # Imported on the click, so that the page opens without scikit-learn.
    from fsdash.report.external import validation_report

    return validation_report(found)


@st.fragment
def _at_threshold(found: ExternalValidation, key: str) -> None:
    threshold = performance.threshold_slider(found.model.threshold, key)
    performance.threshold_results(found.at_threshold(threshold), found.prevalence)
