"""The controls for a search, and for the cross-validation around it."""

from typing import Any

import streamlit as st

from fsdash.cohort.cohort import Cohort
from fsdash.learners import CLASSIFIERS
from fsdash.registry import Entry
from fsdash.selection.settings import PRESETS, RANGES, Preset, SearchSettings
from fsdash.settings import LARGEST_SEED
from fsdash.studies.select.settings import RANGES as STUDY_RANGES
from fsdash.studies.select.settings import SelectSettings
from fsdash.swarm import OPTIMIZERS


def select_form(cohort: Cohort, start: SelectSettings) -> SelectSettings:
    """Starts from `start`. Its widgets are made anew when that changes."""
    with st.container():
        search = start.search
        first, second, third = st.columns(3)
        with first:
            optimizer = pick("Optimizer", OPTIMIZERS, search.optimizer)
        with second:
            classifier = pick("Classifier", CLASSIFIERS, search.classifier)
        with third:
            preset = pick("Preset", PRESETS, search.preset)
    with st.expander("Lock variables, cap the panel, and other settings"):
        first, second = st.columns([2, 1])
        locked = first.multiselect(
            "Variables that every panel must hold",
            cohort.names,
            [name for name in search.locked if name in cohort.names],
            select_all=False,
        )
        with second:
            cap = whole("Largest panel", search.max_variables, RANGES["max_variables"], "Automatic")
        first, second, third = st.columns(3)
        with first:
            folds = whole("Folds", start.folds, STUDY_RANGES["folds"])
            population = whole("Swarm size", search.population, RANGES["population"])
        with second:
            repeats = whole("Repeats", start.repeats, STUDY_RANGES["repeats"])
            evaluations = whole(
                "Panels to try in each search",
                search.evaluations,
                RANGES["evaluations"],
                "Automatic",
            )
        with third:
            seed = whole("Seed", start.seed, (0, LARGEST_SEED))
    chosen = SearchSettings(
        preset, optimizer, classifier, population, evaluations, tuple(locked), cap
    )
    return SelectSettings(chosen, folds, repeats, seed)


def pick(label: str, options: dict[str, Entry] | dict[str, Preset], default: str) -> str:
    """A choice from a registry, with the chosen entry's line of description."""
    name = st.selectbox(
        label,
        list(options),
        list(options).index(default),
        format_func=lambda name: options[name].label,
        key=f"{label} from {default}",
        persist_state="session",
    )
    st.caption(options[name].summary)
    return name


def whole(label: str, default: int | None, limits: tuple[float, float], blank: str = "") -> Any:
    """A whole number; or None, where `blank` says what leaving it empty means."""
    key = f"{label} from {default}"
    if key not in st.session_state:
        st.session_state[key] = default
    return st.number_input(
        label,
        int(limits[0]),
        int(limits[1]),
        value=None if blank else "min",
        key=key,
        placeholder=blank,
        persist_state="session",
    )
