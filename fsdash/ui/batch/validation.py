"""A model against the outcomes in a file. `key` names the model and the file together."""

import streamlit as st

from fsdash.charts.batch import difference_chart
from fsdash.cohort.table import Table
from fsdash.report.external import validation_report
from fsdash.risk.external import (
    ExternalValidation,
    likely_positive,
    validate_model,
    validation_verdict,
)
from fsdash.risk.model import RiskModel
from fsdash.risk.scoring import ScoredPatients
from fsdash.ui import performance, session
from fsdash.ui.parts import download, provenance, show_chart, show_verdict
from fsdash.ui.tables import show_table
from fsdash.ui.text import plain

MOST_OUTCOME_VALUES = 20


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
    show_verdict(validation_verdict(found))
    performance.metric_tiles(vars(found.performance), performance.chance_notes(found.prevalence))
    download("Download as a report", lambda: validation_report(found), "validation.html")
    performance.curve_grid(found.held_out, {"This model": found.risks})
    st.subheader("At a threshold")
    _at_threshold(found, key)
    if found.is_training_file:
        return
    st.subheader("How do these patients differ from the training cohort?")
    st.caption("A bar beyond a dotted line, at 0.2 standard deviations, is a notable difference.")
    show_chart(difference_chart(found.differences), "Differences between the cohorts")
    show_table(found.differences, "Differences between the cohorts")


@st.fragment
def _at_threshold(found: ExternalValidation, key: str) -> None:
    threshold = performance.threshold_slider(found.model.threshold, key)
    performance.threshold_results(found.at_threshold(threshold), found.prevalence)
