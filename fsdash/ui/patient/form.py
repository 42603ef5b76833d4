"""A form for one patient's values. It starts empty, and an empty field means unknown."""

import hashlib
from collections.abc import Mapping, Sequence

import streamlit as st

from fsdash.risk.inputs import ModelInput
from fsdash.ui.text import plain

# Levels whose names together are no longer than this fit on one row of buttons.
LONGEST_BUTTON_ROW = 20


def patient_form(
    inputs: Sequence[ModelInput], key: str, columns: int = 2, label: str = "{}"
) -> dict[str, str | None]:
    """The values as written, for `check_patient`. Each `key` has values of its own."""
    patient: dict[str, str | None] = {}
    for start in range(0, len(inputs), columns):
        places = st.columns(columns, vertical_alignment="bottom")
        for known, place in zip(inputs[start : start + columns], places, strict=False):
            with place:
                title = plain(label.format(known.name))
                patient[known.name] = _field(known, title, _field_key(known, key)) or None
    return patient


def fill_form(inputs: Sequence[ModelInput], key: str, patient: Mapping[str, str | None]) -> None:
    """Call it before the form is drawn, or in a callback. An input not in `patient` is emptied."""
    for known in inputs:
        empty = "" if known.variable.is_number else None
        st.session_state[_field_key(known, key)] = patient.get(known.name) or empty


def new_patient() -> None:
    """Empties every form, on every page."""
    st.session_state["patient number"] = patient_number() + 1


def patient_number() -> int:
    """Put it in the key of anything that must not outlive the patient."""
    return st.session_state.get("patient number", 0)


def _field_key(known: ModelInput, key: str) -> str:
    variable = hashlib.sha256(repr(known.variable).encode()).hexdigest()[:16]
    return f"field {key} {patient_number()} {variable}"


def _field(known: ModelInput, label: str, key: str) -> str | None:
    if known.variable.is_number:
        # Text, because a browser's number field drops a decimal comma: 1,5 would become 15.
        return st.text_input(
            label,
            key=key,
            placeholder=f"usually {known.usual_text}",
            help=f"Usually {known.usual_text}. Leave it empty if it is unknown.",
            autocomplete="off",
            persist_state="session",
        ).strip()
    # A level from a file that the model does not know stays in view, so that it can be refused.
    filled = st.session_state.get(key)
    levels = list(dict.fromkeys([*known.known_levels, *([filled] if filled else [])]))
    if len(levels) <= 3 and len("".join(levels)) <= LONGEST_BUTTON_ROW:
        return st.segmented_control(
            label, levels, format_func=plain, key=key, width="stretch", persist_state="session"
        )
    return st.selectbox(label, levels, None, key=key, placeholder="", persist_state="session")
