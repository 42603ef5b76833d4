"""One patient's risk on the Patient page: the answer, its doubts, and its reasons."""

import numpy as np
import streamlit as st

from fsdash.arrays import Floats
from fsdash.charts.patient import of_100, people_chart, waterfall_chart
from fsdash.importance.one_patient import Leeway, Span, explain, leeway, reference_patients
from fsdash.risk.model import RiskModel
from fsdash.risk.scoring import ScoredPatients, score_patient
from fsdash.risk.values import MISSING_NOTE, Patient
from fsdash.ui import session
from fsdash.ui.parts import show_chart
from fsdash.ui.patient.entry import FORM
from fsdash.ui.patient.form import fill_form
from fsdash.ui.text import plain
from fsdash.validation.wording import METRICS, percent

MOST_MISSING_LISTED = 6


def risk_answer(model: RiskModel, patient: Patient) -> Floats | None:
    """Returns the patient's coded values, if they give a risk."""
    if not any(patient.values()):
        st.info("Enter the patient's values to see their risk. An empty field means unknown.")
        return None
    scored = score_patient(model, patient)
    if scored.problems:
        _refusal(model, scored)
        return None
    risk, values, cohort = float(scored.risks[0]), scored.values[0], model.card.cohort
    room = leeway(model, values) if np.isnan(values).any() else None
    sides = {each >= model.threshold for each in (risk, *(room.together if room else ()))}
    with st.container(border=True):
        with st.container(horizontal=True):
            st.metric(f"Risk of {plain(cohort.event)}", f"**{percent(risk)}**")
            st.metric(
                "Prevalence",
                percent(cohort.prevalence),
                help="The share of the model's training patients who had the event.",
            )
            st.metric(
                "Threshold",
                "Unsure" if len(sides) > 1 else "Above" if sides.pop() else "Below",
                help=f"The model flags a risk of {model.threshold:.1%} or more: the prevalence, "
                "which balances sensitivity and specificity. It is not a treatment threshold. "
                "Unsure means that the unknown values could put the risk on either side.",
                delta=percent(model.threshold),
                delta_color="off",
                delta_arrow="off",
            )
        _doubts(scored, room)
        count = f"about {of_100(risk)}" if of_100(risk) else "fewer than 1"
        st.markdown(f"Of 100 such patients, **{count}** would have {plain(cohort.event)}.")
        show_chart(people_chart(risk), "Of 100 such patients")
        _uncertainty(model, risk)
    return values


def held_out_line(model: RiskModel) -> None:
    found = model.card.held_out
    st.caption(
        f"In unseen patients: AUC {found.auc.text()}, calibration slope "
        f"{found.calibration_slope.text()}.",
        help=f"AUC: {METRICS['auc'].help}\n\nSlope: {METRICS['calibration_slope'].help}",
    )


def why(model: RiskModel, model_id: str, values: Floats) -> None:
    reference = session.remember("reference patients", model_id, lambda: reference_patients(model))
    explanation = explain(model, values, reference)
    shares = explanation.values[0]
    effects = [
        f"**{plain(model.names[index])}** {verb} it most ({100 * shares[index]:+.1f} points)"
        for index, verb, sign in ((shares.argmax(), "raises", 1), (shares.argmin(), "lowers", -1))
        if sign * shares[index] >= 0.0005 and not np.isnan(values[index])
    ]
    st.markdown(
        f"The average patient's risk is {percent(explanation.base)}. "
        + (f"Here, {' and '.join(effects)}." if effects else ""),
        help="The bars are SHAP values: each variable's part of the gap between the two risks, in "
        "percentage points. The average is over made-up patients who follow the training "
        "cohort's summaries. An unknown variable counts as a typical value.",
    )
    show_chart(waterfall_chart(model, values, explanation), "What makes up this risk")


def _refusal(model: RiskModel, scored: ScoredPatients) -> None:
    st.error(
        f"**No risk can be given.**\n\n{_bullets(scored.problems[0])}", icon=":material/error:"
    )
    faulty = [known for known, bad in zip(model.inputs, scored.faults[0], strict=True) if bad]
    if faulty:
        st.button("Mark as unknown", on_click=fill_form, args=(faulty, FORM, {}))


def _doubts(scored: ScoredPatients, room: Leeway | None) -> None:
    if unusual := [note for note in scored.notes.get(0, ()) if not note.endswith(MISSING_NOTE)]:
        st.warning(plain(f"{'. '.join(unusual)}."))
    if room is None:
        return
    spans = sorted(room.by_variable.items(), key=lambda each: each[1][0] - each[1][1])
    lines = [f"{name}: {_span(span)}" for name, span in spans[:MOST_MISSING_LISTED]]
    if rest := [name for name, _ in spans[MOST_MISSING_LISTED:]]:
        lines.append(f"Also unknown: {', '.join(rest)}")
    one = len(spans) == 1
    what = f"{plain(spans[0][0])} is" if one else f"{len(spans)} values are"
    st.warning(
        f"**{what} unknown**, and taken as typical. With usual values the risk could be "
        f"**{_span(room.together)}**." + ("" if one else f" One at a time:\n\n{_bullets(lines)}")
    )


def _uncertainty(model: RiskModel, risk: float) -> None:
    rate, (low, high) = model.reliability.at(risk), model.reliability.covered
    rare = (
        ""
        if low <= risk <= high
        else " Few unseen patients had so extreme a risk, so this is extrapolated."
    )
    st.markdown(
        f"Uncertainty: among patients given this risk, the true rate is "
        f"**{_span((rate.low, rate.high))}** (95% interval).{rare}",
        help="From the calibration of the cross-validated risks. It covers the cohort's size and "
        "any overfitting. It is about a group: it does not cover unknown values, what else is "
        "true of this patient, or a different hospital.",
    )


def _span(span: Span) -> str:
    return " to ".join(dict.fromkeys(map(percent, span)))


def _bullets(lines: list[str]) -> str:
    return "\n".join(f"- {plain(line)}" for line in lines)
