"""One patient's risk: how large, why, and how it would change. Never part of a report."""

import numpy as np
import plotly.graph_objects as go

from fsdash.arrays import Floats
from fsdash.charts.style import (
    BLUE,
    EVENT,
    GREY,
    NO_EVENT,
    ORANGE,
    REFERENCE_LINE,
    figure,
    label,
    row_figure,
    short_label,
)
from fsdash.importance.one_patient import curve_values, risks_with
from fsdash.importance.shapley import Explanation
from fsdash.risk.inputs import ModelInput
from fsdash.risk.model import RiskModel
from fsdash.validation.wording import percent

PEOPLE_IN_A_ROW = 20
MOST_STEPS = 12
LONGEST_NUMBER = 7


def of_100(risk: float) -> int:
    return min(round(100 * risk), 99)


def people_chart(risk: float) -> go.Figure:
    row, place = np.divmod(np.arange(100), PEOPLE_IN_A_ROW)
    has_event = np.arange(100) < of_100(risk)
    chart = figure(height=150)
    for name, who, marker in (
        ("Have the event", has_event, {"color": EVENT}),
        ("Do not", ~has_event, {"color": GREY, "symbol": "circle-open"}),
    ):
        chart.add_scatter(
            x=place[who], y=-row[who], mode="markers", name=name, marker=marker | {"size": 11}
        )
    chart.update_xaxes(visible=False, fixedrange=True, range=[-0.6, PEOPLE_IN_A_ROW - 0.4])
    chart.update_yaxes(visible=False, fixedrange=True, range=[-4.6, 0.6])
    return chart.update_layout(hovermode=False, margin={"l": 0, "r": 0, "b": 0}, showlegend=True)


def waterfall_chart(model: RiskModel, values: Floats, explanation: Explanation) -> go.Figure:
    """From the average patient's risk to this patient's, the largest step first."""
    shares = explanation.values[0]
    order = np.argsort(-np.abs(shares), kind="stable")
    own, rest = np.split(order, [MOST_STEPS if len(order) > MOST_STEPS + 1 else len(order)])
    names = [f"{model.names[i]} = {_value_text(model.inputs[i], values[i])}" for i in own]
    steps = (100 * shares[own]).tolist()
    if len(rest):
        names.append(f"{len(rest)} other variables")
        steps.append(100 * float(shares[rest].sum()))
    base, risk = explanation.base, float(explanation.risks[0])
    chart = row_figure(["Average patient", *names, "This patient"], "Risk")
    chart.add_waterfall(
        orientation="h",
        y=list(range(len(steps) + 2)),
        x=[100 * base, *steps, 0],
        measure=["absolute", *["relative"] * len(steps), "total"],
        text=[f"{base:.1%}", *(f"{step:+z.1f}" for step in steps), f"{risk:.1%}"],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
        increasing={"marker": {"color": EVENT}},
        decreasing={"marker": {"color": NO_EVENT}},
        totals={"marker": {"color": GREY}},
        connector={"line": {"color": GREY, "width": 1}},
    )
    reach = np.cumsum([100 * base, *steps])
    chart.update_layout(height=110 + 32 * (len(steps) + 2))
    return chart.update_xaxes(ticksuffix="%", range=[min(0, reach.min()), 1.15 * reach.max()])


def _value_text(known: ModelInput, value: float) -> str:
    written = known.variable.show(value)
    return known.text(value) if len(written) > LONGEST_NUMBER else written


def risk_curve_chart(model: RiskModel, index: int, patients: dict[str, Floats]) -> go.Figure:
    """The risk along one variable, for each patient, whose own value is marked."""
    known = model.inputs[index]
    trials = curve_values(model, index, *patients.values())
    chart = figure(short_label(known.name), "Risk", height=320)
    for (name, values), colour in zip(patients.items(), (BLUE, ORANGE), strict=False):
        risks = risks_with(model, values, index, trials)
        chart.add_scatter(
            x=trials,
            y=risks,
            name=name,
            mode="lines+markers" if known.variable.is_number else "markers",
            line={"color": colour, "dash": "solid" if colour == BLUE else "dash"},
            marker={
                "size": np.where(trials == values[index], 15, 0 if known.variable.is_number else 8),
                "opacity": 1,
                "line": {"width": 0},
            },
            hovertext=[
                label(f"{known.text(value)}: {percent(risk)}")
                for value, risk in zip(trials, risks, strict=True)
            ],
            hoverinfo="text",
        )
    if not known.variable.is_number:
        names = [short_label(level) for level in known.known_levels]
        chart.update_xaxes(tickvals=trials, ticktext=names, range=[-0.5, len(known.shares) - 0.5])
    chart.add_hline(model.threshold, line=REFERENCE_LINE, annotation_text="threshold")
    return chart.update_yaxes(rangemode="tozero", tickformat=".1~%")
