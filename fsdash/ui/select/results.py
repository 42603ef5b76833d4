"""The sections of the Results page."""

from dataclasses import replace

import numpy as np
import streamlit as st

from fsdash.charts.performance import auc_chart
from fsdash.charts.selection import convergence_chart, frequency_chart, size_chart
from fsdash.selection.settings import tuned_text
from fsdash.studies.select.result import SelectResult
from fsdash.studies.select.tables import baseline_table, fold_table, studies_table
from fsdash.studies.select.verdict import verdict
from fsdash.studies.study import Study
from fsdash.ui import performance
from fsdash.ui.navigation import page_file
from fsdash.ui.parts import next_step, show_chart, show_panel, show_verdict
from fsdash.ui.running import run_button, start_variant
from fsdash.ui.tables import show_table


def answer(result: SelectResult) -> None:
    show_verdict(verdict(result))
    show_panel(result.panel)


def after_search(result: SelectResult) -> None:
    answer(result)
    if tuned := result.final_search.tuned:
        st.caption(tuned_text(tuned))
    next_step("results", "See the results")
    left, right = st.columns(2)
    with left:
        st.markdown("**Convergence.** Lower is better. This score is the search's own.")
        show_chart(convergence_chart(result), "Convergence")
    with right:
        st.markdown("**Selection frequency**")
        show_chart(frequency_chart(result), "Selection frequency")


def overview(result: SelectResult) -> None:
    show_chart(auc_chart(result.aucs), "AUC beside baselines")
    performance.metric_tiles(
        vars(result.performance), performance.chance_notes(result.cohort.prevalence)
    )


def variables(study: Study, result: SelectResult) -> None:
    left, right = st.columns(2)
    with left:
        st.subheader("How often was each variable chosen?")
        st.caption(
            _stability_text(result.stability),
            help="Nogueira's stability: 1 if every fold chose the same panel, about 0 if they "
            "chose at random. Folds share most patients, which flatters it, as does locking.",
        )
        show_chart(frequency_chart(result), "Selection frequency")
    with right:
        st.subheader("How few variables will do?")
        st.caption("Picking the highest point of this curve makes its AUC slightly optimistic.")
        show_chart(size_chart(result), "AUC by panel size")
        _refit(study, result)


def _stability_text(stability: float | None) -> str:
    if stability is None:
        return "Stability is not defined, as every fold kept every variable."
    grade = (
        "mostly agree" if stability > 0.75 else "partly agree" if stability > 0.4 else "disagree"
    )
    return f"Stability {stability:.2f}: the folds {grade} on the panel."


def _refit(study: Study, result: SelectResult) -> None:
    sizes = list(result.auc_by_size)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        start = int(np.clip(len(result.panel), sizes[0], sizes[-1]))
        size = st.number_input("Panel size", sizes[0], sizes[-1], start, width=160)
        if run_button("Refit at this size", "select", primary=False):
            search = replace(result.settings.search, panel_size=size)
            start_variant(study, replace(result.settings, search=search))
            st.switch_page(page_file("search"))


@st.fragment
def at_threshold(study: Study, result: SelectResult) -> None:
    threshold = performance.threshold_slider(result.model.threshold, study.id)
    performance.threshold_results(result.at_threshold(threshold), result.cohort.prevalence)
    with st.expander("Each fold"):
        show_table(fold_table(result, threshold), "Results of each fold")


def baselines_and_optimism(result: SelectResult) -> None:
    st.caption(
        "All models were trained and tested on the same folds. Brackets hold 95% intervals; "
        "a difference whose interval includes 0 may be chance."
    )
    show_table(baseline_table(result), "Baselines")
    st.subheader("How much did the search flatter itself?")
    held_out = result.performance.auc.value
    text = (
        f"On the patients it searched, the search scored an AUC of **{result.search_auc:.2f}**. "
        f"On unseen patients it scored **{held_out:.2f}**."
    )
    if not result.settings.search.method.guided:
        own = np.mean([fold.search.own_accuracy for fold in result.folds])
        unseen = np.mean([fold.accuracy_at_own_cut for fold in result.folds])
        text += f" Its accuracy, the papers' measure, went from **{own:.1%}** to **{unseen:.1%}**."
    st.markdown(f"{text} Only the figure for unseen patients is performance.")


def side_by_side(results: dict[int, SelectResult]) -> None:
    aucs = {f"Study {number}": each.performance.auc for number, each in results.items()}
    show_chart(auc_chart(aucs), "AUC of each study")
    for number, each in results.items():
        show_panel(each.panel, f"Study {number}")
    show_table(studies_table(results), "Studies side by side")
    st.caption(
        "A paired difference is given for studies of the same patients, event and folds. "
        "The best of several studies owes part of its lead to luck."
    )
