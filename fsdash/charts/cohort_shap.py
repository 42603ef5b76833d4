"""SHAP across a cohort. Only `mean_shap_chart` is free of single patients."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fsdash.arrays import Floats
from fsdash.charts.style import (
    BLUE,
    GREY,
    MOST_BARS,
    ORANGE,
    REFERENCE_LINE,
    figure,
    has_long_tail,
    label,
    row_figure,
    short_label,
    top_note,
)
from fsdash.cohort.variable import Variable
from fsdash.importance.cohort_shap import CohortShap
from fsdash.studies.importance.result import descending

SHIFT = "Shift in risk, in percentage points"
SWARM_ROWS, SWARM_ROW_HEIGHT, SWARM_BINS = 15, 36, 60


def mean_shap_chart(shap: CohortShap, names: list[str]) -> go.Figure:
    order = descending(shap.mean_size)[:MOST_BARS]
    title = (
        f"Mean size of the shift in risk, in percentage points{top_note(len(order), len(names))}"
    )
    chart = row_figure([names[place] for place in order], title)
    return chart.add_bar(x=100 * shap.mean_size[order], orientation="h", marker_color=BLUE)


def beeswarm_chart(shap: CohortShap, variables: tuple[Variable, ...]) -> go.Figure:
    order, shifts = descending(shap.mean_size)[:SWARM_ROWS], 100 * shap.explanation.values
    width = np.ptp(shifts) / SWARM_BINS or 1.0
    dots = pd.concat(
        pd.DataFrame(
            {
                "x": shifts[:, place],
                "y": row + _spread(shifts[:, place], width),
                "level": _levels(variables[place], shap.values[:, place]),
                "text": _hover(variables[place], shap.values[:, place]),
            }
        )
        for row, place in enumerate(order)
    )
    names = [_swarm_name(variables[place]) for place in order]
    chart = row_figure(names, SHIFT + top_note(len(order), len(variables)))
    bar = {"tickvals": [0, 1], "ticktext": ["Low, or no", "High, or yes"], "thickness": 10}
    scale = {"colorscale": [BLUE, ORANGE], "cmin": 0, "cmax": 1, "colorbar": bar}
    for unordered, part in dots.groupby(dots.level.isna()):
        chart.add_scatter(
            x=part.x,
            y=part.y,
            mode="markers",
            marker={"size": 5} | ({"color": GREY} if unordered else scale | {"color": part.level}),
            name="Missing, or a category",
            showlegend=bool(unordered),
            hovertext=part.text,
            hovertemplate="%{hovertext}<br>%{x:+.2f} points<extra></extra>",
        )
    chart.add_vline(0, line=REFERENCE_LINE)
    return chart.update_layout(height=140 + SWARM_ROW_HEIGHT * len(order), showlegend=True)


def dependence_chart(shap: CohortShap, variables: tuple[Variable, ...], place: int) -> go.Figure:
    variable, values = variables[place], shap.values[:, place]
    shifts, known = 100 * shap.explanation.values[:, place], ~np.isnan(values)
    chart, x = figure(short_label(variable.name), SHIFT), values[known]
    if not variable.is_number:
        x = x + np.random.default_rng(0).uniform(-0.2, 0.2, len(x))
        ticks = [short_label(level) for level in variable.levels]
        chart.update_xaxes(tickvals=list(range(len(ticks))), ticktext=ticks)
    elif has_long_tail(x):
        chart.update_xaxes(type="log", dtick="D2", minorloglabels="complete")
    chart.add_scatter(
        x=x,
        y=shifts[known],
        mode="markers",
        marker={"color": BLUE, "opacity": 0.7},
        showlegend=False,
        hovertext=_hover(variable, values[known]),
        hovertemplate="%{hovertext}<br>%{y:+.2f} points<extra></extra>",
    )
    chart.add_hline(0, line=REFERENCE_LINE)
    if not known.all():
        note = f"Mean of the {(~known).sum()} with no value"
        line = {"color": ORANGE, "dash": "dash"}
        chart.add_hline(shifts[~known].mean(), line=line, name=note, showlegend=True)
    return chart


def _swarm_name(variable: Variable) -> str:
    """Says which of two levels takes the colour of "yes", where that is not plain."""
    if len(variable.levels) == 2 and variable.levels[1].casefold() not in ("yes", "y", "1", "true"):
        return f"{variable.name} = {variable.levels[1]}"
    return variable.name


def _spread(shifts: Floats, width: float) -> Floats:
    """Dots that would overlap go above and below their row by turns."""
    turn = pd.Series(shifts).groupby(np.round(shifts / width)).cumcount().to_numpy()
    layer = (turn + 1) // 2 * (-1) ** turn
    return layer * min(0.08, 0.4 / max(np.abs(layer).max(), 1))


def _levels(variable: Variable, values: Floats) -> Floats:
    """From 0 to 1 by rank; NaN where a value is missing or has no order."""
    if not variable.is_number:
        return values if len(variable.levels) == 2 else np.full(len(values), np.nan)
    ranks = pd.Series(values).rank()
    return ((ranks - ranks.min()) / (ranks.max() - ranks.min() or 1)).to_numpy()


def _hover(variable: Variable, values: Floats) -> list[str]:
    return [label(f"{variable.name}: {variable.show(value)}") for value in values]
