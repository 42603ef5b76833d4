from typing import Any

import streamlit as st

from fsdash.risk.file import MODEL_SUFFIX, model_bytes, parse_model
from fsdash.risk.scoring import score_patient
from fsdash.ui import session
from fsdash.ui.parts import download, nothing_yet, problems_shown, provenance
from fsdash.ui.text import plain
from fsdash.validation.wording import percent

st.title("Patient")
with st.expander("Open a saved model"):
    upload = st.file_uploader("Model file")
study = session.workspace().finished_study("select")
model: Any = session.result_of(study).model if study else None
if upload is not None:
    with problems_shown(stop=True):
        model = parse_model(upload.getvalue(), upload.name)
if model is None:
    nothing_yet(
        "Run a search, or open a saved model, to score a patient.", "search", "Go to Select"
    )

card = model.card
provenance(card.cohort, card.search)
form, outcome = st.columns(2)
patient: dict[str, str | float | None] = {}
for known in model.inputs:
    if known.variable.is_number:
        patient[known.name] = form.number_input(plain(known.name), value=None, format="%g")
    else:
        patient[known.name] = form.selectbox(plain(known.name), known.known_levels, index=None)

with outcome:
    scored = score_patient(model, patient)
    if all(value is None for value in patient.values()):
        st.info("Enter the patient's values.")
    elif scored.problems:
        st.error(f"No risk can be given. {plain('; '.join(scored.problems[0]))}.")
    else:
        st.metric(f"Risk of {plain(card.cohort.event)}", percent(scored.risks[0]), border=True)
        for note in scored.notes.get(0, ()):
            st.warning(plain(note))
    st.caption(f"AUC on unseen patients: {card.held_out.auc.text()}.")
    keeps_rows = model.function.keeps_patient_rows
    download(
        "Save the model, with patient data" if keeps_rows else "Save the model",
        lambda: model_bytes(model, with_patient_data=keeps_rows),
        f"model{MODEL_SUFFIX}",
    )
