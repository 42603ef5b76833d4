"""What all figures share."""

import html
import re
from collections.abc import Iterable

import numpy as np
import plotly.graph_objects as go

from fsdash.arrays import Floats
from fsdash.validation.held_out import Estimate

# From Okabe and Ito's colour-blind safe set; these read on light and dark backgrounds.
BLUE, ORANGE, GREEN, PINK = "#1F87C4", "#E69F00", "#009E73", "#CC79A7"
VERMILION, SKY, GREY = "#D55E00", "#56B4E9", "#8A8F98"
SERIES = (BLUE, ORANGE, GREEN, PINK, VERMILION, SKY, GREY)
EVENT, NO_EVENT = VERMILION, BLUE
BAND = "rgba(31, 135, 196, 0.18)"
REFERENCE_LINE = {"color": GREY, "dash": "dot", "width": 1.5}

MOST_BARS = 30
LONG_TAIL = 10
LONGEST_LABEL = 42
LONGEST_TITLE_LINE = 48


def label(text: str) -> str:
    """Users' text for a figure. Plotly would otherwise render its tags, and fetch from them."""
    return html.escape(text, quote=False).replace("%{", "%&#123;")


def short_label(text: str) -> str:
    """The middle goes, since long names mostly differ at an end."""
    half = LONGEST_LABEL // 2
    return label(text if len(text) <= LONGEST_LABEL else f"{text[:half]}…{text[1 - half :]}")


def top_note(shown: int, total: int) -> str:
    return f" (top {shown} of {total})" if shown < total else ""


def has_long_tail(values: Floats) -> bool:
    """Such a number is drawn on a log scale."""
    return bool(len(values) and values.min() > 0 and values.max() > LONG_TAIL * np.median(values))


def error_bars(estimates: Iterable[Estimate], **look: object) -> dict[str, object]:
    reaches = [(each.high - each.value, each.value - each.low) for each in estimates]
    return {"array": [up for up, _ in reaches], "arrayminus": [down for _, down in reaches], **look}


def figure(x_title: str = "", y_title: str = "", height: int = 360) -> go.Figure:
    return go.Figure(
        layout={
            "template": "none",
            "colorway": SERIES,
            "height": height,
            "margin": {"l": 10, "r": 16, "t": 10, "b": 10},
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
            "xaxis": {"title": x_title, "automargin": True, "zeroline": False},
            "yaxis": {"title": y_title, "automargin": True, "zeroline": False},
        }
    )


def row_figure(names: list[str], x_title: str) -> go.Figure:
    """One row for each name, the first on top. Plot row i at y = i."""
    lines = _title_lines(x_title)
    rows = figure("<br>".join(lines), height=104 + 16 * len(lines) + 24 * len(names))
    return rows.update_yaxes(
        tickvals=list(range(len(names))),
        ticktext=[short_label(name) for name in names],
        range=[len(names) - 0.4, -0.6],
        showgrid=False,
    )


def _title_lines(title: str) -> list[str]:
    """A row's names can take half the width, and plotly does not wrap a title."""
    lines: list[str] = []
    for phrase in re.split(r"(?<=[,;]) | (?=\()", title):
        if lines and len(lines[-1]) + len(phrase) < LONGEST_TITLE_LINE:
            lines[-1] += f" {phrase}"
        else:
            lines.append(phrase)
    return lines


def write_cells(chart: go.Figure, rows: list[list[str]]) -> None:
    """Over a heat map. Its own text would be black or white, whatever the theme."""
    chart.add_scatter(
        x=[column for row in rows for column in range(len(row))],
        y=[place for place, row in enumerate(rows) for _ in row],
        text=[text for row in rows for text in row],
        mode="text",
        hoverinfo="skip",
        showlegend=False,
    )
