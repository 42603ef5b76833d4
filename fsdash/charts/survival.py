"""Kaplan-Meier curves by risk group, and the errors of the predicted times."""

import numpy as np
import plotly.graph_objects as go

from fsdash.charts.style import (
    BLUE,
    GREY,
    ORANGE,
    REFERENCE_LINE,
    VERMILION,
    error_bars,
    figure,
    label,
    row_figure,
)
from fsdash.studies.survival.groups import GRID, LABELS, marked_steps
from fsdash.studies.survival.result import SurvivalResult

STYLES = dict(zip(LABELS, ((BLUE, "solid"), (ORANGE, "dash"), (VERMILION, "solid")), strict=True))


def kaplan_meier_chart(result: SurvivalResult) -> go.Figure:
    settings = result.settings
    chart = figure(label(f"Time ({settings.unit_name})"), "Patients free of the event", height=400)
    for group in result.groups:
        known = ~np.isnan(group.survival)
        times, (colour, dash) = settings.horizon * GRID[known], STYLES[group.label]
        chart.add_scatter(
            x=np.r_[times, times[::-1]],
            y=np.r_[group.high[known], group.low[known][::-1]],
            fill="toself",
            fillcolor=colour,
            opacity=0.18,
            mode="none",
            legendgroup=group.label,
            showlegend=False,
            hoverinfo="skip",
        )
        chart.add_scatter(
            x=times,
            y=group.survival[known],
            mode="lines",
            name=group.label,
            legendgroup=group.label,
            line={"color": colour, "dash": dash, "width": 2.5, "shape": "hv"},
        )
    chart.add_vline(settings.horizon, line=REFERENCE_LINE, annotation_text=" horizon")
    marks = settings.horizon * GRID[marked_steps(settings.horizon)]
    chart.update_xaxes(range=[0, settings.horizon * GRID[-1]], tickvals=marks)
    # With a rare event, a scale from 0 would press the curves into one line.
    lowest = min(np.nanmin(group.low) for group in result.groups)
    floor = max(0, 1 - 1.3 * (1 - lowest))
    return chart.update_yaxes(
        range=[floor, 1 + 0.02 * (1 - floor)],
        tickformat=".0%" if floor < 0.9 else ".1%",
        hoverformat=".1%",
    )


def error_chart(result: SurvivalResult) -> go.Figure:
    errors = {"This model": result.scores.mae, "Always the median": result.scores.baseline_mae}
    title = f"Mean absolute error ({result.settings.unit_name}), with 95% CI"
    chart = row_figure(list(errors), label(title))
    return chart.add_bar(
        x=[each.value for each in errors.values()],
        y=[0, 1],
        orientation="h",
        width=0.6,
        marker_color=[BLUE, GREY],
        error_x=error_bars(errors.values(), color=ORANGE),
        hovertext=[each.text(result.settings.time_spec) for each in errors.values()],
        hoverinfo="text",
    )
