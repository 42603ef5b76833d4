"""The critical-difference diagram."""

import math

import plotly.graph_objects as go

from fsdash.charts.style import BAND, BLUE, GREY, MOST_BARS, ORANGE, label, row_figure, top_note
from fsdash.validation.rank_tests import Ranks


def critical_difference_chart(ranks: Ranks) -> go.Figure:
    """One method a row, so that long names and many methods stay legible."""
    names = list(ranks.mean_ranks)[:MOST_BARS]
    means = [ranks.mean_ranks[name] for name in names]
    reach, total = ranks.critical_difference, len(ranks.mean_ranks)
    last_rank = math.ceil(max(len(names), means[-1]))
    shown = top_note(len(names), total)
    chart = row_figure(names, f"Mean rank (1 is best); critical difference {reach:.1f}{shown}")
    chart.add_vrect(means[0], means[0] + reach, fillcolor=BAND, line_width=0, layer="below")
    for index, (first, last) in enumerate(_cliques(means, reach)):
        # Each bar stands to the right of the scale, spanning the rows that it joins.
        place = last_rank * (1.04 + 0.025 * index)
        chart.add_scatter(
            x=[place, place],
            y=[first - 0.2, last + 0.2],
            mode="lines",
            line={"color": ORANGE, "width": 4},
            name="Joined: cannot be told apart",
            legendgroup="joined",
            showlegend=not index,
            hoverinfo="skip",
        )
    chart.add_scatter(
        x=means,
        y=list(range(len(names))),
        mode="markers",
        marker={"size": 11, "color": [BLUE if m <= means[0] + reach else GREY for m in means]},
        hovertext=[label(name) for name in names],
        hovertemplate="%{hovertext}: %{x:.2f}<extra></extra>",
        showlegend=False,
    )
    right = last_rank * (1.05 + 0.025 * (len(chart.data) - 1))
    ticks = list(range(1, last_rank + 1, last_rank // 12 + 1))
    return chart.update_xaxes(range=[0.7, right], tickvals=ticks).update_layout(showlegend=True)


def _cliques(means: list[float], reach: float) -> list[tuple[int, int]]:
    """The first and last row of each longest run of methods within `reach` of one another."""
    cliques: list[tuple[int, int]] = []
    for first, mean in enumerate(means):
        last = sum(other <= mean + reach for other in means) - 1
        if last > max([first, *(end for _, end in cliques)]):
            cliques.append((first, last))
    return cliques
