"""The Clusters page's section on the two rare-outcome methods."""

import streamlit as st

from fsdash.charts.imbalance import imbalance_chart
from fsdash.settings import LARGEST_SEED
from fsdash.studies.imbalance.result import ImbalanceResult
from fsdash.studies.imbalance.settings import METHODS, RANGES, ImbalanceSettings
from fsdash.studies.imbalance.wording import comparison_table, verdict
from fsdash.ui import running, session
from fsdash.ui.parts import provenance, show_chart, show_verdict
from fsdash.ui.performance import threshold_results
from fsdash.ui.tables import show_table
from fsdash.ui.widgets import whole


def show_imbalance() -> None:
    if running.follow("imbalance"):
        return
    study = session.workspace().finished_study("imbalance")
    if study:
        _show(running.shown_result(study))
    cohort = session.open_cohort() if study else session.require_cohort()
    if cohort is None:
        return
    if study:
        st.subheader("Compare again")
    provenance(cohort.card)
    st.markdown(
        "A model that flags only risks over 50% misses most cases of a rare outcome. Compare two "
        "remedies on the same unseen patients: a forest that flags from the ratio of cases to "
        "controls, and forests trained on balanced sets."
    )
    start = study.settings if study else ImbalanceSettings()
    with st.expander("Comparison settings"):
        folds = whole("Number of folds", start.folds, RANGES["folds"])
        seed = whole("Seed of the folds", start.seed, (0, LARGEST_SEED))
    if running.run_button("Compare the two methods", "imbalance"):
        running.start_study("imbalance", cohort, ImbalanceSettings(folds, seed))
        st.rerun()


def _show(result: ImbalanceResult) -> None:
    show_verdict(verdict(result))
    show_chart(imbalance_chart(result), "Rare-outcome methods")
    show_table(comparison_table(result), "Rare-outcome methods")
    with st.expander("One method in full"):
        name = st.radio("Method", METHODS, format_func=METHODS.__getitem__, horizontal=True)
        threshold_results(result.methods[name].counts, result.cohort.prevalence)
