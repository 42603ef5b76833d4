"""`fsdash score`."""

import argparse
import sys
from pathlib import Path
from typing import Any

import pandas as pd

from fsdash.commands import common, output
from fsdash.commands.reading import add_reading_arguments, open_table
from fsdash.errors import InputError
from fsdash.risk.card import cautions
from fsdash.risk.external import ExternalValidation, validate_model, validation_verdict
from fsdash.risk.file import load_model
from fsdash.risk.listing import patient_ids, risk_table, scoring_summary, with_one_remark
from fsdash.risk.scoring import score_table
from fsdash.settings import LARGEST_SEED, check_ranges
from fsdash.spreadsheet import csv_bytes
from fsdash.validation.wording import metric_table

DIFFERENCE_KEYS = ["name", "training", "file", "standardised", "missing_training", "missing_file"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="a file from select --model")
    add_reading_arguments(parser)
    add("--out", type=Path, help="write the risks here as CSV")
    add("--id", metavar="COL", help="the column that names patients (default: detected)")
    add("--outcome", metavar="COL", help="validate the model against this column")
    common.add_repeated(parser, "--positive", "VALUE", "an outcome value that means the event")
    add("--report", type=Path, metavar="OUT.html", help="write the validation here as a report")
    add("--seed", type=int, default=0, metavar="N", help="for the validation's intervals")
    add("--jobs", type=int, metavar="N", help="has no effect: scoring uses one process")


def run(args: argparse.Namespace) -> output.Output:
    check_ranges(args, {"seed": (0, LARGEST_SEED)})
    if (args.positive or args.report) and not args.outcome:
        raise InputError("--positive and --report are for a validation, which needs --outcome.")
    for path in (args.out, args.report):
        output.check_output(path, args.file, args.model)
    model, table = load_model(args.model), open_table(args)
    scored = score_table(model, table)
    patients = risk_table(
        model, scored, table.column(args.id) if args.id else patient_ids(model, table)
    )
    card, warnings = model.card.cohort, cautions(model) + scored.warnings
    for warning in warnings:
        print(warning, file=sys.stderr)
    data: dict[str, Any] = {
        "event": str(card.event),
        "synthetic": card.synthetic,
        "threshold": model.threshold,
        "warnings": warnings,
        "patients": patients.to_dict("records") if args.json else None,
    }
    lines = [f"Model of {card}", scoring_summary(model, scored)]
    if args.outcome:
        found = validate_model(model, table, args.outcome, tuple(args.positive), args.seed, scored)
        data["validation"] = _validation_data(found)
        lines += _validation_lines(found)
        if args.report:
            from fsdash.report.external import validation_report

            output.write_output(args.report, validation_report(found))
    elif not args.out and not args.json:
        lines.append(_patient_lines(patients))
    if args.out:
        output.write_output(args.out, csv_bytes(patients))
    return output.Output(data, "\n".join(lines))


def _validation_data(found: ExternalValidation) -> dict[str, Any]:
    data = output.cohort_fields(found.cohort) | {
        "training_file": found.is_training_file,
        "verdict": str(validation_verdict(found)),
        "differences": found.differences.set_axis(DIFFERENCE_KEYS, axis=1).to_dict("records"),
    }
    return data | output.estimate_fields(vars(found.performance) | found.at_threshold().metrics)


def _validation_lines(found: ExternalValidation) -> list[str]:
    metrics = metric_table(vars(found.performance) | found.at_threshold().metrics)
    tables = (metrics.drop(columns="Meaning"), found.differences)
    return ["", str(validation_verdict(found)), *(f"\n{t.to_string(index=False)}" for t in tables)]


def _patient_lines(patients: pd.DataFrame) -> str:
    shown = with_one_remark(patients).filter(["row", "id", "risk", "remark"])
    return shown.to_csv(sep="\t", index=False, float_format="%.4f", na_rep="none").rstrip("\n")
