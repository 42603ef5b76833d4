import streamlit as st

from fsdash.studies.importance.settings import ImportanceSettings
from fsdash.ui import running, session
from fsdash.ui.importance.form import importance_form
from fsdash.ui.importance.results import show_importance
from fsdash.ui.parts import problems_shown, provenance

st.title("Importance")
if running.follow("importance"):
    st.stop()

study = session.workspace().finished_study("importance")
shown = study and (session.open_cohort() is None or running.is_of_open_cohort(study))
if study and shown:
    show_importance(study)
    st.subheader("Test again")

cohort = session.require_cohort()
if not shown:
    provenance(cohort.card)
    st.markdown(
        "**Which variables matter beyond chance?** The test shuffles each variable in turn, and "
        "sees whether the risks of unseen patients get worse."
    )

last = session.workspace().last_study("importance")
with problems_shown():
    settings = importance_form(last.settings if last else ImportanceSettings())
    if running.run_button("Test the variables", "importance", primary=not shown):
        running.start_study("importance", cohort, settings)
        st.rerun()
