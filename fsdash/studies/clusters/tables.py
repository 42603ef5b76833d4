"""A cluster study's tables, as shown and as downloaded."""

import numpy as np
import pandas as pd

from fsdash.arrays import Indices
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.identifiers import id_column
from fsdash.cohort.table import Table
from fsdash.studies.clusters.result import CheckedScheme, Findings
from fsdash.subgroups.combinations import Combinations
from fsdash.subgroups.confirmation import Group
from fsdash.subgroups.scheme import cluster_name
from fsdash.validation.wording import Metric, p_cell

MEASURES = {
    "rate": Metric(
        "Held-out rate", "Of the cluster's held-out patients, the share with the event.", ".1%"
    ),
    "lift": Metric(
        "Lift", "That rate over the rate in all held-out patients. 1 is no excess.", ".1f"
    ),
    "captured": Metric(
        "Cases captured", "Of all held-out patients with the event, the share in it.", ".0%"
    ),
}
P_VALUE = Metric(
    "Adjusted p",
    "The chance of an excess this large by luck, allowing for every cluster and rule shown. "
    "Under 0.05 counts as confirmed.",
)


def cluster_table(checked: CheckedScheme) -> pd.DataFrame:
    return pd.DataFrame(
        {"Cluster": cluster + 1} | _cells(group) | {"Who": checked.profile.describe(cluster)}
        for cluster, group in enumerate(checked.clusters)
    )


def scheme_table(findings: Findings) -> pd.DataFrame:
    """Each scheme's lead cluster, and then the one-variable rule."""
    rows = [
        {"Lead cluster of": f"Scheme {number}: {each.scheme}"} | _cells(each.clusters[0])
        for number, each in enumerate(findings.schemes, 1)
    ]
    if single := findings.single:
        rows.append({"Lead cluster of": f"One-variable rule: {single.rule}"} | _cells(single.group))
    return pd.DataFrame(rows)


def _cells(group: Group) -> dict[str, object]:
    return {
        "Patients": group.size,
        "Held-out events": f"{group.held_out_events:,} of {group.held_out_size:,}",
        "Rate (95% CI)": group.rate.compact(".1%"),
        "Lift": round(group.lift.value, 1),
        "Cases captured": f"{group.captured.value:.0%}",
        P_VALUE.label: p_cell(group.p_adjusted),
    }


def combination_table(combinations: Combinations) -> pd.DataFrame:
    """The clearest difference first."""
    return pd.DataFrame(
        {
            "Combination": str(each),
            "Length": len(each.members),
            "Cases": each.cases,
            "% of cases": round(100 * each.in_cases, 1),
            "Controls": each.controls,
            "% of controls": round(100 * each.in_controls, 2),
            "Ratio": round(each.ratio, 2),
            P_VALUE.label: p_cell(each.p_adjusted),
        }
        for each in sorted(combinations.found, key=lambda each: (each.p, -each.cases))
    )


def assignment_table(table: Table, cohort: Cohort, labels: Indices) -> pd.DataFrame:
    """Each row's place among the file's patients, its ID if it has one, and its cluster."""
    names = np.array([cluster_name(cluster) for cluster in range(labels.max(initial=0) + 1)])
    columns = [pd.Series(cohort.table_rows + 1, name="Row")]
    chosen = cohort.card.choices.patient_id
    if ids := table.column(chosen) if chosen else id_column(table):
        columns.append(pd.Series(np.asarray(ids.cells)[cohort.table_rows], name=ids.variable.name))
    return _side_by_side([*columns, pd.Series(names[labels], name="Cluster")])


def patient_table(table: Table, cohort: Cohort, labels: Indices, rows: Indices) -> pd.DataFrame:
    """Those rows' assignments, outcomes and values."""
    some = cohort.take(rows)
    outcome = table.column(cohort.card.event.column)
    columns = [series for _, series in assignment_table(table, some, labels[rows]).items()]
    columns.append(pd.Series(outcome.cells[some.table_rows], name=outcome.variable.name))
    for variable, values in zip(some.variables, some.values.T, strict=True):
        if variable.levels:
            codes = np.nan_to_num(values, nan=-1).astype(int)
            values = pd.Categorical.from_codes(codes, variable.levels)
        columns.append(pd.Series(values, name=variable.name))
    return _side_by_side(columns)


def _side_by_side(columns: list[pd.Series]) -> pd.DataFrame:
    """The file may have a column called "Row" or "Cluster" too."""
    named: dict[str, pd.Series] = {}
    for column in columns:
        name = str(column.name)
        while name in named:
            name += " (2)"
        named[name] = column
    return pd.DataFrame(named)
