"""`fsdash survival`."""

import argparse
from typing import Any

from fsdash.commands import common, output, search
from fsdash.studies.survival.result import SurvivalResult
from fsdash.studies.survival.run import run_survival
from fsdash.studies.survival.settings import IN_A_YEAR, SurvivalSettings, unit_in
from fsdash.studies.survival.tables import group_table
from fsdash.studies.survival.verdict import censoring_text, verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_analysis_arguments(parser)
    add = parser.add_argument
    add("--time", required=True, metavar="COL", help="time to the event, or to the last contact")
    add("--horizon", required=True, type=float, metavar="T", help="in the time column's unit")
    add("--unit", choices=IN_A_YEAR, help="names that unit, if the column's name does not")
    search.add_search_arguments(parser)
    search.add_fold_arguments(parser)


def settings_from(args: argparse.Namespace) -> SurvivalSettings:
    chosen, unit = search.search_settings(args), args.unit or unit_in(args.time)
    return SurvivalSettings(args.horizon, chosen, args.folds, args.repeats, args.seed, unit)


def flags(settings: SurvivalSettings) -> list[str]:
    """The options that reproduce these settings. --time is among the cohort's choices."""
    unit = ["--unit", settings.unit] if settings.unit else []
    return ["--horizon", f"{settings.horizon:.15g}", *unit, *search.study_flags(settings.select)]


def run(args: argparse.Namespace) -> output.Output:
    settings, cohort = settings_from(args), common.open_cohort(args, follow_up=args.time)
    result = run_survival(cohort, settings, common.runner(args))
    return output.Output(_data(result), _text(result))


def _data(result: SurvivalResult) -> dict[str, Any]:
    data = output.cohort_fields(result.cohort) | {
        "settings": result.settings,
        "verdict": str(verdict(result)),
        "at_horizon": result.flow,
        "panel": result.panel,
        "added_for_time": result.added_for_time,
        "frequency": result.frequency,
        "beats_median": result.beats_median,
    }
    data |= output.estimate_fields(vars(result.scores))
    data["risk_groups"] = [
        {name: getattr(group, name) for name in ("label", "patients", "mean_risk", "observed_risk")}
        for group in result.groups
    ]
    return data


def _text(result: SurvivalResult) -> str:
    panel = [
        *output.frequency_lines(result.panel, result.frequency),
        *(f"        {name} (for the time only)" for name in result.added_for_time),
    ]
    parts = (
        f"{result.cohort}\n{result.settings}",
        verdict(result),
        " ".join(censoring_text(result)),
        "\n".join(panel),
        group_table(result).to_string(index=False),
    )
    return "\n\n".join(map(str, parts))
