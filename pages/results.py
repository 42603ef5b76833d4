from functools import partial

import streamlit as st

from fsdash.studies.select.verdict import verdict
from fsdash.ui import running, session
from fsdash.ui.parts import next_step, nothing_yet, open_tab
from fsdash.ui.performance import curve_grid
from fsdash.ui.select import results

st.title("Results")
busy = running.follow("select")
study = session.workspace().finished_study("select")
if study is None:
    if busy:
        nothing_yet("The results will appear here when the search ends.", "search", "Watch it")
    nothing_yet("There are no results yet. Run a search first.", "search", "Go to Select")

result = running.shown_result(study)
results.answer(result)
results.overview(result)
next_step("patient", "Score a patient", primary=verdict(result).useful)

open_tab(
    {
        "Variables": partial(results.variables, study, result),
        "Curves": partial(curve_grid, result.held_out, *result.predictions),
        "At a threshold": partial(results.at_threshold, study, result),
        "Baselines and optimism": partial(results.baselines_and_optimism, result),
    },
    "results tab",
)
