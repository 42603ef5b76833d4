"""Scored patients as a table, in the file's order."""

import numpy as np
import pandas as pd

from fsdash.cohort.identifiers import id_column
from fsdash.cohort.table import Column, Table
from fsdash.risk.model import RiskModel
from fsdash.risk.scoring import ScoredPatients


def patient_ids(model: RiskModel, table: Table) -> Column | None:
    """The column that named patients in training, if it is here; else the likeliest one."""
    named = model.card.cohort.choices.patient_id
    return (table.find(named) if named else None) or id_column(table)


def risk_table(model: RiskModel, scored: ScoredPatients, ids: Column | None) -> pd.DataFrame:
    """`rate_low` and `rate_high` bound the true event rate among patients given that risk."""
    rows = range(len(scored.risks))
    table = pd.DataFrame({"row": np.add(rows, 1)})
    if ids:
        table["id"] = np.asarray(ids.cells)
    table["risk"] = scored.risks
    _, table["rate_low"], table["rate_high"] = model.reliability.rates(scored.risks)
    flagged = pd.Series(scored.risks >= model.threshold, dtype="boolean")
    table["flagged"] = flagged.where(scored.usable)
    table["problem"] = ["; ".join(scored.problems.get(row, ())) for row in rows]
    notes = ["; ".join(scored.notes.get(row, ())) for row in rows]
    table["note"] = pd.Series(notes).where(scored.usable, "")
    return table


def with_one_remark(patients: pd.DataFrame) -> pd.DataFrame:
    """For a screen. A row has a problem or a note, never both."""
    remarks = patients["problem"] + patients["note"]
    return patients.drop(columns=["problem", "note"]).assign(remark=remarks)


def scoring_summary(model: RiskModel, scored: ScoredPatients) -> str:
    total, usable = len(scored.risks), scored.usable
    flagged = int((scored.risks >= model.threshold).sum())
    noted = int(usable[list(scored.notes)].sum())
    said = f"Scored {usable.sum():,} of {total:,} patients for {model.card.cohort.event}."
    if usable.any():
        said += f" At or above the threshold of {model.threshold:.1%}: {flagged:,}."
    return said + (f" With a missing or unusual value: {noted:,}." if noted else "")
