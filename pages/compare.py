import streamlit as st

from fsdash.studies.compare.settings import CompareSettings
from fsdash.ui import running, session
from fsdash.ui.compare.form import compare_form
from fsdash.ui.compare.live import live_compare
from fsdash.ui.compare.results import comparison, stopped_grid
from fsdash.ui.parts import problems_shown, provenance

st.title("Compare methods")
last = session.workspace().last_study("compare")
finished = session.workspace().finished_study("compare")
if running.follow("compare", live_compare):
    st.stop()
if last or finished:
    partly_done = last and not last.finished and stopped_grid(last)
    if finished and not partly_done:
        comparison(running.shown_result(finished))
    st.subheader("Run another comparison")
else:
    st.markdown("Which optimizer and classifier predict best here? Try them side by side.")

cohort = session.require_cohort()
provenance(cohort.card)
with problems_shown():
    settings = compare_form(cohort, last.settings if last else CompareSettings())
    if running.run_button("Run the comparison", "compare", primary=last is None):
        running.start_study("compare", cohort, settings)
        st.rerun()
