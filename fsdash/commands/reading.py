"""The FILE argument, and the corrections to how it is read."""

import argparse
from collections.abc import Collection
from pathlib import Path

from fsdash.cohort.reading.files import read_table
from fsdash.cohort.reading.options import DECIMAL_MARKS, SEPARATORS, ReadOptions
from fsdash.cohort.table import Table
from fsdash.cohort.variable import KINDS
from fsdash.errors import InputError
from fsdash.words import listing


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="CSV, TSV or xlsx, a patient a row")
    add = parser.add_argument_group("corrections to how FILE is read").add_argument
    add("--sheet", metavar="NAME", help="the workbook's sheet")
    add("--encoding", help="the file's text encoding, such as cp1252")
    add("--separator", choices=SEPARATORS)
    add("--header-row", type=int, metavar="N", help="the line of the headings, or 0 for none")
    repeated = {
        "--kind": ("COL=KIND", f"a column's kind: {', '.join(KINDS)}"),
        "--missing": ("[COL=]CODE", "a code that means missing, in one column or in all"),
        "--decimal": ("COL=MARK", "a column's decimal mark, which settles 1,234: point or comma"),
    }
    for flag, (metavar, summary) in repeated.items():
        add(flag, action="append", default=[], metavar=metavar, help=f"{summary} (repeatable)")


def reading_flags(options: ReadOptions) -> list[str]:
    """The flags that give these options."""
    given = [
        ("sheet", options.sheet),
        ("encoding", options.encoding),
        ("separator", options.separator),
        ("header-row", options.header_row),
        *(("missing", code) for code in options.missing),
    ]
    for each in options.corrections:
        own: list[tuple[str, str | None]] = [("kind", each.kind), ("decimal", each.decimal)]
        own += [("missing", code) for code in each.missing]
        given += [(flag, f"{each.column}={value}") for flag, value in own if value]
    return [f"--{flag}={value}" for flag, value in given if value is not None]


def read_options(args: argparse.Namespace) -> ReadOptions:
    everywhere = tuple(code for code in args.missing if "=" not in code)
    options = ReadOptions(args.encoding, args.separator, args.sheet, args.header_row, everywhere)
    for field, allowed in (("kind", KINDS), ("decimal", DECIMAL_MARKS)):
        for text in getattr(args, field):
            column, value = _column_and_value(text, field, allowed)
            options = options.corrected(column, **{field: value})
    for column, equals, code in (text.rpartition("=") for text in args.missing):
        if equals:
            options = options.corrected(column, missing=(*options.correction(column).missing, code))
    return options


def _column_and_value(text: str, flag: str, allowed: Collection[str]) -> tuple[str, str]:
    column, _, value = text.rpartition("=")
    if not column or value not in allowed:
        raise InputError(f"--{flag} takes COL=VALUE, where VALUE is one of {listing([*allowed])}.")
    return column, value


def open_table(args: argparse.Namespace) -> Table:
    return read_table(args.file, read_options(args))
