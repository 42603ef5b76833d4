"""A selection study as it runs.

These charts are Vega-Lite, which takes new data in place. A plotly chart would flicker.
"""

from collections import Counter
from itertools import groupby
from operator import itemgetter
from typing import Any

import pandas as pd
import streamlit as st

from fsdash.charts.selection import LOG_TICKS, PANELS_TRIED
from fsdash.charts.style import BLUE, GREY
from fsdash.studies.progress import Snapshot
from fsdash.studies.select.settings import FINAL_TASK
from fsdash.studies.study import Study
from fsdash.ui.parts import show_panel

HEIGHT = 340
MOST_BARS = 15


def live_search(study: Study, snapshot: Snapshot) -> None:
    search, traces = study.settings.search, snapshot.details
    final = traces.get(FINAL_TASK)
    show_panel(final["panel"] if final else [], "Best panel so far")
    left, right = st.columns(2)
    left.markdown("**Convergence** of each fold, and of all patients in blue")
    left.vega_lite_chart(
        _curves(traces),
        _convergence_spec(search.budget, search.method.fitness_label),
        height=HEIGHT,
        alt="Convergence of each fold",
    )
    right.markdown("**Selection frequency** over the folds so far")
    folds = [trace for task, trace in traces.items() if task != FINAL_TASK]
    chosen = Counter(name for trace in folds for name in trace["panel"])
    right.vega_lite_chart(
        pd.DataFrame(chosen.most_common(MOST_BARS), columns=["variable", "folds"]),
        _frequency_spec(study.settings.folds * study.settings.repeats),
        height=HEIGHT,
        alt="Selection frequency so far",
    )


def _curves(traces: dict[str, Any]) -> pd.DataFrame:
    points = []
    for task, trace in traces.items():
        curve = list(zip(trace["evaluations"], trace["fitness"], strict=True))
        # Only the steps, and the latest point.
        kept = [next(same) for _, same in groupby(curve, key=itemgetter(1))] + curve[-1:]
        points += [(task, task == FINAL_TASK, *point) for point in kept]
    return pd.DataFrame(points, columns=["search", "final", "tried", "fitness"])


def _convergence_spec(budget: int, fitness_label: str) -> dict[str, Any]:
    number = {"type": "quantitative"}
    return {
        "mark": {"type": "line", "interpolate": "step-after"},
        "encoding": {
            "x": number
            | {
                "field": "tried",
                "title": PANELS_TRIED,
                "scale": {"type": "log", "domain": [1, budget], "nice": False},
                "axis": {"values": LOG_TICKS},
            },
            "y": number | {"field": "fitness", "title": fitness_label, "scale": {"zero": False}},
            "detail": {"field": "search"},
            "color": {"condition": {"test": "datum.final", "value": BLUE}, "value": GREY},
            "strokeWidth": {"condition": {"test": "datum.final", "value": 3}, "value": 1},
        },
    }


def _frequency_spec(folds: int) -> dict[str, Any]:
    return {
        "mark": {"type": "bar", "color": BLUE},
        "encoding": {
            "x": {
                "field": "folds",
                "type": "quantitative",
                "title": "Folds that chose the variable",
                "scale": {"domain": [0, folds]},
                "axis": {"tickMinStep": 1},
            },
            "y": {
                "field": "variable",
                "type": "nominal",
                "sort": "-x",
                "title": None,
                "axis": {"labelLimit": 170, "labelOverlap": False, "minExtent": 170},
            },
        },
    }
