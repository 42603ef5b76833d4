"""A comparison as it fills in. What changes often is Vega-Lite, which does not flicker."""

from typing import Any

import pandas as pd
import streamlit as st

from fsdash.charts.ranks import critical_difference_chart
from fsdash.charts.style import BLUE, SERIES
from fsdash.studies.compare.checkpoints import kept_cells
from fsdash.studies.compare.result import Cell, CompareResult, curve_steps
from fsdash.studies.compare.settings import CompareSettings
from fsdash.studies.compare.tables import MEASURES, grid_table, method_table
from fsdash.studies.compare.verdict import rank_text
from fsdash.studies.progress import Snapshot
from fsdash.studies.study import Study
from fsdash.ui.parts import show_chart
from fsdash.ui.session import remember

HEIGHT = 340
NUMBER = {"type": "quantitative", "scale": {"zero": False}}


def live_compare(study: Study, snapshot: Snapshot) -> None:
    settings, cells = study.settings, kept_cells(study.parts)
    st.table(grid_table(settings, cells), hide_index=True)
    st.markdown(
        "**Convergence.** The search's own score; lower is better. A faint line lacks some folds, "
        "and cannot be compared yet."
    )
    st.vega_lite_chart(
        _curves(settings, cells, snapshot.details),
        _convergence_spec(settings),
        height=HEIGHT,
        alt="Convergence of each pair",
    )
    name = st.selectbox(
        "In each fold",
        list(MEASURES),
        format_func=lambda n: MEASURES[n].label,
        key="live measure",
        width=260,
    )
    points = [(str(cell.pair), value) for cell in cells for value in cell.by_fold(name)]
    st.vega_lite_chart(
        pd.DataFrame(points, columns=["method", "value"]).dropna(),
        _box_spec(settings, MEASURES[name].label),
        height=80 + 24 * len(settings.pairs),
        alt="Each method's folds so far",
    )
    result = CompareResult.of(settings, study.request.cohort, cells)
    if len(result.cells) > 1:
        # The tests take longer than a redraw, and change only when a cell is finished.
        text, table, diagram = remember(
            "live ranks",
            (study.id, len(result.cells)),
            lambda: (
                rank_text(result),
                method_table(result),
                critical_difference_chart(result.ranks),
            ),
        )
        st.markdown(f"**So far.** {text}")
        show_chart(diagram, "Critical-difference diagram so far")
        st.dataframe(table, hide_index=True, alt="The finished methods")


def _curves(settings: CompareSettings, cells: list[Cell], running: dict[str, Any]) -> pd.DataFrame:
    """The mean of a pair's finished folds; before it has one, the search that is under way."""
    steps = curve_steps(settings.budget)
    curves = {cell.pair: (steps, cell.curve) for cell in cells if cell.pair.selects}
    for pair in settings.pairs:
        if trace := running.get(pair.task(1)):
            stride = len(trace["fitness"]) // len(steps) + 1
            curves.setdefault(pair, (trace["evaluations"][::stride], trace["fitness"][::stride]))
    whole = {cell.pair for cell in cells if len(cell.folds) == settings.folds * settings.repeats}
    points = [
        (pair.optimizer_label, pair.classifier_label, pair in whole, *point)
        for pair, curve in curves.items()
        for point in zip(*curve, strict=True)
    ]
    return pd.DataFrame(points, columns=["optimizer", "classifier", "whole", "tried", "fitness"])


def _convergence_spec(settings: CompareSettings) -> dict[str, Any]:
    pairs = [pair for pair in settings.pairs if pair.selects]
    optimizers = list(dict.fromkeys(pair.optimizer_label for pair in pairs))
    classifiers = list(dict.fromkeys(pair.classifier_label for pair in pairs))
    legend = {"legend": {"title": None}}
    return {
        "mark": "line",
        "encoding": {
            "x": NUMBER
            | {
                "field": "tried",
                "title": "Panels tried",
                "scale": {"domain": [0, settings.budget]},
            },
            "y": NUMBER | {"field": "fitness", "title": settings.search.method.fitness_label},
            "color": legend
            | {"field": "optimizer", "scale": {"domain": optimizers, "range": list(SERIES)}},
            "opacity": {"condition": {"test": "datum.whole", "value": 1}, "value": 0.3},
            "strokeDash": legend | {"field": "classifier", "scale": {"domain": classifiers}},
        },
    }


def _box_spec(settings: CompareSettings, title: str) -> dict[str, Any]:
    return {
        "mark": {"type": "boxplot", "color": BLUE, "extent": "min-max", "rule": {"color": BLUE}},
        "encoding": {
            "x": NUMBER | {"field": "value", "title": title},
            "y": {
                "field": "method",
                "type": "nominal",
                "title": None,
                "scale": {"domain": [str(pair) for pair in settings.pairs]},
                "axis": {"labelLimit": 220, "labelOverlap": False},
            },
        },
    }
