"""The sections of the Compare page."""

from functools import partial

import streamlit as st

from fsdash.charts import compare as charts
from fsdash.charts.ranks import critical_difference_chart
from fsdash.studies.compare import tables
from fsdash.studies.compare.checkpoints import kept_cells
from fsdash.studies.compare.result import CompareResult
from fsdash.studies.compare.verdict import rank_text, verdict
from fsdash.studies.study import Study
from fsdash.ui.navigation import page_file
from fsdash.ui.parts import open_tab, provenance, show_chart, show_verdict
from fsdash.ui.select.plan import CARRIED
from fsdash.ui.server.lifetime import JOBS
from fsdash.ui.session import remember, workspace
from fsdash.ui.tables import show_table


def stopped_grid(study: Study) -> bool:
    """The way to resume a stopped grid, and its finished cells. True if it has any."""
    settings, card = study.settings, study.request.cohort
    cells = kept_cells(study.parts)
    if not cells:
        return False
    key = (study.id, sum(len(cell.folds) for cell in cells))
    result = remember("stopped grid", key, lambda: CompareResult.of(settings, card, cells))
    provenance(card, settings)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Resume", type="primary", icon=":material/resume:"):
            workspace().open_study(study)
            JOBS.start(workspace(), study)
            st.rerun()
        st.markdown(f"**{len(result.cells)} of {len(settings.pairs)} methods are finished.**")
    if result.cells:
        comparison(result)
    return bool(result.cells)


def comparison(result: CompareResult) -> None:
    show_verdict(verdict(result))
    show_chart(charts.leaderboard_chart(result), "AUC of each method")
    st.caption(
        "These intervals come from how much the folds differ, so they are wide with few folds. "
        "The Results page resamples patients instead, and gives the same AUC another interval."
    )
    _carry(result)
    sections = {
        "Ranks and tests": _ranks,
        "Each metric": _measures,
        "Panel size, stability and time": _panels,
        "Convergence": _convergence,
    }
    open_tab({title: partial(show, result) for title, show in sections.items()}, "compare tab")


def _panels(result: CompareResult) -> None:
    for name in ("size", "seconds"):
        st.markdown(f"**{tables.MEASURES[name].label}.** {tables.MEASURES[name].help}")
        show_chart(charts.box_chart(result, name), f"{tables.MEASURES[name].label} by method")
    st.markdown(f"**{tables.STABILITY.label}.** {tables.STABILITY.help}")
    show_chart(charts.stability_chart(result), "Stability by method")


def _carry(result: CompareResult) -> None:
    pairs = [cell.pair for cell in result.cells if cell.pair.selects]
    if not pairs:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pair = st.selectbox("Go on with", pairs, width=380)
        if st.button("Use in Select", icon=":material/arrow_forward:", icon_position="right"):
            st.session_state[CARRIED] = result.settings.select(pair)
            st.switch_page(page_file("search"))


def _ranks(result: CompareResult) -> None:
    if len(result.cells) > 1:
        st.markdown(
            rank_text(result),
            help="In each fold the methods are ranked by AUC. Two mean ranks closer than the "
            "critical difference (Nemenyi) cannot be told apart; the shaded band is that wide.",
        )
        show_chart(critical_difference_chart(result.ranks), "Critical-difference diagram")
    show_table(tables.method_table(result), "Methods", tables.COLUMN_HELP)


@st.fragment
def _convergence(result: CompareResult) -> None:
    names = {"All classifiers": None} | {
        c.pair.classifier_label: c.pair.classifier for c in result.cells
    }
    shown = st.selectbox("Show", list(names), width=260)
    st.caption(
        "The search's own score, averaged over the folds. Lower is better, but it is not "
        "performance: a search can lower it by fitting noise."
    )
    show_chart(charts.convergence_chart(result, names[shown]), "Convergence of each pair")


@st.fragment
def _measures(result: CompareResult) -> None:
    names = [name for name in tables.MEASURES if name in result.leader.folds[0].metrics]
    name = st.selectbox("Metric", names, format_func=lambda n: tables.MEASURES[n].label, width=260)
    ranks_only = name in ("auc", "pr_auc", "brier")
    flagging = "" if ranks_only else " A patient is flagged at the training prevalence or above."
    st.caption(tables.MEASURES[name].help + flagging)
    show_chart(charts.box_chart(result, name), "Metric in each fold")
    with st.expander("Each fold"):
        show_table(tables.fold_table(result), "Each method in each fold")
