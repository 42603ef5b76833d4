"""Clusters: their rates, their profiles and their map. `customdata[0]` is a mark's cluster."""

import numpy as np
import plotly.graph_objects as go

from fsdash.charts import style
from fsdash.charts.style import (
    GREY,
    REFERENCE_LINE,
    error_bars,
    figure,
    row_figure,
    short_label,
    write_cells,
)
from fsdash.studies.clusters.result import CheckedScheme
from fsdash.subgroups.confirmation import Group
from fsdash.subgroups.patient_map import PatientMap
from fsdash.subgroups.profile import Profile
from fsdash.subgroups.scheme import cluster_name
from fsdash.validation.held_out import Estimate

COLOURS = (style.VERMILION, style.BLUE, style.GREEN, style.ORANGE, style.PINK, style.SKY, GREY)
# See-through, so that the theme's own text reads on it.
CONTRAST_SCALE = [
    [0, "rgba(31, 135, 196, 0.6)"],
    [0.5, "rgba(138, 143, 152, 0.06)"],
    [1, "rgba(230, 125, 0, 0.6)"],
]
STRONGEST_CONTRAST = 1.5


def colour(cluster: int) -> str:
    return COLOURS[cluster % len(COLOURS)]


def rate_chart(checked: CheckedScheme, prevalence: float) -> go.Figure:
    groups = checked.clusters
    names = [_rate_label(cluster, group) for cluster, group in enumerate(groups)]
    rates = np.nan_to_num([[g.rate.value, g.rate.low, g.rate.high] for g in groups])
    chart = row_figure(names, "Held-out patients with the event, with 95% CI")
    chart.add_bar(
        x=rates[:, 0].tolist(),
        y=list(range(len(groups))),
        orientation="h",
        customdata=[[cluster] for cluster in range(len(groups))],
        marker={"color": [colour(cluster) for cluster in range(len(groups))]},
        error_x=error_bars((Estimate(*rate) for rate in rates), color=GREY),
        hovertext=[f"{g.held_out_events:,} of {g.held_out_size:,}" for g in groups],
        hovertemplate="%{x:.1%}: %{hovertext}<extra></extra>",
    )
    chart.add_vline(prevalence, line=REFERENCE_LINE)
    chart.add_annotation(
        x=prevalence,
        y=1,
        yref="paper",
        yanchor="bottom",
        text=f"All: {prevalence:.1%}",
        showarrow=False,
    )
    top = 1.05 * max(rates.max(), prevalence)
    chart.update_xaxes(range=[0, top], tickformat=".0%" if top > 0.08 else ".1%")
    return chart.update_layout(height=110 + 38 * len(groups), margin={"t": 24})


def _rate_label(cluster: int, group: Group) -> str:
    rate = f"{group.rate.value:.1%}" if group.held_out_size else "none held out"
    return f"{cluster_name(cluster)}{', confirmed' * group.confirmed}: {rate}"


def profile_chart(profile: Profile) -> go.Figure:
    """Each cell shows the cluster's value, and is coloured by its distance from the cohort's."""
    traits = profile.traits
    chart = row_figure([trait.name for trait in traits], "Cluster")
    chart.add_heatmap(
        z=[((trait.inside - trait.overall) / trait.spread).tolist() for trait in traits],
        colorscale=CONTRAST_SCALE,
        zmin=-STRONGEST_CONTRAST,
        zmax=STRONGEST_CONTRAST,
        showscale=False,
        xgap=2,
        ygap=2,
        hovertemplate="%{z:+.1f} SD from the cohort<extra></extra>",
    )
    write_cells(chart, [list(map(trait.text, trait.inside)) for trait in traits])
    labels = [("<b>{}</b>" if t.in_scheme else "{}").format(short_label(t.name)) for t in traits]
    chart.update_yaxes(ticktext=labels)
    places = np.arange(len(profile.sizes))
    chart.update_xaxes(tickvals=places, ticktext=places + 1, range=[-0.5, len(places) - 0.5])
    chart.update_xaxes(side="top", showgrid=False)
    return chart.update_layout(height=70 + 24 * len(traits))


def map_chart(patients: PatientMap) -> go.Figure:
    """A mark can be one patient, so this stays out of reports."""
    across, up = ("<br>".join(map(short_label, lines)) for lines in patients.directions)
    chart, bins = figure(across, up, height=480), patients.bins
    busiest = max(bins.patients.max(), 20)
    # The lead cluster is drawn last, and so on top.
    for cluster, own in reversed(list(bins.groupby("cluster"))):
        chart.add_scatter(
            x=own.x.round(3),
            y=own.y.round(3),
            mode="markers",
            name=cluster_name(cluster),
            legendrank=cluster + 1,
            customdata=own[["cluster", "patients", "events"]].to_numpy().tolist(),
            marker={
                "size": (4 + 10 * np.sqrt(own.patients / busiest)).round(1),
                "color": colour(cluster),
                "opacity": 0.65,
                "line": {"width": 0},
            },
            hovertemplate="%{customdata[1]:,} here, %{customdata[2]:,} with the event",
        )
    bare = {"showticklabels": False, "showgrid": False}
    return chart.update_xaxes(bare).update_yaxes(bare).update_layout(legend_itemsizing="constant")
