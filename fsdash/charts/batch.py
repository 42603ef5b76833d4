"""The risks of a file's patients, and how those patients differ from the training cohort."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fsdash.arrays import Floats
from fsdash.charts.style import BLUE, MOST_BARS, REFERENCE_LINE, figure, row_figure
from fsdash.risk.differences import DIFFERENCE

NOTABLE_DIFFERENCE = 0.2


def risk_histogram(risks: Floats, threshold: float) -> go.Figure:
    top = min(1.0, np.ceil(20 * max(risks.max(), threshold)) / 20)
    counts, edges = np.histogram(risks, np.linspace(0, top, 26))
    chart = figure("Risk", "Patients", height=240)
    chart.add_bar(x=(edges[:-1] + edges[1:]) / 2, y=counts, marker_color=BLUE, name="")
    chart.add_vline(threshold, line=REFERENCE_LINE, annotation_text=" threshold")
    return chart.update_xaxes(tickformat=".1~%", range=[0, top]).update_layout(bargap=0.08)


def difference_chart(differences: pd.DataFrame) -> go.Figure:
    ordered = differences.dropna().sort_values(DIFFERENCE, key=abs, ascending=False)
    names, gaps = ordered["Variable"].tolist()[:MOST_BARS], ordered[DIFFERENCE].tolist()[:MOST_BARS]
    chart = row_figure(names, "This file minus training, in standard deviations")
    chart.add_bar(x=gaps, y=list(range(len(gaps))), orientation="h", marker_color=BLUE, name="")
    for side in (-NOTABLE_DIFFERENCE, NOTABLE_DIFFERENCE):
        chart.add_vline(side, line=REFERENCE_LINE)
    reach = 1.1 * max([0.5, *map(abs, gaps)])
    return chart.update_xaxes(range=[-reach, reach])
