import streamlit as st

from fsdash.ui import running, session
from fsdash.ui.parts import nothing_yet, problems_shown, provenance
from fsdash.ui.select.live import live_search
from fsdash.ui.survival import form
from fsdash.ui.survival.results import survival

st.title("Survival")
if running.follow("survival", live_search):
    st.stop()

kept = session.workspace().desk.open_cohort or nothing_yet(
    "Open a cohort with follow-up times first, such as the lung cancer survival sample.",
    "cohort",
    "Go to Cohort",
)
study = session.workspace().finished_study("survival")
if study:
    provenance(study.request.cohort, study.settings)
    if study.request.source != kept.source:
        st.info("This is from the cohort named above, not from the one now open.")
    survival(study, session.result_of(study))
    st.subheader("Run again")
else:
    st.markdown(
        "Will a patient pass a horizon, such as five years, and if not, how long will they live?"
    )

last = session.workspace().last_study("survival")
with problems_shown():
    if cohort := form.cohort_form(kept, last):
        settings = form.settings_form(cohort, last)
        provenance(cohort.card)
        if running.run_button("Run the survival study", "survival", primary=study is None):
            running.start_study("survival", cohort, settings)
            st.rerun()
