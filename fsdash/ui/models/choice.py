"""Which model is in use. The Patient, Batch and Models pages share the choice."""

import streamlit as st

from fsdash.risk.card import cautions
from fsdash.risk.file import MODEL_SUFFIX, model_bytes
from fsdash.risk.model import RiskModel
from fsdash.studies.library import Library, Listed
from fsdash.ui import session
from fsdash.ui.parts import download, provenance
from fsdash.ui.patient.form import new_patient
from fsdash.ui.text import plain

CHOSEN, LAST_STUDY = "model in use", "study of the model in use"


def library() -> Library:
    return Library(session.workspace())


def use_model(listed: Listed) -> None:
    """A patient's values never follow to another model, whose units may differ."""
    if st.session_state.get(CHOSEN, listed.id) != listed.id:
        new_patient()
    st.session_state[CHOSEN] = listed.id
    st.session_state[LAST_STUDY] = _open_study()


def model_picker() -> tuple[Listed, RiskModel]:
    """A study that has just finished, or been reopened, brings its model to the front."""
    models = {each.id: each for each in library().models()}
    study = _open_study()
    if study in models and study != st.session_state.get(LAST_STUDY):
        use_model(models[study])
    elif st.session_state.get(CHOSEN) not in models:
        use_model(next(iter(models.values())))
    listed = models[st.session_state[CHOSEN]]
    key = f"model picker {listed.name}"
    st.session_state[key] = listed.id
    st.selectbox(
        "Model",
        list(models),
        format_func=lambda each: models[each].name,
        key=key,
        on_change=lambda: use_model(models[st.session_state[key]]),
        width=620,
    )
    model = session.remember("model", listed, lambda: library().load(listed))
    provenance(model.card.cohort, model.card.procedure)
    return listed, model


def show_cautions(model: RiskModel) -> None:
    if said := cautions(model):
        box = st.warning if model.beats_chance else st.error
        box(plain(" ".join(said)), icon=":material/warning:")


def export_button(model: RiskModel, label: str) -> None:
    """A model made of patients' rows leaves only through an action that says so."""
    file_name = f"model{MODEL_SUFFIX}"
    if not model.function.keeps_patient_rows:
        download(label, lambda: model_bytes(model), file_name, help="It holds no patient's row.")
        return
    with st.popover("Export with patient data", icon=":material/lock:"):
        st.write(
            "This kind of model is made of its training patients' rows. Anyone with the file can "
            "read their values and outcomes, so treat it as you would the cohort itself."
        )
        download(
            "Download, with patient data",
            lambda: model_bytes(model, with_patient_data=True),
            f"with-patient-data-{file_name}",
        )


def _open_study() -> str:
    study = session.workspace().finished_study("select")
    return study.id if study else ""
