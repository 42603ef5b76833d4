"""`fsdash select`."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any

from fsdash.commands import common
from fsdash.commands.reading import open_table, read_options
from fsdash.errors import InputError
from fsdash.learners import CLASSIFIERS, TUNABLE, make_learner
from fsdash.risk.file import model_bytes
from fsdash.selection.settings import PRESETS, SearchSettings, tuned_text
from fsdash.studies.select.result import SelectResult
from fsdash.studies.select.run import run_select
from fsdash.studies.select.settings import SelectSettings
from fsdash.studies.select.verdict import verdict
from fsdash.swarm import OPTIMIZERS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_analysis_arguments(parser)
    add_search_arguments(parser)
    add = parser.add_argument
    add("--folds", type=int, default=SelectSettings.folds, metavar="N", help="outer folds")
    add("--repeats", type=int, default=1, metavar="N", help="repeats of the cross-validation")
    add("--existing-score", metavar="COL", help="a score column to compare the panel with")
    add("--model", type=Path, metavar="OUT", help="save the model here")
    add("--report", type=Path, metavar="OUT.html", help="write the report here")
    add("--subgroup", metavar="COL", help="add performance by this column to the report")
    add("--with-patient-data", action="store_true", help="allow a model made of patients' rows")


def add_search_arguments(parser: argparse.ArgumentParser) -> None:
    add, default = parser.add_argument, SearchSettings()
    add("--preset", choices=PRESETS, default=default.preset)
    add("--optimizer", choices=OPTIMIZERS, default=default.optimizer)
    add("--classifier", choices=CLASSIFIERS, default=default.classifier)
    add("--population", type=int, default=default.population, metavar="N", help="swarm size")
    add("--evaluations", type=int, metavar="N", help="panels tried in each search")
    common.add_repeated(parser, "--lock", "COL", "a variable that every panel must hold")
    add("--max-variables", type=int, metavar="N", help="the largest panel to try")
    add("--panel-size", type=int, metavar="N", help="cut or extend the panel to this size")
    add(
        "--tune",
        action=argparse.BooleanOptionalAction,
        help="search C and gamma along with the panel (default: only with stssa)",
    )


def search_settings(args: argparse.Namespace) -> SearchSettings:
    given: dict[str, Any] = vars(args) | {"locked": tuple(args.lock)}
    if args.tune and args.classifier not in TUNABLE:
        raise InputError(
            f"{CLASSIFIERS[args.classifier].label} has no C or gamma to tune. "
            f"--tune works with: {', '.join(TUNABLE)}."
        )
    return SearchSettings(**{field.name: given[field.name] for field in fields(SearchSettings)})


def search_flags(search: SearchSettings) -> list[str]:
    """The options of `add_search_arguments` that give these settings."""
    options = []
    for name in (field.name for field in fields(search) if field.name not in ("locked", "tune")):
        value = getattr(search, name)
        if value is not None:
            options += [f"--{name.replace('_', '-')}", str(value)]
    if search.tune is not None and search.classifier in TUNABLE:
        options.append("--tune" if search.tune else "--no-tune")
    # With "=", a name that starts with a dash is not taken for an option.
    return options + [f"--lock={name}" for name in search.locked]


def flags(settings: SelectSettings) -> list[str]:
    """The options that reproduce these settings."""
    study = ["--folds", settings.folds, "--repeats", settings.repeats, "--seed", settings.seed]
    return search_flags(settings.search) + [str(each) for each in study]


def run(args: argparse.Namespace) -> common.Output:
    search = search_settings(args)
    settings = SelectSettings(search, args.folds, args.repeats, args.seed)
    common.check_output(args.model, args.file)
    common.check_output(args.report, args.file)
    if args.model and args.report and args.model.resolve() == args.report.resolve():
        raise InputError("--model and --report name the same file. Give each its own.")
    if args.subgroup and not args.report:
        raise InputError("--subgroup adds a table to the report, so it needs --report.")
    keeps_rows = make_learner(search.classifier, search.preset).keeps_patient_rows
    if args.model and keeps_rows and not args.with_patient_data:
        raise InputError(
            f"A {CLASSIFIERS[search.classifier].label} model under the {search.preset} preset is "
            "made of the patients' rows. Add --with-patient-data to save it all the same."
        )
    table = open_table(args)
    cohort = common.audited_cohort(table, args, existing_score=args.existing_score)
    if args.subgroup:
        from fsdash.report.subgroups import subgroups_of

        subgroups_of(table, cohort, args.subgroup)  # refuses a bad column before the run
    result = run_select(cohort, settings, common.runner(args))
    if args.model:
        saved = model_bytes(result.model, with_patient_data=args.with_patient_data)
        common.write_output(args.model, saved)
    if args.report:
        from fsdash.report.document import select_report  # plotly is slow to import

        page = select_report(table, read_options(args), cohort, result, args.subgroup)
        common.write_output(args.report, page)
    return common.Output(_data(result), _text(result))


def _data(result: SelectResult) -> dict[str, Any]:
    held_out: dict[str, float] = {}
    for name, estimate in (vars(result.performance) | result.at_threshold().metrics).items():
        held_out |= {name: estimate.value, f"{name}_low": estimate.low}
        held_out[f"{name}_high"] = estimate.high
    return common.cohort_fields(result.cohort) | {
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
        "subsets_scored": sum(search.subsets_scored for search in result.searches),
        "search_seconds": sum(search.seconds for search in result.searches),
    }


def _text(result: SelectResult) -> str:
    frequency, tuned = result.frequency, result.final_search.tuned
    return "\n".join(
        [
            str(result.cohort),
            str(result.settings),
            "",
            str(verdict(result)),
            "",
            "Panel, with the share of folds that chose each variable:",
            *(f"  {frequency[name]:4.0%}  {name}" for name in result.panel),
            *(["", tuned_text(tuned)] if tuned else []),
        ]
    )
