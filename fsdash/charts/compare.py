"""How the methods of a comparison differ. Each method keeps its row in every chart."""

import numpy as np
import plotly.graph_objects as go

from fsdash.charts.style import BLUE, GREY, REFERENCE_LINE, SERIES, error_bars, figure, row_figure
from fsdash.studies.compare.result import CompareResult, curve_steps
from fsdash.studies.compare.tables import MEASURES, STABILITY

DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


def leaderboard_chart(result: CompareResult) -> go.Figure:
    chart = _method_rows(result, "AUC on unseen patients, with 95% CI")
    close = {cell.pair for cell in result.contenders}
    for title, colour, inside in (
        ("The leader, or within noise of it", BLUE, True),
        ("Clearly behind", GREY, False),
    ):
        rows = [row for row, cell in enumerate(result.cells) if (cell.pair in close) == inside]
        aucs = [result.auc(result.cells[row]) for row in rows]
        chart.add_scatter(
            x=[auc.value for auc in aucs],
            y=rows,
            mode="markers",
            name=title,
            marker={"size": 11, "color": colour, "symbol": "circle" if inside else "x"},
            error_x=error_bars(aucs),
            hovertext=[auc.text(".3f") for auc in aucs],
            hoverinfo="text",
        )
    if min(result.auc(cell).low for cell in result.cells) < 0.55:
        chart.add_vline(0.5, line=REFERENCE_LINE, annotation_text=" chance")
    return chart.update_layout(showlegend=True)


def box_chart(result: CompareResult, measure: str) -> go.Figure:
    chart = _method_rows(result, f"{MEASURES[measure].label} in each fold")
    for row, cell in enumerate(result.cells):
        values = cell.by_fold(measure)
        chart.add_box(
            x=values,
            y=np.full(len(values), row),
            orientation="h",
            width=0.6,
            marker={"color": BLUE if cell.pair.selects else GREY, "size": 4},
            line_width=1.5,
            hoverinfo="x",
        )
    return chart.update_layout(showlegend=False).update_xaxes(hoverformat=MEASURES[measure].spec)


def stability_chart(result: CompareResult) -> go.Figure:
    chart = _method_rows(result, f"{STABILITY.label} of the panel across folds")
    values = [cell.stability for cell in result.cells]
    chart.add_bar(
        x=values,
        y=list(range(len(values))),
        orientation="h",
        marker_color=BLUE,
        width=0.6,
        hovertemplate="%{x:.2f}<extra></extra>",
    )
    return chart.update_xaxes(range=[min(value or 0 for value in [0, *values]), 1])


def convergence_chart(result: CompareResult, classifier: str | None = None) -> go.Figure:
    """A colour for each optimizer, and a dash for each classifier. By default all are shown."""
    settings = result.settings
    chart = figure("Panels tried", settings.search.method.fitness_label, height=440)
    for cell in result.cells:
        if cell.pair.selects and classifier in (None, cell.pair.classifier):
            colour = SERIES[settings.optimizers.index(cell.pair.optimizer) % len(SERIES)]
            dash = DASHES[settings.classifiers.index(cell.pair.classifier) % len(DASHES)]
            chart.add_scatter(
                x=curve_steps(settings.budget),
                y=cell.curve,
                mode="lines",
                name=str(cell.pair),
                line={"color": colour, "dash": dash, "width": 2},
            )
    legend = {"orientation": "v", "x": 1.02, "y": 1, "yanchor": "top"}
    return chart.update_layout(legend=legend, showlegend=True)


def _method_rows(result: CompareResult, x_title: str) -> go.Figure:
    return row_figure([str(cell.pair) for cell in result.cells], x_title)
