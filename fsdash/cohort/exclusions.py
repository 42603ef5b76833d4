"""The columns that are left out unless the user puts them back. Every job runs this."""

import numpy as np

from fsdash.arrays import Floats, Indices
from fsdash.cohort.outcome import Event, label_rows
from fsdash.cohort.table import Column, Table

NEARLY_EMPTY = 0.9
FEWEST_TO_PROVE_A_COPY = 10
KIND_REASONS = {
    "id": "it is an identifier",
    "date": "it is a date",
    "text": "it is free text, or has too many different values",
}


def left_out_by_default(table: Table, event: Event | None = None) -> dict[str, str]:
    """Column name -> reason. Given the event, its copies are among them."""
    reasons = {name: _unusable(column) for name, column in table.columns.items()}
    if event is not None and event.column in reasons:
        del reasons[event.column]
        labels = label_rows(table, event)
        codes = np.where(labels < 0, -1, table.columns[event.column].categories()[1])
        for name, reason in reasons.items():
            if not reason and _copies(table.columns[name].values, codes, labels):
                reasons[name] = "it is a copy or an inverse of the outcome"
    return {name: reason for name, reason in reasons.items() if reason}


def _unusable(column: Column) -> str | None:
    share = column.missing / len(column.values)
    if share == 1:
        return "it is empty"
    levels = column.variable.levels[:50]
    if column.variable.kind == "text" and 2 * sum(map(_starts_with_number, levels)) > len(levels):
        return "its numbers are mixed with words, units or other signs"
    if column.variable.kind in KIND_REASONS:
        return KIND_REASONS[column.variable.kind]
    if np.nanmin(column.values) == np.nanmax(column.values):
        blanks = " (if a blank means no, write that in the file)" if share else ""
        return f"it has one value only{blanks}"
    return f"it is nearly empty ({share:.1%} missing)" if share > NEARLY_EMPTY else None


def _starts_with_number(text: str) -> bool:
    return text.lstrip("<>$€£ -")[:1].isdigit()


def _copies(values: Floats, codes: Indices, labels: Indices) -> bool:
    """Whether each outcome value always comes with one value, which the other class never has."""
    both = (codes >= 0) & ~np.isnan(values)
    if both.sum() < max(FEWEST_TO_PROVE_A_COPY, (codes >= 0).sum() / 2, 3 * codes.max()):
        return False
    values, codes, labels = values[both], codes[both], labels[both]
    partner = np.zeros(codes.max() + 1)
    partner[codes] = values
    if (partner[codes] != values).any():
        return False
    with_event, without = (set(np.unique(values[labels == label])) for label in (1, 0))
    return bool(with_event and without) and with_event.isdisjoint(without)
