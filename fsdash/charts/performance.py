"""How good a set of held-out risks is. `models` maps a label to predictions; ours comes first."""

import numpy as np
import plotly.graph_objects as go

from fsdash.arrays import Floats, Indices
from fsdash.charts.style import (
    BLUE,
    GREY,
    REFERENCE_LINE,
    SERIES,
    error_bars,
    figure,
    label,
    row_figure,
)
from fsdash.validation import curves
from fsdash.validation.held_out import Estimate, HeldOut
from fsdash.validation.threshold import wilson_interval

PERCENT = {"tickformat": ".0%", "hoverformat": ".1%"}


def roc_chart(held_out: HeldOut, models: dict[str, Floats]) -> go.Figure:
    chart = figure("False-positive rate (1 − specificity)", "Sensitivity")
    chart.add_scatter(x=[0, 1], y=[0, 1], mode="lines", name="Chance", line=REFERENCE_LINE)
    _add_curves(chart, {name: curves.roc_curve(held_out, each) for name, each in models.items()})
    return chart.update_xaxes(range=[0, 1], **PERCENT).update_yaxes(range=[0, 1.02], **PERCENT)


def precision_recall_chart(outcome: Indices, models: dict[str, Floats]) -> go.Figure:
    chart = figure("Sensitivity", "Positive predictive value")
    chart.add_scatter(
        x=[0, 1], y=[outcome.mean()] * 2, mode="lines", name="Chance", line=REFERENCE_LINE
    )
    _add_curves(chart, {n: curves.precision_recall_curve(outcome, p) for n, p in models.items()})
    return chart.update_xaxes(range=[0, 1], **PERCENT).update_yaxes(range=[0, 1.02], **PERCENT)


def calibration_chart(outcome: Indices, risks: Floats) -> go.Figure:
    predicted, observed, sizes = curves.calibration_curve(outcome, risks)
    low, high = wilson_interval(observed * sizes, sizes)
    top = min(1.0, 1.1 * max(predicted.max(), high.max()))
    chart = figure("Predicted risk", "Patients who had the event")
    chart.add_scatter(x=[0, top], y=[0, top], mode="lines", name="Perfect", line=REFERENCE_LINE)
    chart.add_scatter(
        x=predicted,
        y=observed,
        mode="lines+markers",
        name="Groups of similar risk (95% CI)",
        line={"color": BLUE},
        error_y={"array": high - observed, "arrayminus": observed - low, "thickness": 1},
    )
    axis = {"range": [-0.02 * top, 1.02 * top], "tickformat": ".0%" if top > 0.08 else ".1%"}
    return chart.update_xaxes(axis).update_yaxes(axis)


def decision_chart(outcome: Indices, models: dict[str, Floats]) -> go.Figure:
    prevalence = outcome.mean()
    thresholds = np.linspace(0, min(0.95, 4 * prevalence), 101)[1:]
    chart = figure("Risk at which you would act", "Net benefit")
    everyone = curves.net_benefit(outcome, np.ones((1, len(outcome))), thresholds)
    chart.add_scatter(x=thresholds, y=everyone, name="Act on all", line=REFERENCE_LINE)
    nobody = np.zeros(len(thresholds))
    chart.add_scatter(x=thresholds, y=nobody, name="Act on none", line={"color": GREY, "width": 1})
    _add_curves(
        chart,
        {n: (thresholds, curves.net_benefit(outcome, p, thresholds)) for n, p in models.items()},
    )
    chart.update_xaxes(tickformat=".0%" if prevalence > 0.02 else ".1%")
    return chart.update_yaxes(range=[-0.15 * prevalence, 1.05 * prevalence])


def auc_chart(aucs: dict[str, Estimate]) -> go.Figure:
    """AUCs with their intervals, one a row."""
    chart = row_figure(list(aucs), "AUC on unseen patients, with 95% CI")
    for row, (name, auc) in enumerate(aucs.items()):
        chart.add_scatter(
            x=[auc.value],
            y=[row],
            mode="markers",
            marker={"size": 11, "color": SERIES[row % len(SERIES)]},
            error_x=error_bars([auc]),
            hovertemplate=f"{label(name)}: {auc.text('.3f')}<extra></extra>",
        )
    chart.add_vline(0.5, line=REFERENCE_LINE, annotation_text=" chance")
    left = min(0.45, *(auc.low - 0.02 for auc in aucs.values()))
    return chart.update_layout(showlegend=False).update_xaxes(range=[left, 1.01])


def _add_curves(chart: go.Figure, lines: dict[str, tuple[Floats, Floats]]) -> None:
    for index, (name, (x, y)) in enumerate(lines.items()):
        style = {"color": SERIES[index % len(SERIES)], "width": 1.5 if index else 3}
        chart.add_scatter(x=x, y=y, mode="lines", name=label(name), line=style)
