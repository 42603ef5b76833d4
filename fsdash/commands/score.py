"""`fsdash score`."""

import argparse
from pathlib import Path

import pandas as pd

from fsdash.commands import common
from fsdash.commands.reading import add_reading_arguments, open_table
from fsdash.risk.file import load_model
from fsdash.risk.scoring import score_table
from fsdash.spreadsheet import csv_bytes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a file from select --model")
    add_reading_arguments(parser)
    parser.add_argument("--out", type=Path, help="write the risks here as CSV")


def run(args: argparse.Namespace) -> common.Output:
    common.check_output(args.out, args.file, args.model)
    model = load_model(args.model)
    scored = score_table(model, open_table(args))
    patients = [
        {
            "row": row + 1,
            "risk": risk,
            "problem": "; ".join(scored.problems.get(row, ())),
            "note": "; ".join(scored.notes.get(row, ())),
        }
        for row, risk in enumerate(scored.risks.tolist())
    ]
    card = model.card.cohort
    lines = [
        f"Risk of {card.event}, from a model of {card}",
        f"Scored {len(patients) - len(scored.problems):,} of {len(patients):,} patients.",
    ]
    if args.out:
        common.write_output(args.out, csv_bytes(pd.DataFrame(patients)))
    elif not args.json:
        lines.append(pd.DataFrame(patients).to_string(index=False, na_rep="none"))
    data = {"event": str(card.event), "synthetic": card.synthetic, "patients": patients}
    return common.Output(data, "\n".join(lines))
