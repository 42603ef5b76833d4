import streamlit as st

from fsdash.importance.one_patient import load_libraries
from fsdash.ui import model_choice, patient_risk, session
from fsdash.ui.clinical_scores import clinical_scores
from fsdash.ui.parts import next_step
from fsdash.ui.patient_entry import origin, patient_entry
from fsdash.ui.text import plain
from fsdash.ui.what_if import what_if

st.title("Patient")
listed, model = model_choice.model_picker()

form, answer = st.columns(2, gap="large")
with form:
    patient = patient_entry(model)
with answer:
    model_choice.show_cautions(model)
    if said := origin():
        st.info(plain(said), icon=":material/table:")
    values = patient_risk.risk_answer(model, patient)
    patient_risk.held_out_line(model)

# Only the open tab is worked out, which keeps a redraw quick.
why, changed, scores, cluster = st.tabs(
    ["Why", "What if", "PE scores", "Cluster"], key="patient tab", on_change="rerun"
)
if scores.open:
    with scores:
        clinical_scores(patient)
elif cluster.open:
    # Imported here so that the form does not wait for scikit-learn.
    from fsdash.studies.clusters.library import kept_schemes
    from fsdash.ui.patient_cluster import show_patient_cluster

    with cluster:
        if not kept_schemes(session.workspace()):
            st.info("Save a scheme on the Clusters page to see this patient's cluster here.")
            next_step("clusters", "Go to Clusters", primary=False)
        show_patient_cluster(patient)
elif values is None:
    (changed if changed.open else why).caption("This appears once the patient has a risk.")
elif changed.open:
    with changed:
        what_if(model, patient, values)
else:
    with why:
        patient_risk.why(model, listed.id, values)

st.divider()
with st.container(horizontal=True, vertical_alignment="center"):
    st.caption("fsdash is a research tool, not a medical device. It does not replace judgement.")
    model_choice.export_button(model, "Save the model")
load_libraries()
