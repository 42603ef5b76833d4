"""The sections of the Survival page."""

import streamlit as st

from fsdash.charts.survival import error_chart, kaplan_meier_chart
from fsdash.studies.study import Study
from fsdash.studies.survival import tables
from fsdash.studies.survival.result import SurvivalResult
from fsdash.studies.survival.verdict import censoring_text, verdict
from fsdash.ui.parts import problems_shown, show_chart, show_panel, show_verdict
from fsdash.ui.patient.form import patient_form
from fsdash.ui.tables import show_table
from fsdash.ui.text import plain
from fsdash.validation.wording import percent


def survival(study: Study, result: SurvivalResult) -> None:
    show_verdict(verdict(result))
    show_panel(result.panel)
    groups, patient, scores = st.tabs(["Risk groups", "One patient", "Scores and variables"])
    with groups:
        _groups(result)
    with patient:
        _patient(study, result)
    with scores:
        _scores(result)


def _groups(result: SurvivalResult) -> None:
    st.caption(
        "Kaplan-Meier curves with 95% bands, for thirds of the patients by predicted risk. Each "
        "patient's risk came from a model that had not seen them."
    )
    show_chart(kaplan_meier_chart(result), "Kaplan-Meier curves by risk group")
    show_table(tables.at_risk_table(result), "Patients at risk")
    st.markdown(f"**Risk of {plain(result.question)}**, as predicted and as observed")
    show_table(tables.group_table(result), "Risk by the horizon")
    st.markdown(plain(" ".join(censoring_text(result))))


def _scores(result: SurvivalResult) -> None:
    show_chart(error_chart(result), "Error of the predicted time")
    show_table(tables.score_table(result), "Survival scores")
    show_table(tables.panel_table(result), "Survival variables")


@st.fragment
def _patient(study: Study, result: SurvivalResult) -> None:
    patient = patient_form(result.model.inputs, f"survival {study.id}", columns=3)
    with problems_shown():
        if all(value is None for value in patient.values()):
            st.info("Enter the patient's values. Leave a field empty if it is unknown.")
            return
        answer, span = result.prognosis(patient), result.settings.span
        if not result.beats_chance:
            st.warning("This model is not clearly better than chance. Do not rely on its risk.")
        group = result.group_of(answer.risk)
        risk, time = st.columns(2, border=True)
        with risk:
            st.metric(f"Risk of {plain(result.question)}", percent(answer.risk))
            st.caption(
                f"{group.label} third. Observed risk of the unseen patients in it: "
                f"{group.observed_risk.text('.1%')}."
            )
        with time:
            st.metric("If so, expect it at about", span(answer.time))
            st.caption(
                f"Half of such events come sooner, and 8 in 10 fall between "
                f"{span(answer.earliest)} and "
                f"{span(answer.latest)}. This is not the patient's life expectancy."
            )
        if not result.beats_median:
            st.info("That time is the cohort's median, as no model of it did better.")
        if answer.notes:
            st.warning("  \n".join(f"{plain(note)}." for note in answer.notes))
