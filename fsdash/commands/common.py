"""What the commands share: their arguments, and the cohort and runner that those give."""

import argparse
import sys
from typing import Any

from fsdash.cohort.audit.checks import warning_lines
from fsdash.cohort.cohort import Cohort, CohortChoices, make_cohort
from fsdash.cohort.families import Family
from fsdash.cohort.table import Table
from fsdash.commands.reading import add_reading_arguments, open_table
from fsdash.studies.runner import Progress, Runner


class ConsoleProgress(Progress):
    def report(self, task: str, done: float, detail: object = None) -> None:
        if done == 1:
            print(f"{task}: done", file=sys.stderr, flush=True)


def add_analysis_arguments(parser: argparse.ArgumentParser, *, need_outcome: bool = True) -> None:
    add_reading_arguments(parser)
    add = parser.add_argument
    add("--outcome", metavar="COL", required=need_outcome, help="the column to predict")
    add_repeated(parser, "--positive", "VALUE", "an outcome value that means the event")
    add_repeated(parser, "--exclude", "COL", "a column to leave out")
    add_repeated(parser, "--include", "COL", "a column to use although it is left out by default")
    add("--patient-id", metavar="COL", help="keep rows with the same value in one fold")
    add(
        "--family",
        nargs="+",
        action="append",
        default=[],
        metavar=("NAME", "COL"),
        help="merge yes/no columns into one variable (repeatable)",
    )
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same answer")
    add("--jobs", type=int, default=-1, metavar="N", help="processes (default: one a core)")


def add_repeated(parser: argparse.ArgumentParser, option: str, metavar: str, summary: str) -> None:
    parser.add_argument(
        option, action="append", default=[], metavar=metavar, help=f"{summary} (repeatable)"
    )


def flag(setting: str) -> str:
    return f"--{setting.replace('_', '-')}"


def cohort_choices(args: argparse.Namespace, **further: Any) -> CohortChoices:
    lists: dict[str, Any] = {
        name: tuple(getattr(args, name)) for name in ("positive", "exclude", "include")
    }
    families = tuple(Family(name, tuple(members)) for name, *members in args.family)
    return CohortChoices(
        args.outcome, patient_id=args.patient_id, families=families, **lists, **further
    )


def open_cohort(args: argparse.Namespace, **further: Any) -> Cohort:
    return audited_cohort(open_table(args), args, **further)


def audited_cohort(table: Table, args: argparse.Namespace, **further: Any) -> Cohort:
    """Says on standard error what would inflate the results."""
    cohort = make_cohort(table, cohort_choices(args, **further))
    for line in warning_lines(table, cohort):
        print(line, file=sys.stderr)
    return cohort


def runner(args: argparse.Namespace) -> Runner:
    return Runner(args.jobs, ConsoleProgress())
