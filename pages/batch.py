import streamlit as st

from fsdash.risk.scoring import score_table
from fsdash.ui import session
from fsdash.ui.batch.risks import answer, patients_file, risks
from fsdash.ui.batch.validation import validation
from fsdash.ui.models import choice
from fsdash.ui.parts import open_tab, problems_shown

st.title("Batch")
listed, model = choice.model_picker()
choice.show_cautions(model)

with problems_shown():
    source, table = patients_file(model)
    key = (listed.id, source)
    scored = session.remember("batch", key, lambda: score_table(model, table))
    answer(model, table, scored)
    open_tab(
        {
            "Risks": lambda: risks(model, table, scored, key),
            "External validation": lambda: validation(model, table, scored, key),
        },
        "batch tab",
    )
