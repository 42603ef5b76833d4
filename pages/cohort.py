from dataclasses import replace

import pandas as pd
import streamlit as st

from fsdash.cohort.cohort import make_cohort
from fsdash.ui import session
from fsdash.ui.cohort_form import choices_form, file_picker
from fsdash.ui.parts import next_step, problems_shown, provenance, show_table
from fsdash.ui.running import JOBS
from fsdash.ui.text import plain

st.title("Cohort")
workspace = session.workspace()
kept = workspace.desk.open_cohort
if kept is None:
    st.markdown(
        "Find a few variables that predict an outcome, see how well they do on unseen patients, "
        "and score a patient with them."
    )
    file_picker()
    st.stop()

with st.expander("Open another cohort"):
    file_picker()
answer = st.container()
with problems_shown(stop=True):
    table = session.table_of(kept.source)
choices = choices_form(table, kept.choices)
if choices != kept.choices:
    workspace.open_cohort(replace(kept, choices=choices))

with answer, problems_shown():
    if choices is None:
        st.info(f"{plain(table.name)} has {table.rows:,} rows. Choose the outcome to predict.")
    else:
        cohort = session.open_cohort() or make_cohort(table, choices)
        card = cohort.card
        st.success(
            f"**{card.rows:,} patients and {len(cohort.variables):,} variables. {card.events:,} "
            f"({card.prevalence:.1%}) have {plain(card.event)}.**"
        )
        provenance(card)
        JOBS.warm()
        next_step("search", "Select variables")

st.subheader("How the columns were read")
columns = pd.DataFrame(
    {"Column": name, "Kind": column.variable.kind, "Missing": column.missing}
    for name, column in table.columns.items()
)
show_table(columns, "Columns")
