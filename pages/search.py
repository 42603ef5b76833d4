import streamlit as st

from fsdash.ui import running, session
from fsdash.ui.parts import provenance
from fsdash.ui.select.form import select_form
from fsdash.ui.select.live import live_search
from fsdash.ui.select.plan import form_start, show_plan
from fsdash.ui.select.results import after_search

st.title("Select variables")
if running.follow("select", live_search):
    st.stop()

cohort = session.require_cohort()
last = session.workspace().last_study("select")
start = form_start(cohort, last)
if start.carried:
    provenance(cohort.card)
    st.info("The settings below come from Compare. Run the search to make a model with them.")
elif last and last.finished and running.is_of_open_cohort(last):
    after_search(running.shown_result(last))
    st.subheader("Search again")
else:
    provenance(cohort.card)
    st.markdown(
        "Find the few variables that predict the outcome, and test them on unseen patients."
    )

settings = select_form(cohort, start.settings, start.key)
show_plan(cohort, settings)
if running.run_button("Run the search", "select"):
    running.start_study("select", cohort, settings)
    st.rerun()
