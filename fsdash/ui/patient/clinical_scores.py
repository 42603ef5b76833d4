"""The established PE scores, beside the model."""

import streamlit as st

from fsdash.cohort.table import name_key
from fsdash.risk.clinical_scores import ITEMS, SCORES, ClinicalScore
from fsdash.risk.values import Patient, check_patient
from fsdash.ui.parts import problems_shown
from fsdash.ui.patient.form import patient_form
from fsdash.ui.text import plain

GROUPS = {"Suspected PE": ("wells", "geneva"), "Confirmed PE": ("pesi", "spesi")}


@st.fragment
def clinical_scores(patient: Patient) -> None:
    tiles = st.columns(len(SCORES), border=True)
    given = _from_the_form(patient)
    if given:
        taken = ", ".join(f"{name} {value}" for name, value in given.items())
        st.caption(plain(f"Taken from the form above: {taken}."))
    for (title, keys), place in zip(GROUPS.items(), st.columns(2, gap="large"), strict=True):
        items = dict.fromkeys(item for key in keys for item in SCORES[key].items.split())
        with place:
            st.markdown(f"**{title}:** {' and '.join(SCORES[key].name for key in keys)}")
            asked = [ITEMS[item] for item in items if ITEMS[item].name not in given]
            given |= patient_form(asked, "clinical scores")
    for score, tile in zip(SCORES.values(), tiles, strict=True):
        with tile:
            _tile(score, given)


def _from_the_form(patient: Patient) -> dict[str, str | float | None]:
    """Only a variable with an item's very name, unit included, and a value that suits it."""
    written = {name_key(name): value for name, value in patient.items()}
    found = ((item, written.get(name_key(item.name))) for item in ITEMS.values())
    return {
        item.name: value
        for item, value in found
        if value and not check_patient([item], {item.name: value}).problems
    }


def _tile(score: ClinicalScore, given: Patient) -> None:
    with problems_shown():
        tally = score.tally(given)
        points = " to ".join(dict.fromkeys(f"{end:g}" for end in (tally.least, tally.most)))
        blank = len(tally.missing) == len(score.items.split())
        unknown = f"Unknown: {'; '.join(tally.missing)}." if tally.missing else ""
        st.metric(score.name, None if blank else points, help=f"{score.population} {unknown}")
        if len(tally.classes) == 1:
            st.markdown(f"**{tally.classes[0]}**")
        else:
            st.markdown(f"No class yet: {len(tally.missing)} unknown")
    st.caption(score.population)
