"""A cohort in numbers: who was counted, Table 1, missing values and correlations."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fsdash.arrays import Floats
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.group_tests import Difference, level_difference, mean_difference
from fsdash.cohort.table import Table
from fsdash.cohort.variable import Variable
from fsdash.validation.wording import p_cell

SKEWED = 1.0
CORRELATION_ROWS = 5000
TABLE_ONE_NOTE = (
    "Numbers are mean (SD), after the median [IQR] where skewed; their P value compares the means. "
    "Levels are count (%) of those with a value. "
    "P values are not adjusted for the number of variables. A standardised difference "
    "over 0.1 marks a real imbalance between the groups."
)


def patient_flow(table: Table, cohort: Cohort) -> pd.DataFrame:
    card = cohort.card
    steps = {
        "Rows in the file": table.rows,
        "Left out for a missing or unknown outcome": table.rows - card.rows,
        "Analysed": card.rows,
        f"With the event ({card.event})": card.events,
        "Without the event": card.rows - card.events,
    }
    if (patients := len(np.unique(cohort.patients))) < card.rows:
        steps["Different patients among those analysed"] = patients
    return pd.DataFrame({"Step": list(steps), "Rows": list(steps.values())})


def table_one(cohort: Cohort) -> pd.DataFrame:
    """Each variable by outcome, with a row for each level of a category."""
    with_event = cohort.outcome == 1
    sizes = (len(with_event), with_event.sum(), (~with_event).sum())
    groups = [f"{n} (n={s:,})" for n, s in zip(("All", "Event", "No event"), sizes, strict=True)]
    rows = []
    for variable, values in zip(cohort.variables, cohort.values.T, strict=True):
        present = ~np.isnan(values)
        parts = [values[present & group] for group in (True, with_event, ~with_event)]
        difference = _difference(variable, *parts[1:])
        once = [int((~present).sum()), difference.p, difference.test, difference.standardised]
        for summary in _summaries(variable, parts):
            rows.append([variable.name, *summary, *once])
            once = [None, np.nan, "", np.nan]
    names = ["Variable", "Shown as", *groups, "Missing", "P", "Test", "Standardised difference"]
    return pd.DataFrame(rows, columns=names).astype({"Missing": "Int64"})


def table_one_text(table: pd.DataFrame) -> pd.DataFrame:
    """`table_one`, rounded for reading."""
    shown = {
        "Missing": lambda count: f"{count:,.0f}",
        "P": p_cell,
        "Standardised difference": lambda difference: f"{difference:.2f}",
    }
    return table.assign(
        **{
            name: ["" if pd.isna(value) else show(value) for value in table[name]]
            for name, show in shown.items()
        }
    )


def _difference(variable: Variable, with_event: Floats, without: Floats) -> Difference:
    if variable.is_number:
        return mean_difference(with_event, without)
    return level_difference(np.array([_counts(variable, part) for part in (with_event, without)]))


def _counts(variable: Variable, values: Floats) -> np.ndarray:
    return np.bincount(values.astype(int), minlength=len(variable.levels))


def _summaries(variable: Variable, parts: list[Floats]) -> Iterator[list[str]]:
    if not variable.is_number:
        counts = [_counts(variable, part) for part in parts]
        for level in range(variable.kind == "binary", len(variable.levels)):
            shares = (f"{c[level]:,} ({c[level] / max(c.sum(), 1):.1%})" for c in counts)
            yield [variable.levels[level], *shares]
        return
    everyone = parts[0] if len(parts[0]) else np.zeros(1)
    spread = everyone.std() or 1.0
    skewed = abs(np.mean(((everyone - everyone.mean()) / spread) ** 3)) > SKEWED
    by_median = skewed or variable.kind == "date"
    scale = (np.ptp(np.quantile(everyone, [0.25, 0.75])) if by_median else 0) or spread
    decimals = max(0, 1 - int(np.floor(np.log10(scale))), int(scale < 100))

    def show(value: float) -> str:
        return variable.show(value) if variable.kind == "date" else f"{value:,.{decimals}f}"

    def median(part: Floats) -> str:
        return "{} [{}, {}]".format(*map(show, np.quantile(part, [0.5, 0.25, 0.75])))

    def mean(part: Floats) -> str:
        return f"{show(part.mean())} ({show(part.std(ddof=1))})"

    # Welch's test compares means, so a skewed variable shows its means too.
    shown = [("median [IQR]", median)] * int(by_median)
    shown += [("mean (SD)", mean)] * (variable.kind != "date")
    for name, summary in shown:
        yield [name, *(summary(part) if len(part) > 1 else "too few" for part in parts)]


def missing_shares(cohort: Cohort) -> pd.DataFrame:
    """For each variable with gaps, the share missing by outcome. The most missing come first."""
    gaps = np.isnan(cohort.values)
    groups = {
        "All": gaps,
        "Event": gaps[cohort.outcome == 1],
        "No event": gaps[cohort.outcome == 0],
    }
    shares = {name: rows.sum(axis=0) / max(len(rows), 1) for name, rows in groups.items()}
    frame = pd.DataFrame(shares, index=cohort.names)
    return frame[frame["All"] > 0].sort_values("All", ascending=False, kind="stable")


def correlations(cohort: Cohort, most: int) -> pd.DataFrame:
    """Spearman's, among the `most` numbers and yes/no variables that are closest to the outcome."""
    ordered = [at for at, variable in enumerate(cohort.variables) if len(variable.levels) <= 2]
    rows = np.random.default_rng(0).permutation(len(cohort.outcome))[:CORRELATION_ROWS]
    frame = pd.DataFrame(cohort.values[rows][:, ordered])
    frame.columns = pd.Index([cohort.variables[at].name for at in ordered])
    if len(ordered) > most:
        means = frame.rank(pct=True).groupby(cohort.outcome[rows]).mean()
        closest = (means.max() - means.min()).fillna(0).nlargest(most).index
        frame = frame.loc[:, frame.columns.isin(closest)]
    return frame.corr("spearman", min_periods=10)
