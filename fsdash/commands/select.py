"""`fsdash select`."""

import argparse
from pathlib import Path
from typing import Any

from fsdash.commands import common, output, search
from fsdash.commands.reading import open_table, read_options
from fsdash.errors import InputError
from fsdash.risk.file import model_bytes
from fsdash.selection.settings import tuned_text
from fsdash.studies.select.result import SelectResult
from fsdash.studies.select.run import run_select
from fsdash.studies.select.settings import SelectSettings
from fsdash.studies.select.verdict import verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_analysis_arguments(parser)
    search.add_search_arguments(parser)
    search.add_fold_arguments(parser)
    add = parser.add_argument
    add("--existing-score", metavar="COL", help="a score column to compare the panel with")
    add("--model", type=Path, metavar="OUT", help="save the model here")
    add("--report", type=Path, metavar="OUT.html", help="write the report here")
    add("--subgroup", metavar="COL", help="add performance by this column to the report")
    add("--with-patient-data", action="store_true", help="allow a model made of patients' rows")


def flags(settings: SelectSettings) -> list[str]:
    """The options that reproduce these settings."""
    return search.study_flags(settings)


def run(args: argparse.Namespace) -> output.Output:
    settings = SelectSettings(search.search_settings(args), args.folds, args.repeats, args.seed)
    output.check_model_output(args, args.classifier)
    output.check_output(args.report, args.file)
    if args.model and args.report and args.model.resolve() == args.report.resolve():
        raise InputError("--model and --report name the same file. Give each its own.")
    if args.subgroup and not args.report:
        raise InputError("--subgroup adds a table to the report, so it needs --report.")
    table = open_table(args)
    cohort = common.audited_cohort(table, args, existing_score=args.existing_score)
    if args.subgroup:
        from fsdash.report.subgroups import subgroups_of

        subgroups_of(table, cohort, args.subgroup)  # refuses a bad column before the run
    result = run_select(cohort, settings, common.runner(args))
    if args.model:
        saved = model_bytes(result.model, with_patient_data=args.with_patient_data)
        output.write_output(args.model, saved)
    if args.report:
        from fsdash.report.document import select_report  # plotly is slow to import

        page = select_report(table, read_options(args), cohort, result, args.subgroup)
        output.write_output(args.report, page)
    return output.Output(_data(result), _text(result))


def _data(result: SelectResult) -> dict[str, Any]:
    held_out = output.estimate_fields(vars(result.performance) | result.at_threshold().metrics)
    return output.cohort_fields(result.cohort) | {
        "settings": result.settings,
        "verdict": str(verdict(result)),
        "panel": result.panel,
        "frequency": result.frequency,
        "tuned": result.final_search.tuned,
        "stability": result.stability,
        "threshold": result.model.threshold,
        "held_out": held_out,
        "baselines": {
            name: vars(baseline.comparison) | {"variables": baseline.variables}
            for name, baseline in result.baselines.items()
        },
        "auc_by_size": result.auc_by_size,
        "optimistic_search_auc": result.search_auc,
        "subsets_scored": sum(each.subsets_scored for each in result.searches),
        "search_seconds": sum(each.seconds for each in result.searches),
    }


def _text(result: SelectResult) -> str:
    tuned = result.final_search.tuned
    return "\n".join(
        [
            str(result.cohort),
            str(result.settings),
            "",
            str(verdict(result)),
            "",
            *output.frequency_lines(result.panel, result.frequency),
            *(["", tuned_text(tuned)] if tuned else []),
        ]
    )
