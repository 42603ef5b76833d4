"""The controls for a search, and for the cross-validation around it.

Each form has its own `key`. Its widgets are made anew when the key or their starting value changes.
"""

import math
import os
from dataclasses import replace
from typing import Any

import streamlit as st

from fsdash.cohort.cohort import Cohort
from fsdash.learners import CLASSIFIERS, TUNABLE
from fsdash.registry import Entry
from fsdash.selection.settings import PAPER_PAIRS, PRESETS, RANGES, Preset, SearchSettings
from fsdash.settings import LARGEST_SEED
from fsdash.studies.select.settings import RANGES as STUDY_RANGES
from fsdash.studies.select.settings import SelectSettings
from fsdash.swarm import OPTIMIZERS
from fsdash.ui.running import duration
from fsdash.ui.server import LIMITS

START_SECONDS = 3
LONG_SECONDS = 600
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
            key=_widget(key, f"locked in {cohort.card.digest}", search.locked),
            persist_state="session",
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


def pick(
    label: str, options: dict[str, Entry] | dict[str, Preset], default: str, key: str = ""
) -> str:
    """A choice from a registry, with the chosen entry's line of description."""
    name = st.selectbox(
        label,
        list(options),
        format_func=lambda name: options[name].label,
        key=_seeded(key, label, default),
        help="\n".join(f"- **{each.label}.** {each.summary}" for each in options.values()),
        persist_state="session",
    )
    st.caption(options[name].summary)
    return name


def whole(
    label: str, default: int | None, limits: tuple[float, float], blank: str = "", key: str = ""
) -> Any:
    """A whole number; or None, where `blank` says what leaving it empty means."""
    return st.number_input(
        label,
        int(limits[0]),
        int(limits[1]),
        value=None if blank else "min",
        key=_seeded(key, label, default),
        placeholder=blank,
        persist_state="session",
    )


def _tuning(default: bool | None, key: str) -> bool | None:
    tunable = ", ".join(CLASSIFIERS[name].label for name in TUNABLE)
    answer = st.selectbox(
        TUNING_LABEL,
        list(TUNING),
        key=_seeded(key, TUNING_LABEL, _tuning_word(default)),
        help="C sets how closely the classifier fits, and gamma how sharply it bends. The swarm "
        f"can search them along with the variables, for: {tunable}.",
        persist_state="session",
    )
    return TUNING[answer]


def _tuning_word(tune: bool | None) -> str:
    return next(word for word, value in TUNING.items() if value is tune)


def _pair_buttons(start: SearchSettings, key: str) -> None:
    def use(pair: SearchSettings) -> None:
        for name in ("optimizer", "classifier", "preset"):
            st.session_state[_widget(key, name.title(), getattr(start, name))] = getattr(pair, name)
        tuning = _widget(key, TUNING_LABEL, _tuning_word(start.tune))
        st.session_state[tuning] = _tuning_word(pair.tune)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Recommended", key=f"{key} recommended", on_click=use, args=(SearchSettings(),))
        st.markdown("or as published:", width="content")
        for name, pair in PAPER_PAIRS.items():
            st.button(name, key=f"{key} {name}", on_click=use, args=(pair,))


def _widget(key: str, label: str, default: object) -> str:
    return f"{key} {label} from {default}"


def _seeded(key: str, label: str, default: object) -> str:
    widget = _widget(key, label, default)
    st.session_state.setdefault(widget, default)
    return widget


def show_duration(seconds: float, tasks: int, lead: str = "") -> None:
    """`seconds` is for one core, and the work comes in this many `tasks`."""
    cores = min(LIMITS.cores if LIMITS else os.cpu_count() or 1, tasks)
    wall = START_SECONDS + seconds / tasks * math.ceil(tasks / cores)
    rough = float(f"{wall:.1g}") if wall < 90 else wall
    text = f"{lead} This should take about **{duration(rough)}**.".strip()
    if wall < LONG_SECONDS:
        st.caption(text)
    else:
        advice = "Fewer folds, or KELM with the recommended preset, would be quicker."
        st.warning(f"{text} It goes on if you leave the page. {advice}", icon=":material/schedule:")
