"""The controls for a comparison."""

from dataclasses import replace

import streamlit as st

from fsdash.cohort.cohort import Cohort
from fsdash.learners import CLASSIFIERS
from fsdash.registry import Entry
from fsdash.selection.duration import expected_seconds
from fsdash.selection.settings import PRESETS
from fsdash.studies.compare.settings import CompareSettings
from fsdash.swarm import OPTIMIZERS
from fsdash.ui.select.form import search_details
from fsdash.ui.waiting import show_duration
from fsdash.ui.widgets import choices_help, kept, pick


def compare_form(cohort: Cohort, start: CompareSettings) -> CompareSettings:
    """Starts from `start`. An empty grid raises InputError."""
    optimizers = _several("Optimizers", OPTIMIZERS, start.optimizers)
    classifiers = _several("Classifiers", CLASSIFIERS, start.classifiers)
    preset = pick("Preset", PRESETS, start.search.preset, key="compare")
    shared = search_details(cohort, start.shared, key="compare")
    settings = CompareSettings(
        optimizers,
        classifiers,
        replace(shared.search, preset=preset),
        shared.folds,
        shared.repeats,
        shared.seed,
    )
    fits = settings.folds * settings.repeats
    plan = (
        "Every optimizer with every classifier, and each classifier on all variables: "
        f"{len(settings.pairs)} methods on the same {fits} folds. Each search tries "
        f"{settings.budget:,} panels."
    )
    seconds = sum(
        expected_seconds(settings.select(pair).search, cohort, fits, searched=pair.selects)
        for pair in settings.pairs
    )
    show_duration(seconds, fits * len(settings.pairs), plan)
    return settings


def _several(label: str, registry: dict[str, Entry], start: tuple[str, ...]) -> tuple[str, ...]:
    chosen = st.multiselect(
        label,
        list(registry),
        list(dict.fromkeys(start)),
        format_func=lambda name: registry[name].label,
        help=choices_help(registry),
        **kept("compare", label, start),
    )
    return tuple(chosen)
