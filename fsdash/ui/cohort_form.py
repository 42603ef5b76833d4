"""The controls that open a file and make a cohort of it."""

import streamlit as st

from fsdash.cohort.audit import left_out_by_default, repeated_patient_id
from fsdash.cohort.cohort import CohortChoices
from fsdash.cohort.outcome import plain_positive
from fsdash.cohort.reading import parse_table
from fsdash.cohort.samples import SAMPLES, Sample
from fsdash.cohort.table import Table
from fsdash.ui.parts import problems_shown
from fsdash.ui.session import workspace


def file_picker() -> None:
    """A file that cannot be read leaves the open cohort as it was."""
    uploads = st.session_state.setdefault("uploads", 0)
    upload = st.file_uploader("Upload a CSV with one patient a row", key=f"upload {uploads}")
    if upload is not None:
        with problems_shown():
            parse_table(upload.getvalue(), upload.name)
            workspace().add_cohort(upload.getvalue(), upload.name)
            st.session_state.uploads += 1
            st.rerun()
    st.markdown("Or open a sample:")
    with st.container(horizontal=True):
        for sample in SAMPLES.values():
            with st.container(width=190, gap="xsmall"):
                st.button(sample.label, on_click=_open_sample, args=(sample,), width="stretch")
                st.caption(sample.summary)


def _open_sample(sample: Sample) -> None:
    workspace().add_cohort(sample.data(), sample.file, sample.choices)


def choices_form(table: Table, saved: CohortChoices | None) -> CohortChoices | None:
    """None until an outcome is chosen. The widgets start from `saved`."""
    names, file = list(table.columns), table.digest
    saved = saved or CohortChoices("")

    def column_box(label: str, options: list[str], chosen: str | None, hint: str) -> str | None:
        key = _seeded(f"{label} {file}", chosen if chosen in options else None)
        return st.selectbox(label, options, index=None, key=key, help=hint, placeholder="None")

    left, right = st.columns(2)
    with left:
        outcome = column_box("Outcome", names, saved.outcome, "The column to predict.")
    if outcome is None:
        return None
    column = table.column(outcome)
    start = saved.positive if outcome == saved.outcome else plain_positive(column)
    positive = right.multiselect(
        "Positive value",
        column.categories()[0],
        key=_seeded(f"positive {outcome} {file}", list(start)),
        help="The value, or values, that mean the event happened.",
        select_all=False,
    )
    automatic = left_out_by_default(table)
    start = tuple(n for n in names if n in {*automatic, *saved.exclude} - {*saved.include})
    left_out = st.multiselect(
        "Columns to leave out",
        names,
        key=_seeded(f"left out {file}", list(start)),
        help="Leave out anything that is not yet known when you would make the prediction.",
        select_all=False,
    )
    others = [name for name in names if name != outcome]
    left, right = st.columns(2)
    with left:
        patient_id = column_box(
            "Patient ID, if a patient can have several rows",
            others,
            saved.patient_id or repeated_patient_id(table),
            "A patient's rows are then never split between training and testing.",
        )
    with right:
        score = column_box(
            "Existing score to compare with",
            [name for name in others if table.columns[name].variable.kind in ("number", "binary")],
            saved.existing_score,
            "Such as the Wells score. It is shown beside the panel, and is not used in it.",
        )
    return CohortChoices(
        outcome,
        tuple(positive),
        exclude=tuple(name for name in left_out if name not in automatic),
        include=tuple(name for name in automatic if name not in left_out),
        patient_id=patient_id,
        existing_score=score,
        families=saved.families,
    )


def _seeded(key: str, value: object) -> str:
    """Gives a widget its first value, without making it a new widget when the saved one changes."""
    st.session_state.setdefault(key, value)
    return key
