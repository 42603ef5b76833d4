"""`fsdash inspect`."""

import argparse
from pathlib import Path
from typing import Any

import pandas as pd

from fsdash.cohort import describe, overview
from fsdash.cohort.audit.checks import audit
from fsdash.cohort.audit.sample_size import SampleSize
from fsdash.cohort.cohort import Cohort, make_cohort
from fsdash.cohort.finding import Finding
from fsdash.cohort.table import Table
from fsdash.commands import common, output
from fsdash.commands.reading import open_table
from fsdash.errors import InputError
from fsdash.spreadsheet import csv_bytes
from fsdash.words import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_analysis_arguments(parser, need_outcome=False)
    parser.add_argument("--table-one", type=Path, metavar="OUT", help="write Table 1 here as CSV")


def run(args: argparse.Namespace) -> output.Output:
    if args.outcome is None and (args.positive or args.table_one):
        raise InputError("--positive and --table-one need an --outcome.")
    output.check_output(args.table_one, args.file)
    table = open_table(args)
    cohort = None if args.outcome is None else make_cohort(table, common.cohort_choices(args))
    excluded = {table.column(name).variable.name for name in args.exclude if cohort is None}
    findings = [finding for finding in audit(table, cohort) if finding.column not in excluded]
    if cohort and args.table_one:
        text = describe.table_one_text(describe.table_one(cohort))
        output.write_output(args.table_one, csv_bytes(text))
    return output.Output(_data(table, cohort, findings), _text(table, cohort, findings))


def _data(table: Table, cohort: Cohort | None, findings: list[Finding]) -> dict[str, Any]:
    data: dict[str, Any] = {"cohort": table.name, "rows": table.rows, "events": None}
    if cohort is not None:
        data |= output.cohort_fields(cohort.card)
        data |= {"variables": cohort.names, "sample_size": SampleSize.of(cohort)}
    return data | {
        "rows_in_file": table.rows,
        "read_as": table.layout,
        "columns": [overview.ColumnSummary.of(column) for column in table.columns.values()],
        "findings": findings,
        "changes": overview.changes(table),
    }


def _text(table: Table, cohort: Cohort | None, findings: list[Finding]) -> str:
    size = f"{counted(table.rows, 'row')} and {counted(len(table.columns), 'column')}"
    lines = [f"{table.name}: {size}, read as {table.layout}."]
    if cohort is None:
        lines.append("Give --outcome to check for leaks of the outcome too.")
    else:
        lines += [
            "",
            _aligned(describe.patient_flow(table, cohort)),
            "",
            str(SampleSize.of(cohort)),
        ]
    lines += ["", _aligned(overview.column_table(table))]
    groups = {
        label: [finding for finding in findings if finding.level == level]
        for level, label in overview.LEVEL_LABELS.items()
    }
    for title, group in ({"Changes made on reading": overview.changes(table)} | groups).items():
        if group:
            lines += ["", f"{title}:", *(f"  {finding}" for finding in group)]
    # A heading or a cell must not send control codes to the terminal.
    return "\n".join("".join(filter(str.isprintable, s)) for s in "\n".join(lines).split("\n"))


def _aligned(frame: pd.DataFrame) -> str:
    return frame.to_string(index=False, na_rep="", float_format="{:.6g}".format, max_colwidth=44)
