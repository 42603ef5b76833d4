"""Cuts the patients' rows out of a grid, and names their columns."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from fsdash.cohort.cells import tidy
from fsdash.cohort.finding import Finding
from fsdash.cohort.reading import limits
from fsdash.cohort.reading.grid import Grid
from fsdash.cohort.reading.header import Top, footer_rows, repeats_of
from fsdash.cohort.table import name_key
from fsdash.cohort.texts import Texts, lengths
from fsdash.errors import InputError
from fsdash.words import counted


@dataclass(frozen=True)
class Body:
    columns: dict[str, Texts]
    header_row: int
    notes: list[Finding]


def find_body(grid: Grid, name: str, header_row: int | None) -> Body:
    filled = grid.take(grid.reaches > 0)
    header, start, has_units = _place_header(filled, name, header_row)
    headings = [] if header is None else [tidy(text) for text in filled.row(header)]
    body = filled.take(slice(start + has_units, None))
    repeats = repeats_of(filled.row(header), body) if header is not None else np.empty(0, int)
    body = body.take(np.delete(np.arange(len(body)), repeats))
    if not len(body):
        raise InputError(f"{name} has a header but no patients.")
    footer = footer_rows(body)
    body = body.take(slice(len(body) - footer))
    among = (grid.lines > body.lines[0]) & (grid.lines < body.lines[-1])
    skipped = {
        "above the table": start if header is None else header,
        "of units or labels under the headings": int(has_units),
        "with nothing in any cell": int((among & (grid.reaches == 0)).sum()),
        "repeating the headings": len(repeats),
        "of totals or remarks below the table": footer,
    }
    notes = [
        Finding("change", "", f"Skipped {counted(count, 'row')} {what}.")
        for what, count in skipped.items()
        if count
    ]
    width = len(headings) or int(np.bincount(body.widths).argmax())
    named = width if header is None else int(filled.reaches[header])
    notes += _check_widths(body, width, named, name)
    width = min(width, max(int(body.reaches.max()), named))
    limits.CELLS.check(len(body) * width, name)
    columns = _named_columns(body, (headings or [""] * width)[:width], notes)
    return Body(columns, 0 if header is None else int(filled.lines[header]), notes)


def _place_header(filled: Grid, name: str, line: int | None) -> tuple[int | None, int, bool]:
    """The header's index, that of the next row, and whether that row holds units."""
    if line is None:
        top = Top.of(filled)
        header, start = top.header()
        return header, start, header is not None and top.is_units(start)
    if line == 0:
        return None, 0, False
    if line not in filled.lines:
        raise InputError(f"Row {line} of {name} is empty, so it cannot be the header row.")
    header = int(filled.lines.searchsorted(line))
    return header, header + 1, Top.of(filled.take(slice(header, None))).is_units(1)


def _check_widths(body: Grid, width: int, named: int, name: str) -> list[Finding]:
    """`width` counts the header's cells, and `named` those up to its last heading."""
    too_long = (body.widths > width) & (body.reaches > named)
    if too_long.any():
        row = int(too_long.argmax())
        raise InputError(
            f"Line {body.lines[row]:,} of {name} has {body.widths[row]:,} cells, but the table "
            f"has {counted(width, 'column')}. Put quotation marks around any cell that holds the "
            "separator, or correct the header row or the separator."
        )
    usual = np.bincount(body.widths).argmax()
    uneven = {"fewer": body.widths < named, "more": body.widths > max(width, usual)}
    return [
        Finding(
            "check",
            "",
            f"{counted(int(rows.sum()), 'row')} had {how} cells than there are columns, the first "
            f"on line {body.lines[rows.argmax()]:,}. Check that no value is in the wrong column.",
        )
        for how, rows in uneven.items()
        if rows.any()
    ]


def _named_columns(body: Grid, headings: list[str], notes: list[Finding]) -> dict[str, Texts]:
    columns: dict[str, Texts] = {}
    taken = {name_key(heading) for heading in headings}
    uses: Counter[str] = Counter()
    for index, heading in enumerate(headings):
        cells = body.column(index)
        if not heading and not lengths(cells).any():
            continue
        name = stem = heading or f"Column {index + 1}"
        while name in columns or (name != heading and name_key(name) in taken):
            uses[stem] += 1
            name = f"{stem} ({uses[stem] + 1})"
        if name != heading and any(headings):
            why = "repeats another" if heading else "is blank"
            notes.append(Finding("change", name, f"Named so because its heading {why}."))
        columns[name] = cells
    if dropped := len(headings) - len(columns):
        notes.append(Finding("change", "", f"Skipped {counted(dropped, 'empty column')}."))
    return columns
