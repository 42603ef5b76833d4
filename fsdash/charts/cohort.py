"""Pictures of a cohort. All are of counts, so their size does not grow with the patients."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fsdash.charts import style
from fsdash.cohort.cohort import Cohort

BINS = 20
GROUPS = {"Event": (1, style.EVENT), "No event": (0, style.NO_EVENT)}
# Grey at half strength reads as "nothing" on both themes.
DIVERGING = [[0, style.BLUE], [0.5, "rgba(138, 143, 152, 0.08)"], [1, style.VERMILION]]


def flow_chart(cohort: Cohort, rows_in_file: int) -> go.Figure:
    card = cohort.card
    parts = [
        ("with the event", card.events, style.EVENT),
        ("without it", card.rows - card.events, style.NO_EVENT),
        ("left out, with no outcome", rows_in_file - card.rows, style.GREY),
    ]
    chart = style.figure(height=76)
    for name, count, colour in parts:
        if count:
            bar = {"name": f"{count:,} {name}", "marker_color": colour, "hoverinfo": "skip"}
            chart.add_bar(x=[count], y=[0], orientation="h", **bar)
    chart.update_xaxes(visible=False, range=[0, rows_in_file], fixedrange=True)
    chart.update_yaxes(visible=False, fixedrange=True)
    margin = {"l": 0, "r": 0, "t": 30, "b": 0}
    return chart.update_layout(barmode="stack", legend_traceorder="normal", margin=margin)


def distribution_chart(cohort: Cohort, index: int) -> go.Figure:
    """One variable by outcome, as shares of each group so that a rare event still shows."""
    variable, values = cohort.variables[index], cohort.values[:, index]
    present = ~np.isnan(values)
    title = style.short_label(variable.name)
    chart = style.figure(title, "Share of the group's patients")
    if variable.kind == "number" and style.has_long_tail(values[present]):
        logs = np.log10(values[present])
        bins = np.minimum(BINS * (logs - logs.min()) // np.ptp(logs), BINS - 1).astype(int)
        x = logs.min() + (np.arange(BINS) + 0.5) * np.ptp(logs) / BINS
        powers = 10 ** np.arange(np.floor(logs.min()), logs.max() + 1)
        ticks = np.outer(powers, [1, 3] if len(powers) < 7 else [1]).ravel()
        chart.update_xaxes(tickvals=np.log10(ticks), ticktext=[f"{tick:,g}" for tick in ticks])
        chart.update_xaxes(title=f"{title} (log scale)")
    elif variable.is_number:
        bins, places, pooled = _bins(values[present])
        x = places.astype("datetime64[D]") if variable.kind == "date" else places
        chart.update_xaxes(
            title=f"{title} (the end bars include the extremes)" if pooled else title
        )
    else:
        bins, x = values[present].astype(int), np.arange(len(variable.levels))
        chart.update_xaxes(tickvals=x, ticktext=list(map(style.short_label, variable.levels)))
    for name, (label, colour) in GROUPS.items():
        counts = np.bincount(bins[cohort.outcome[present] == label], minlength=len(x))
        chart.add_bar(
            x=x,
            y=counts / max(counts.sum(), 1),
            name=f"{name} (n={counts.sum():,})",
            marker_color=colour,
            customdata=counts,
            hovertemplate="%{customdata:,} patients (%{y:.1%})<extra></extra>",
        )
    return chart.update_yaxes(tickformat=".0%")


def _bins(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, bool]:
    """Each value's bin, the bins' centres, and whether extremes were pooled into the end bins."""
    distinct, bins = np.unique(values, return_inverse=True)
    if len(distinct) <= BINS:
        return bins, distinct, False
    low, high = np.quantile(values, [0.01, 0.99])
    if distinct[-1] - distinct[0] < 2 * (high - low) or low == high:
        low, high = distinct[[0, -1]]
    # A whole number of the measurement's steps to a bin, or the bars would go up and down.
    step = np.diff(distinct).min()
    width = np.ceil((high - low) / BINS / step) * step
    start, last = low - step / 2, int((high - low + step / 2) // width)
    bins = np.clip((values - start) // width, 0, last).astype(int)
    return bins, start + width * (np.arange(last + 1) + 0.5), high - low < np.ptp(distinct)


def missing_chart(shares: pd.DataFrame) -> go.Figure:
    """From `describe.missing_shares`."""
    shares = shares.head(style.MOST_BARS)
    chart = style.row_figure(list(shares.index), "Share of the group's patients with no value")
    for name, (_, colour) in GROUPS.items():
        chart.add_bar(
            x=shares[name],
            y=np.arange(len(shares)),
            orientation="h",
            name=name,
            marker_color=colour,
            hovertemplate="%{x:.1%}",
        )
    return chart.update_xaxes(tickformat=".0%")


def correlation_chart(matrix: pd.DataFrame) -> go.Figure:
    names = [style.short_label(name) for name in matrix.index]
    chart = style.row_figure(list(matrix.index), "")
    chart.add_heatmap(
        z=np.where(np.tri(len(names), k=-1, dtype=bool), matrix, np.nan),
        zmin=-1,
        zmax=1,
        colorscale=DIVERGING,
        colorbar={"thickness": 12, "len": 0.6, "outlinewidth": 0},
        xgap=1,
        ygap=1,
        text=[[f"{row} and {column}" for column in names] for row in names],
        hovertemplate="%{text}: %{z:.2f}<extra></extra>",
        hoverongaps=False,
    )
    chart.update_xaxes(tickvals=list(range(len(names))), ticktext=names, showgrid=False)
    return chart.update_xaxes(tickangle=-90, tickfont_size=10).update_layout(
        height=240 + 20 * len(names)
    )
