from functools import partial

import streamlit as st

from fsdash.ui.clusters.placing import show_patient_cluster
from fsdash.ui.models import choice
from fsdash.ui.parts import open_tab
from fsdash.ui.patient import risk
from fsdash.ui.patient.clinical_scores import clinical_scores
from fsdash.ui.patient.entry import origin, patient_entry
from fsdash.ui.patient.what_if import what_if
from fsdash.ui.text import plain

st.title("Patient")
listed, model = choice.model_picker()

form, answer = st.columns(2, gap="large")
with form:
    patient = patient_entry(model)
with answer:
    choice.show_cautions(model)
    if said := origin():
        st.info(plain(said), icon=":material/table:")
    values = risk.risk_answer(model, patient)
    risk.held_out_line(model)

no_risk = partial(st.caption, "This appears once the patient has a risk.")
open_tab(
    {
        "Why": no_risk if values is None else partial(risk.why, model, listed.id, values),
        "What if": no_risk if values is None else partial(what_if, model, patient, values),
        "PE scores": partial(clinical_scores, patient),
        "Cluster": partial(show_patient_cluster, patient),
    },
    "patient tab",
)

st.divider()
with st.container(horizontal=True, vertical_alignment="center"):
    st.caption("fsdash is a research tool, not a medical device. It does not replace judgement.")
    choice.export_button(model, "Save the model")
