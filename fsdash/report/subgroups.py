"""Held-out performance within each group of a column, such as sex or site."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fsdash.arrays import Indices
from fsdash.charts.performance import auc_chart
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.families import with_families
from fsdash.cohort.table import Column, Table
from fsdash.errors import InputError
from fsdash.report.section import Section
from fsdash.risk.inputs import rounded
from fsdash.studies.select.result import SelectResult
from fsdash.validation.folds import FEWEST_IN_A_CLASS
from fsdash.validation.held_out import Estimate, HeldOut
from fsdash.validation.performance import measure_performance
from fsdash.validation.threshold import measure_flags
from fsdash.validation.wording import METRICS

MOST_GROUPS = 12
# A smaller group is neither named nor described, since that would describe its patients.
FEWEST_IN_A_GROUP = 10
MEASURES = ("auc", "calibration_slope", "sensitivity", "specificity")


@dataclass(frozen=True)
class Subgroups:
    """Each group's rows of the cohort."""

    column: str
    rows: dict[str, Indices]


def usual_subgroup(table: Table, cohort: Cohort) -> str | None:
    for name in ("sex", "gender"):
        with suppress(InputError):
            return subgroups_of(table, cohort, name).column
    return None


def subgroups_of(table: Table, cohort: Cohort, name: str) -> Subgroups:
    """Any column of the file will do, whether or not it is a variable of the study."""
    column = with_families(table, cohort.card.choices.families).column(name)
    name = column.variable.name
    if name == cohort.card.event.column:
        raise InputError(f"'{name}' is the outcome, so it cannot also make the subgroups.")
    labels, codes = _groups(column, cohort.table_rows)
    patients = pd.Series(cohort.patients).groupby(codes).nunique().drop(-1, errors="ignore")
    named = sorted(patients[patients >= FEWEST_IN_A_GROUP].nlargest(MOST_GROUPS).index)
    if not named:
        raise InputError(f"'{name}' makes no subgroup of {FEWEST_IN_A_GROUP} patients or more.")
    groups = {labels[code]: codes == code for code in named}
    groups |= {"(all others)": ~np.isin(codes, [*named, -1]), "(missing)": codes == -1}
    return Subgroups(name, {key: np.flatnonzero(who) for key, who in groups.items() if who.any()})


def _groups(column: Column, rows: Indices) -> tuple[tuple[str, ...], Indices]:
    """A measurement is cut into thirds."""
    labels, codes = column.categories()
    values = column.values[rows]
    if not column.variable.is_number or len(labels) <= MOST_GROUPS or np.isnan(values).all():
        return labels, codes[rows]
    texts = list(dict.fromkeys(map(rounded, np.nanquantile(values, [1 / 3, 2 / 3]))))
    middle = [f"over {texts[0]}, up to {texts[1]}"] if len(texts) == 2 else []
    codes = np.where(np.isnan(values), -1, np.searchsorted(list(map(float, texts)), values))
    return (f"up to {texts[0]}", *middle, f"over {texts[-1]}"), codes


def subgroup_section(result: SelectResult, groups: Subgroups) -> Section:
    lines, aucs = [], {}
    for name, rows in groups.rows.items():
        line = {"Group": name, "Patients": f"{len(rows):,}"}
        if len(np.unique(result.held_out.patients[rows])) >= FEWEST_IN_A_GROUP:
            outcome = result.held_out.outcome[rows]
            line["Events"] = f"{outcome.sum():,} ({outcome.mean():.1%})"
            line["Mean risk"] = f"{result.risks[:, rows].mean():.1%}"
            if found := _measures(result, rows):
                line |= {METRICS[m].label: found[m].compact(METRICS[m].spec) for m in MEASURES}
                aucs[name] = found["auc"]
        lines.append(line)
    aucs = {name: auc for name, auc in aucs.items() if np.isfinite(auc.value)}
    return Section(
        "Performance by subgroup",
        [
            f"The same held-out risks, split by {groups.column}; nothing was refitted. Brackets "
            f"hold 95% intervals. A group needs {FEWEST_IN_A_CLASS} patients with the event and "
            f"{FEWEST_IN_A_CLASS} without to be measured. Where intervals overlap widely, a "
            "difference may be chance."
        ],
        {f"AUC by {groups.column}": auc_chart(aucs)} if aucs else {},
        {f"Performance by {groups.column}": pd.DataFrame(lines).fillna("")},
    )


def _measures(result: SelectResult, rows: Indices) -> dict[str, Estimate]:
    whole, seed = result.held_out, result.settings.seed
    group = HeldOut(whole.outcome[rows], whole.patients[rows], whole.folds[:, rows])
    if np.bincount(group.outcome, minlength=2).min() < FEWEST_IN_A_CLASS:
        return {}
    flags = measure_flags(group, result.flagged()[:, rows], seed)
    return vars(measure_performance(group, result.risks[:, rows], seed)) | flags.metrics
