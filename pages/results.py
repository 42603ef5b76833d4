import streamlit as st

from fsdash.ui import running, session
from fsdash.ui.parts import next_step, nothing_yet

st.title("Results")
busy = running.follow("select")
study = session.workspace().finished_study("select")
if study is None:
    if busy:
        nothing_yet("The results will appear here when the search ends.", "search", "Watch it")
    nothing_yet("There are no results yet. Run a search first.", "search", "Go to Select")

# Imported here so that an empty page does not wait for scikit-learn and plotly.
from fsdash.ui import select_results  # noqa: E402

result = running.shown_result(study)
select_results.answer(result)
select_results.overview(result)
next_step("patient", "Score a patient")

variables, curves, threshold, baselines = st.tabs(
    ["Variables", "Curves", "At a threshold", "Baselines and optimism"]
)
with variables:
    select_results.variables(study, result)
with curves:
    select_results.curves(result)
with threshold:
    select_results.at_threshold(study, result)
with baselines:
    select_results.baselines_and_optimism(result)
