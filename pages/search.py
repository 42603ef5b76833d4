import streamlit as st

from fsdash.studies.select.settings import SelectSettings
from fsdash.ui import running, session
from fsdash.ui.live_search import live_search
from fsdash.ui.parts import provenance
from fsdash.ui.search_form import select_form

st.title("Select variables")
if running.follow("select", live_search):
    st.stop()

cohort = session.require_cohort()
last = session.workspace().current_study("select")
if last and last.finished and running.is_of_open_cohort(last):
    # Imported here so that the form does not wait for scikit-learn and plotly.
    from fsdash.ui.select_results import after_search

    after_search(running.shown_result(last))
    st.subheader("Search again")
else:
    provenance(cohort.card)

settings = select_form(cohort, last.settings if last else SelectSettings())
if running.run_button("Run the search", "select"):
    running.start_study("select", cohort, settings)
    st.rerun()
