"""The two rare-outcome methods, side by side."""

import plotly.graph_objects as go

from fsdash.charts.style import BLUE, GREY, ORANGE, error_bars, figure
from fsdash.studies.imbalance.result import ImbalanceResult
from fsdash.studies.imbalance.settings import METHODS
from fsdash.studies.imbalance.wording import COMPARED
from fsdash.validation.wording import METRICS


def imbalance_chart(result: ImbalanceResult) -> go.Figure:
    chart = figure("", "On unseen patients, with 95% CI")
    series = {METHODS[name]: method.counts for name, method in result.methods.items()}
    for (name, counts), colour in zip(series.items(), (BLUE, ORANGE), strict=True):
        estimates = [counts.metrics[metric] for metric in COMPARED]
        chart.add_bar(
            x=[METRICS[metric].label for metric in COMPARED],
            y=[each.value for each in estimates],
            name=name,
            marker={"color": colour},
            error_y=error_bars(estimates, color=GREY, thickness=1.5),
        )
    return chart.update_yaxes(range=[0, 1.02], tickformat=".0%", hoverformat=".1%")
