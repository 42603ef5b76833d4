"""Combinations of yes/no variables, in cases beside controls."""

import plotly.graph_objects as go

from fsdash.charts.style import EVENT, NO_EVENT, label, row_figure, short_label
from fsdash.subgroups.combinations import Combination

MOST_COMBINATIONS = 12


def combination_chart(found: list[Combination]) -> go.Figure:
    """The first few, which must be of one length. Each pair of members takes a line."""
    shown = found[:MOST_COMBINATIONS]
    chart = row_figure([str(each) for each in shown], "Patients who have it")
    series = (
        ("Cases", EVENT, [each.in_cases for each in shown]),
        ("Controls", NO_EVENT, [each.in_controls for each in shown]),
    )
    for name, colour, shares in series:
        chart.add_bar(
            x=shares,
            y=list(range(len(shown))),
            orientation="h",
            name=name,
            marker={"color": colour},
            texttemplate="%{x:.2~p}",
            textposition="outside",
            cliponaxis=False,
            hovertext=[f"{label(str(each))}: ratio {each.ratio:.1f}" for each in shown],
            hovertemplate="%{hovertext}",
        )
    chart.update_yaxes(ticktext=[_lines(each.members) for each in shown])
    chart.update_xaxes(tickformat=".1~%", rangemode="tozero")
    return chart.update_layout(height=110 + 38 * len(shown), barmode="group", margin={"r": 48})


def _lines(members: tuple[str, ...]) -> str:
    pairs = (members[start : start + 2] for start in range(0, len(members), 2))
    return "<br>+ ".join(" + ".join(map(short_label, pair)) for pair in pairs)
