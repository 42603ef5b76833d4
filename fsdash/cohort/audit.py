"""What in a table would mislead an analysis."""

import numpy as np

from fsdash.cohort.table import Column, Table


def left_out_by_default(table: Table) -> dict[str, str]:
    """Column name -> reason."""
    reasons = {name: _unusable(column) for name, column in table.columns.items()}
    return {name: reason for name, reason in reasons.items() if reason}


def _unusable(column: Column) -> str | None:
    present = column.values[~np.isnan(column.values)]
    if not len(present):
        return "it is empty"
    if present.min() == present.max():
        return "it has one value only"
    return {"id": "it is an identifier", "text": "it is free text"}.get(column.variable.kind)


def repeated_patient_id(table: Table) -> str | None:
    """The ID column that best tells patients apart, if any patient has several rows."""
    ids = [column for column in table.columns.values() if column.variable.kind == "id"]
    repeating = [c for c in ids if len(c.variable.levels) < table.rows - c.missing]
    if not repeating:
        return None
    return max(repeating, key=lambda column: len(column.variable.levels)).variable.name
