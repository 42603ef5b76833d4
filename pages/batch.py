import streamlit as st

from fsdash.risk.scoring import score_table
from fsdash.ui import batch, model_choice, session
from fsdash.ui.parts import problems_shown

st.title("Batch")
listed, model = model_choice.model_picker()
model_choice.show_cautions(model)

with problems_shown():
    source, table = batch.patients_file(model)
    key = (listed.id, source)
    scored = session.remember("batch", key, lambda: score_table(model, table))
    batch.answer(model, scored)
    risks, validation = st.tabs(["Risks", "External validation"])
    with risks:
        batch.risks(model, table, scored, key)
    with validation:
        batch.validation(model, table, scored, key)
