"""How a file was read, as tables for the page, the command and the report."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fsdash.cohort.cells import is_flag, to_numbers
from fsdash.cohort.finding import Finding
from fsdash.cohort.table import Column, Table
from fsdash.cohort.variable import Kind

LEVEL_LABELS = {"serious": "Serious", "check": "Worth a look", "left out": "Left out"}


@dataclass(frozen=True)
class ColumnSummary:
    """A yes/no column's `mean` is its share of yes. `levels` is empty for IDs and free text."""

    name: str
    kind: Kind
    missing: int
    mean: float | None
    levels: tuple[str, ...]

    @classmethod
    def of(cls, column: Column) -> "ColumnSummary":
        variable = column.variable
        levels = variable.levels if variable.kind in ("binary", "category") else ()
        present = column.values[~np.isnan(column.values)]
        mean = np.nan
        if len(present) and (variable.kind == "number" or is_flag(levels)):
            mean = present.mean()
        elif variable.kind == "binary":
            mean = to_numbers(levels)[present.astype(int)].mean()
        known = None if np.isnan(mean) else float(mean)
        return cls(variable.name, variable.kind, column.missing, known, levels)


def column_table(table: Table) -> pd.DataFrame:
    summaries = map(ColumnSummary.of, table.columns.values())
    rows = [(s.name, s.kind, s.missing, s.mean, ", ".join(s.levels)) for s in summaries]
    frame = pd.DataFrame(rows, columns=["Column", "Kind", "Missing", "Mean", "Levels"])
    return frame.astype({"Mean": float})


def changes(table: Table) -> list[Finding]:
    return [note for note in table.notes if note.level == "change"]


def finding_table(findings: Iterable[Finding], *, examples: bool) -> pd.DataFrame:
    """Examples are patients' cells, so they are for the screen alone."""
    rows = [
        (
            LEVEL_LABELS.get(each.level, "Changed"),
            each.column or "Whole file",
            each.with_example if examples else each.message,
        )
        for each in findings
    ]
    return pd.DataFrame(rows, columns=["Level", "Column", "Note"])
