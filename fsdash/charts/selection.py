"""Which variables a selection study chose, and how many it needed."""

import plotly.graph_objects as go

from fsdash.charts.style import (
    BAND,
    BLUE,
    GREY,
    MOST_BARS,
    ORANGE,
    REFERENCE_LINE,
    figure,
    label,
    row_figure,
    top_note,
)
from fsdash.studies.select.result import SelectResult

# Most of the gain comes in the first few panels.
PANELS_TRIED = "Panels tried (log scale)"
LOG_TICKS = [step * 10**power for power in range(7) for step in (1, 3)]


def frequency_chart(result: SelectResult) -> go.Figure:
    frequency, panel = result.frequency, set(result.panel)
    chosen = [name for name in frequency if frequency[name] or name in panel]
    names = sorted(chosen, key=lambda name: (-frequency[name], name not in panel))[:MOST_BARS]
    shown = top_note(len(names), len(chosen))
    chart = row_figure(names, f"Share of folds that chose the variable{shown}")
    for title, colour, inside in (("In the panel", BLUE, True), ("Not in the panel", GREY, False)):
        rows = [row for row, name in enumerate(names) if (name in panel) == inside]
        chart.add_bar(
            x=[frequency[names[row]] for row in rows],
            y=rows,
            orientation="h",
            name=title,
            marker_color=colour,
            width=0.75,
            hovertext=[label(names[row]) for row in rows],
            hovertemplate="%{hovertext}: %{x:.0%}<extra></extra>",
        )
    return chart.update_layout(barmode="overlay").update_xaxes(range=[0, 1], tickformat=".0%")


def size_chart(result: SelectResult) -> go.Figure:
    sizes, aucs = list(result.auc_by_size), list(result.auc_by_size.values())
    locked = result.settings.search.locked
    chart = figure("Variables in the panel", "AUC on unseen patients")
    chart.add_scatter(
        x=sizes + sizes[::-1],
        y=[auc.high for auc in aucs] + [auc.low for auc in aucs[::-1]],
        fill="toself",
        fillcolor=BAND,
        mode="none",
        name="95% CI",
        hoverinfo="skip",
    )
    chart.add_scatter(
        x=sizes,
        y=[auc.value for auc in aucs],
        mode="lines+markers",
        name=f"{'Locked, then strongest' if locked else 'Strongest variables'} first",
        line={"color": BLUE},
        hovertemplate="%{x} variables: %{y:.3f}<extra></extra>",
    )
    chart.add_scatter(
        x=[len(result.panel)],
        y=[result.performance.auc.value],
        mode="markers",
        name="This study",
        marker={"color": ORANGE, "size": 13, "symbol": "diamond"},
    )
    if min(auc.low for auc in aucs) < 0.55:
        chart.add_hline(0.5, line=REFERENCE_LINE, annotation_text="chance")
    return chart.update_xaxes(dtick=1 if sizes[-1] <= 15 else None)


def convergence_chart(result: SelectResult) -> go.Figure:
    chart = figure(PANELS_TRIED, result.settings.search.method.fitness_label)
    chart.update_xaxes(type="log", tickvals=LOG_TICKS, tickformat=",")
    for index, search in reversed(list(enumerate(result.searches))):
        chart.add_scatter(
            x=search.trace.evaluations,
            y=search.trace.fitness,
            mode="lines",
            name="Each fold" if index else "All patients",
            legendgroup=str(bool(index)),
            showlegend=index < 2,
            line={"color": GREY if index else BLUE, "width": 1 if index else 3, "shape": "hv"},
        )
    return chart
