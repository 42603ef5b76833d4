"""File -> Table. The dashboard, every command and batch scoring read through here."""

import hashlib
from dataclasses import replace
from pathlib import Path

import pandas as pd

from fsdash.cohort.numbers import Context
from fsdash.cohort.reading import limits
from fsdash.cohort.reading.body import Body, find_body
from fsdash.cohort.reading.delimited import text_grid
from fsdash.cohort.reading.grid import Grid
from fsdash.cohort.reading.kinds import ColumnReader
from fsdash.cohort.reading.options import DECIMAL_MARKS, SEPARATORS, Correction, ReadOptions
from fsdash.cohort.reading.workbook import is_workbook, sheet_grid
from fsdash.cohort.table import Layout, Table, require_name
from fsdash.errors import InputError


def read_table(path: str | Path, options: ReadOptions | None = None) -> Table:
    return parse_table(read_bytes(path), Path(path).name, options)


def read_bytes(path: str | Path) -> bytes:
    try:
        limits.MEGABYTES.check(Path(path).stat().st_size / 1e6, Path(path).name)
        with Path(path).open("rb") as file:
            # A pipe has no size to check.
            return file.read(None if Path(path).is_file() else limits.MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from error


def parse_table(data: bytes, name: str, options: ReadOptions | None = None) -> Table:
    options = options or ReadOptions()
    grid, layout = read_grid(data, name, options)
    body = find_body(grid, name, options.header_row)
    del grid  # the columns are copies, so this halves the text held while they are typed
    layout = replace(layout, header_row=body.header_row)
    return _typed(Table(name, hashlib.sha256(data).hexdigest(), {}, layout), body, options)


def read_grid(data: bytes, name: str, options: ReadOptions) -> tuple[Grid, Layout]:
    """The file's rows as text, titles and all."""
    limits.MEGABYTES.check(len(data) / 1e6, name)
    if not data or data.isspace():
        raise InputError(f"{name} is empty.")
    if is_workbook(data):
        return sheet_grid(data, name, options.sheet)
    if options.sheet is not None:
        raise InputError(f"{name} is not a workbook, so it has no sheet '{options.sheet}'.")
    return text_grid(data, name, options)


def table_from_frame(frame: pd.DataFrame, name: str = "data frame") -> Table:
    """A data frame, typed by the same rules as a file."""
    options = ReadOptions(encoding="utf-8", separator="comma", header_row=1)
    return parse_table(frame.to_csv(index=False, na_rep="NA").encode(), name, options)


def _typed(table: Table, body: Body, options: ReadOptions) -> Table:
    names = list(body.columns)
    given = {require_name(each.column, names, table.name): each for each in options.corrections}
    corrections = {name: given.get(name, Correction(name)) for name in names}
    readers = [ColumnReader(name, body.columns[name], corrections[name].missing) for name in names]
    context = _context(readers, table.layout)
    unnamed, notes, columns = not body.header_row, list(body.notes), {}
    for name in names:
        reader, correction = readers.pop(0), corrections[name]
        own = replace(context, chosen=DECIMAL_MARKS.get(correction.decimal or "", ""))
        column = reader.column(own, correction.kind, unnamed=unnamed)
        # Patient 99 is not a missing value.
        if options.missing and column.variable.kind != "id":
            reader = ColumnReader(name, body.columns[name], options.missing + correction.missing)
            column = reader.column(own, correction.kind, unnamed=unnamed)
        columns[name] = column
        notes += reader.notes
    return replace(table, columns=columns, notes=tuple(notes))


def _context(readers: list[ColumnReader], layout: Layout) -> Context:
    # A workbook's own numbers arrive with decimal points.
    marks = set("" if layout.sheet is None else ".")
    for reader in readers:
        if 2 * reader.numerals.readable.sum() > len(reader.texts):
            marks.update(reader.numerals.marks.decimal)
    return Context(SEPARATORS.get(layout.separator or "", ""), "".join(sorted(marks)))
