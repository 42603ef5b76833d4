import streamlit as st

from fsdash.cohort.cohort import make_cohort
from fsdash.ui import session
from fsdash.ui.cohort.choices import choices_form
from fsdash.ui.cohort.opening import file_picker
from fsdash.ui.parts import next_step, problems_shown
from fsdash.ui.server.lifetime import JOBS
from fsdash.ui.text import plain
from fsdash.words import counted

st.title("Cohort")
kept = session.workspace().desk.open_cohort
if kept is None:
    st.markdown(
        "Find a few variables that predict an outcome, see how well they do on unseen patients, "
        "and score a patient with them."
    )
    file_picker()
    st.stop()

# Imported here so that the first page does not wait for plotly.
from fsdash.ui.cohort.answer import answer  # noqa: E402
from fsdash.ui.cohort.tabs import tabs  # noqa: E402

# A new key for each file closes the expander once that file is open.
with st.expander("Open another cohort", key=f"another after {kept.source.digest}"):
    file_picker()
with problems_shown(stop=True):
    table = session.table_of(kept.source)

cohort = None
with st.container(), problems_shown():
    if kept.choices is None:
        size = f"{counted(table.rows, 'row')} and {counted(len(table.columns), 'column')}"
        st.info(f"{plain(table.name)} has {size}. Choose the outcome to predict.")
    elif not kept.choices.positive and len(table.column(kept.choices.outcome).cells.categories) > 1:
        st.info("Choose the positive value below: the one that means the event happened.")
    else:
        # The second call raises what made the first return nothing.
        cohort = session.open_cohort() or make_cohort(table, kept.choices)
        answer(table, kept, cohort)
        JOBS.warm()
        next_step("search", "Select variables")

choices_form(table, kept)
tabs(table, kept, cohort)
