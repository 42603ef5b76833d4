"""Shows tested schemes, whether they were searched for or made by hand."""

from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from fsdash.arrays import Indices
from fsdash.charts.clusters import map_chart, profile_chart, rate_chart
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.table import Table
from fsdash.spreadsheet import csv_bytes
from fsdash.studies.clusters import tables
from fsdash.studies.clusters.library import keep_scheme, scheme_to_save
from fsdash.studies.clusters.result import CheckedScheme, Findings
from fsdash.studies.clusters.verdict import verdict
from fsdash.subgroups.patient_map import PatientMap, patient_map
from fsdash.subgroups.scheme import cluster_name
from fsdash.ui import session
from fsdash.ui.parts import download, show_chart, show_verdict
from fsdash.ui.tables import show_table
from fsdash.ui.text import plain
from fsdash.validation.wording import p_cell

MOST_PATIENTS_SHOWN = 1000
COLUMN_HELP = {
    "Rate (95% CI)": tables.MEASURES["rate"].help,
    **{each.label: each.help for each in (*tables.MEASURES.values(), tables.P_VALUE)},
    "Patients": "In the whole cohort. The other figures are from the held-out half.",
}


def show_findings(findings: Findings, table: Table, cohort: Cohort, key: str) -> None:
    """`cohort` is the one that was studied, and `key` names these findings."""
    show_verdict(verdict(findings))
    number = 0
    if len(findings.schemes) > 1:
        number = st.selectbox(
            "Scheme",
            range(len(findings.schemes)),
            format_func=lambda index: f"Scheme {index + 1}: {findings.schemes[index].scheme}",
            key=f"scheme {key}",
            help="A scheme is a set of variables and a number of clusters. They are in the "
            "order that the discovery half gave them, and the answer above is about the first.",
        )
    checked, key = findings.schemes[number], f"{key} {number}"
    labels, places = session.remember("cluster map", key, partial(_located, checked, cohort))
    chosen = f"cluster {key}"
    st.session_state.setdefault(chosen, 0)

    _clickable(rate_chart(checked, findings.held_out.prevalence), "Rate in each cluster", chosen)
    with st.container(border=True):
        cluster = st.segmented_control(
            "Click a cluster here, or in a chart",
            range(len(checked.clusters)),
            format_func=cluster_name,
            key=chosen,
            required=True,
            on_change=_open_patients,
        )
        _one_cluster(checked, cluster or 0, table, cohort, labels)

    left, right = st.columns(2)
    with left:
        st.subheader("How do the clusters differ?")
        st.caption(
            "Orange is above the cohort's average, blue below. Bold ones formed the clusters."
        )
        show_chart(profile_chart(checked.profile), "Cluster profiles")
    with right:
        st.subheader("Patient map")
        st.caption("Similar patients lie close together. A larger dot holds more of them.")
        _clickable(map_chart(places), "Patient map", chosen)
    clusters = tables.cluster_table(checked)
    st.markdown(
        "  \n".join(f"**{cluster_name(i)}:** {plain(who)}." for i, who in enumerate(clusters.Who))
    )
    show_table(clusters, "Clusters", COLUMN_HELP, hide="Who")
    with st.container(horizontal=True):
        download(
            "Each patient's cluster",
            lambda: csv_bytes(tables.assignment_table(table, cohort, labels)),
            "cluster assignments.csv",
        )
        if st.button("Save this scheme for new patients", icon=":material/save:"):
            keep_scheme(session.workspace(), scheme_to_save(cohort, findings, number))
            st.toast("Saved. Use it under “Place a patient”, or on the Patient page.")

    st.subheader("What does clustering add?")
    st.caption("Each scheme's lead cluster, beside the best rule that uses one variable alone.")
    show_table(tables.scheme_table(findings), "Schemes", COLUMN_HELP)


def _located(checked: CheckedScheme, cohort: Cohort) -> tuple[Indices, PatientMap]:
    labels = checked.scheme.labels(cohort)
    return labels, patient_map(cohort, checked.scheme, labels)


def _clickable(figure: go.Figure, name: str, chosen: str) -> None:
    def choose() -> None:
        if points := st.session_state[f"chart {name}"].selection.points:
            st.session_state[chosen] = int(points[-1]["customdata"][0])
            _open_patients()

    figure.update_traces(unselected={"marker": {"opacity": 0.65}})
    show_chart(figure, name, on_select=choose, selection_mode="points")


def _open_patients() -> None:
    st.session_state["cluster patients"] = True


def _one_cluster(
    checked: CheckedScheme, cluster: int, table: Table, cohort: Cohort, labels: Indices
) -> None:
    group = checked.clusters[cluster]
    st.markdown(f"**{group.size:,} patients:** {plain(checked.profile.describe(cluster))}.")
    *tiles, last = st.columns(4)
    for tile, (name, metric) in zip(tiles, tables.MEASURES.items(), strict=True):
        value, _, interval = getattr(group, name).text(metric.spec).partition(" (")
        tile.metric(metric.label, value, help=metric.help)
        tile.caption(interval.rstrip(")"))
    last.metric(tables.P_VALUE.label, plain(p_cell(group.p_adjusted)), help=tables.P_VALUE.help)
    last.caption("Confirmed as enriched" if group.confirmed else "Not confirmed as enriched")

    patients = st.expander("Its patients", key="cluster patients", on_change="rerun")
    if patients.open:
        rows = np.flatnonzero(labels == cluster)
        listed = partial(tables.patient_table, table, cohort, labels)
        with patients:
            shown = listed(rows[:MOST_PATIENTS_SHOWN])
            st.dataframe(shown, hide_index=True, height=280, alt="The cluster's patients")
            if len(rows) > len(shown):
                st.caption(f"The first {len(shown):,} of {len(rows):,}. The download has all.")
            download(
                "These patients' data", lambda: csv_bytes(listed(rows)), "cluster patients.csv"
            )
