"""PermFIT, ablation, and the grids that set classifiers or methods side by side."""

import numpy as np
import plotly.graph_objects as go

from fsdash.arrays import Floats
from fsdash.charts.ranks import critical_difference_chart
from fsdash.charts.style import (
    BLUE,
    GREY,
    MOST_BARS,
    REFERENCE_LINE,
    error_bars,
    label,
    row_figure,
    top_note,
    write_cells,
)
from fsdash.learners import CLASSIFIERS
from fsdash.studies.importance.result import ImportanceResult, descending
from fsdash.validation.held_out import Estimate
from fsdash.validation.wording import METRICS, p_cell

SHADES = [[0, "rgba(31, 135, 196, 0.04)"], [1, "rgba(31, 135, 196, 0.45)"]]

# For each row, how strongly to shade it (0 to 1), and what to write.
Column = tuple[Floats, list[str]]


def permfit_chart(result: ImportanceResult, classifier: str | None = None) -> go.Figure:
    test, significant = result.of(classifier).test, result.significant(classifier)
    assert test
    return _interval_chart(
        result.group_names,
        [test.estimate(group) for group in range(len(result.groups))],
        [group in significant for group in range(len(result.groups))],
        ("Matters beyond chance", "Could be chance"),
        "Rise in prediction error when shuffled",
        [f"<br>adjusted p: {label(p_cell(p))}" for p in test.p_adjusted],
    )


def ablation_chart(
    result: ImportanceResult, measure: str, classifier: str | None = None
) -> go.Figure:
    ablation = result.of(classifier).ablation
    assert ablation
    losses = ablation[measure].losses
    return _interval_chart(
        result.group_names,
        losses,
        [loss.low > 0 for loss in losses],
        ("Interval above 0", "Interval reaches 0"),
        f"{METRICS[measure].label} lost without it",
        [""] * len(losses),
    )


def forest_chart(result: ImportanceResult) -> go.Figure:
    return critical_difference_chart(result.forest_ranks())


def classifier_chart(result: ImportanceResult) -> go.Figure:
    columns = {CLASSIFIERS[name].label: _test_column(result, name) for name in result.findings}
    return _grid(result.group_names, columns)


def agreement_chart(result: ImportanceResult, classifier: str | None = None) -> go.Figure:
    scores, columns = result.scores(classifier), {}
    if (frequency := result.frequency) is not None:
        columns["Selection<br>frequency"] = (frequency, [f"{share:.0%}" for share in frequency])
    if result.settings.test:
        shade, text = _test_column(result, classifier)
        columns["PermFIT<br>adjusted p"] = (
            shade[result.group_of],
            [text[g] for g in result.group_of],
        )
    if "shap" in scores:
        sizes = scores["shap"]
        columns["SHAP<br>points"] = (_relative(sizes), [f"{100 * size:.2g}" for size in sizes])
    if "forest" in scores:
        ranks = result.forest_ranks().mean_ranks
        text = [f"{ranks[name]:.1f}" for name in result.names]
        columns["Forest<br>rank"] = (_relative(scores["forest"]), text)
    return _grid(result.names, columns)


def _test_column(result: ImportanceResult, classifier: str | None) -> Column:
    """Only what is significant is shaded, so that noise never looks like a finding."""
    test, significant = result.of(classifier).test, result.significant(classifier)
    assert test
    found = np.isin(np.arange(len(test.p)), significant)
    text = [
        f"<b>✓ {label(p_cell(p))}</b>" if marked else label(p_cell(p))
        for p, marked in zip(test.p_adjusted, found, strict=True)
    ]
    return found * (0.35 + 0.65 * _relative(test.importance)), text


def _relative(values: Floats) -> Floats:
    return values.clip(0) / max(values.max(), 1e-300)


def _grid(names: list[str], columns: dict[str, Column]) -> go.Figure:
    shades = np.column_stack([shade for shade, _ in columns.values()])
    order = descending(shades.mean(axis=1))[:MOST_BARS]
    chart = row_figure([names[row] for row in order], top_note(len(order), len(names)))
    chart.add_heatmap(
        z=shades[order], zmin=0, zmax=1, colorscale=SHADES, showscale=False, xgap=3, ygap=2
    )
    write_cells(chart, [[text[row] for _, text in columns.values()] for row in order])
    chart.update_xaxes(
        tickvals=list(range(len(columns))),
        ticktext=list(columns),
        range=[-0.5, len(columns) - 0.5],
        side="top",
        showgrid=False,
    )
    return chart.update_layout(showlegend=False, hovermode=False)


def _interval_chart(
    names: list[str],
    estimates: list[Estimate],
    marked: list[bool],
    legend: tuple[str, str],
    title: str,
    notes: list[str],
) -> go.Figure:
    """The marked come first, so that a long list is never cut at their cost."""
    order = sorted(range(len(names)), key=lambda i: (not marked[i], -estimates[i].value))[
        :MOST_BARS
    ]
    title = f"{title}, with 95% CI{top_note(len(order), len(names))}"
    chart = row_figure([names[place] for place in order], title)
    for name, colour, symbol, kind in zip(
        legend, (BLUE, GREY), ("circle", "circle-open"), (True, False), strict=True
    ):
        rows = [row for row, place in enumerate(order) if marked[place] == kind]
        places = [order[row] for row in rows]
        shown = [estimates[place] for place in places]
        chart.add_scatter(
            x=[each.value for each in shown],
            y=rows,
            mode="markers",
            name=name,
            marker={"size": 10, "color": colour, "symbol": symbol},
            error_x=error_bars(shown, color=colour, width=0),
            hovertext=[
                f"{label(names[i])}<br>{estimates[i].text('z.4f')}{notes[i]}" for i in places
            ],
            hovertemplate="%{hovertext}<extra></extra>",
        )
    chart.add_vline(0, line=REFERENCE_LINE)
    return chart.update_layout(showlegend=True).update_xaxes(exponentformat="none")
