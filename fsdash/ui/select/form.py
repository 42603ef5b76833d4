"""The controls for a search, and for the cross-validation around it."""

from dataclasses import replace

import streamlit as st

from fsdash.cohort.cohort import Cohort
from fsdash.learners import CLASSIFIERS, TUNABLE
from fsdash.selection.settings import PAPER_PAIRS, PRESETS, RANGES, SearchSettings
from fsdash.settings import LARGEST_SEED
from fsdash.studies.select.settings import RANGES as STUDY_RANGES
from fsdash.studies.select.settings import SelectSettings
from fsdash.swarm import OPTIMIZERS
from fsdash.ui.widgets import kept, pick, whole, widget_key

TUNING = {"Only with STSSA": None, "Yes": True, "No": False}
TUNING_LABEL = "Tune C and gamma in the search"


def select_form(cohort: Cohort, start: SelectSettings, key: str = "") -> SelectSettings:
    search = start.search
    _pair_buttons(search, key)
    first, second, third = st.columns(3)
    with first:
        optimizer = pick("Optimizer", OPTIMIZERS, search.optimizer, key)
    with second:
        classifier = pick("Classifier", CLASSIFIERS, search.classifier, key)
    with third:
        preset = pick("Preset", PRESETS, search.preset, key)
    search = replace(search, preset=preset, optimizer=optimizer, classifier=classifier)
    return search_details(cohort, replace(start, search=search), key)


def search_details(cohort: Cohort, start: SelectSettings, key: str = "") -> SelectSettings:
    """All but the optimizer, the classifier and the preset, which stay as in `start`."""
    search = start.search
    with st.expander("Lock variables, cap the panel, and other settings"):
        first, second = st.columns([2, 1])
        locked = first.multiselect(
            "Variables that every panel must hold",
            cohort.names,
            [name for name in search.locked if name in cohort.names],
            select_all=False,
            **kept(key, "locked", search.locked),
        )
        with second:
            limits = RANGES["max_variables"]
            cap = whole("Largest panel", search.max_variables, limits, "Automatic", key)
        first, second, third = st.columns(3)
        with first:
            folds = whole("Folds", start.folds, STUDY_RANGES["folds"], key=key)
        with second:
            repeats = whole("Repeats", start.repeats, STUDY_RANGES["repeats"], key=key)
        with third:
            seed = whole("Seed", start.seed, (0, LARGEST_SEED), key=key)
        first, second, third = st.columns(3, vertical_alignment="bottom")
        with first:
            population = whole("Swarm size", search.population, RANGES["population"], key=key)
        with second:
            label = "Panels to try in each search"
            evaluations = whole(label, search.evaluations, RANGES["evaluations"], "Automatic", key)
        with third:
            tune = _tuning(search.tune, key)
    chosen = replace(
        search,
        population=population,
        evaluations=evaluations,
        locked=tuple(locked),
        max_variables=cap,
        panel_size=None,
        tune=tune,
    )
    return SelectSettings(chosen, folds, repeats, seed)


def _tuning(default: bool | None, key: str) -> bool | None:
    tunable = ", ".join(CLASSIFIERS[name].label for name in TUNABLE)
    answer = st.selectbox(
        TUNING_LABEL,
        list(TUNING),
        list(TUNING.values()).index(default),
        help="C sets how closely the classifier fits, and gamma how sharply it bends. The swarm "
        f"can search them along with the variables, for: {tunable}.",
        **kept(key, TUNING_LABEL, _tuning_word(default)),
    )
    return TUNING[answer]


def _tuning_word(tune: bool | None) -> str:
    return next(word for word, value in TUNING.items() if value is tune)


def _pair_buttons(start: SearchSettings, key: str) -> None:
    def use(pair: SearchSettings) -> None:
        for name in ("optimizer", "classifier", "preset"):
            widget = widget_key(key, name.title(), getattr(start, name))
            st.session_state[widget] = getattr(pair, name)
        tuning = widget_key(key, TUNING_LABEL, _tuning_word(start.tune))
        st.session_state[tuning] = _tuning_word(pair.tune)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Recommended", key=f"{key} recommended", on_click=use, args=(SearchSettings(),))
        st.markdown("or as published:", width="content")
        for name, pair in PAPER_PAIRS.items():
            st.button(name, key=f"{key} {name}", on_click=use, args=(pair,))
