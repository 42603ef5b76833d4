"""The risk before and after some of a patient's values are changed."""

import streamlit as st

from fsdash.arrays import Floats
from fsdash.charts.patient import risk_curve_chart
from fsdash.risk.model import RiskModel
from fsdash.risk.scoring import score_patient
from fsdash.risk.values import MISSING_NOTE, Patient
from fsdash.ui.parts import show_chart
from fsdash.ui.patient.form import patient_form, patient_number
from fsdash.ui.text import plain
from fsdash.validation.wording import WHOLE_PERCENT_FROM, percent


@st.fragment
def what_if(model: RiskModel, patient: Patient, values: Floats) -> None:
    st.caption(
        "This compares patients who have different values. It is association, not the effect of "
        "treatment: changing a value need not change this patient's risk."
    )
    left, right = st.columns(2, gap="large")
    first = next((each.name for each in model.inputs if each.variable.is_number), model.names[0])
    with left:
        names = st.multiselect(
            "Values to change",
            model.names,
            first,
            key=f"what-if variables {patient_number()}",
            persist_state="session",
        )
        inputs = [model.inputs[model.names.index(name)] for name in names]
        written = patient_form(inputs, "what if", label="New {}")
        changed = _before_and_after(model, patient, values, {n: v for n, v in written.items() if v})
    with right:
        start = model.names.index(names[-1] if names else first)
        along = model.names.index(st.selectbox("Risk along", model.names, start))
        patients = {"Now": values} | ({} if changed is None else {"After the change": changed})
        show_chart(risk_curve_chart(model, along, patients), "Risk along one variable")


def _before_and_after(
    model: RiskModel, patient: Patient, values: Floats, changes: Patient
) -> Floats | None:
    if not changes:
        st.info("Enter a new value to see the risk before and after.")
        return None
    scored = score_patient(model, {**patient, **changes})
    if scored.problems:
        st.error(plain(f"No risk can be given. {'; '.join(scored.problems[0])}."))
        return None
    before, after = float(model.function.risk(values[None])[0]), float(scored.risks[0])
    with st.container(horizontal=True):
        st.metric("Before", percent(before), border=True, height="stretch")
        digits = int(min(before, after) < WHOLE_PERCENT_FROM)
        gap = f"{round(100 * after, digits) - round(100 * before, digits):+.{digits}f} points"
        st.metric("After", percent(after), gap, "inverse", border=True)
    for known, old, new in zip(model.inputs, values, scored.values[0], strict=True):
        if known.name in changes:
            st.caption(plain(f"{known.name}: {' → '.join(map(known.variable.show, (old, new)))}"))
    for note in scored.notes.get(0, ()):
        if not note.endswith(MISSING_NOTE):
            st.warning(plain(f"{note}."))
    return scored.values[0]
