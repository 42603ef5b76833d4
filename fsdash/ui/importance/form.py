"""The controls of the Importance page."""

import streamlit as st

from fsdash.learners import CLASSIFIERS
from fsdash.selection.settings import PRESETS, SearchSettings
from fsdash.settings import LARGEST_SEED
from fsdash.studies.importance.settings import RANGES, TESTS, VIEWS, ImportanceSettings
from fsdash.studies.study import Study
from fsdash.ui import running, session
from fsdash.ui.widgets import kept, pick, whole

RATES = (0.01, 0.05, 0.1, 0.2)


def selection_study() -> Study | None:
    """The latest finished search of the open cohort."""
    study = session.workspace().finished_study("select")
    return study if study and running.is_of_open_cohort(study) else None


def importance_form(start: ImportanceSettings) -> ImportanceSettings:
    first, second = st.columns([3, 2])
    classifiers = first.multiselect(
        "Classifiers",
        list(CLASSIFIERS),
        start.classifiers,
        format_func=lambda name: CLASSIFIERS[name].label,
        help="Choose several to see them side by side. The stable DNN is best at finding "
        "variables that act only together, and takes the longest.",
        select_all=False,
        **kept("importance", "classifiers", start.classifiers),
    )
    study = selection_study()
    on_panel = second.radio(
        "Variables to test",
        (False, True),
        int(start.on_panel and study is not None),
        format_func=lambda panel: "The search's panel" if panel else "All variables",
        disabled=study is None,
        horizontal=True,
        help="A panel is there once a search has run on the Select page. That search is "
        "repeated in each fold, so the p-values are not flattered by it.",
        **kept("importance", "panel", (start.on_panel, study is not None)),
    )
    panel_of = study.settings if study and on_panel else None
    with st.expander("The test, and other settings"):
        first, second, third = st.columns(3)
        with first:
            test = pick("Test", TESTS, start.test or "conditional")
            folds = whole("Folds for the test", start.folds, RANGES["folds"])
        with second:
            rate = st.select_slider(
                "False-discovery rate",
                sorted({*RATES, start.false_discovery_rate}),
                start.false_discovery_rate,
                format_func=lambda rate: f"{100 * rate:g}%",
                help="The share of findings that may be false, on average.",
                **kept("importance", "rate", start.false_discovery_rate),
            )
            grouped = st.checkbox(
                "Test near-duplicates together",
                start.group_above < 1,
                help="Two variables that say the same thing hide each other if tested apart.",
                **kept("importance", "grouped", start.group_above),
            )
        with third:
            if panel_of:
                search, seed = panel_of.search, panel_of.seed
                st.caption("The preset and the seed are those of the search.")
            else:
                search = SearchSettings(pick("Preset of the models", PRESETS, start.search.preset))
                seed = whole("Seed of the test", start.seed, (0, LARGEST_SEED))
        views = st.pills(
            "Beside the test",
            list(VIEWS),
            selection_mode="multi",
            default=[name for name in start.methods if name in VIEWS],
            format_func=lambda name: VIEWS[name].label,
            **kept("importance", "views", start.methods),
        )
    return ImportanceSettings(
        methods=(test, *(name for name in VIEWS if name in views)),
        classifiers=tuple(classifiers),
        on_panel=panel_of is not None,
        search=search,
        folds=folds,
        false_discovery_rate=rate,
        group_above=ImportanceSettings.group_above if grouped else 1,
        seed=seed,
    )
