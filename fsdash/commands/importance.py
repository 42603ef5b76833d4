"""`fsdash importance`."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from fsdash.commands import common, output, search
from fsdash.errors import InputError
from fsdash.learners import CLASSIFIERS
from fsdash.risk.file import model_bytes
from fsdash.studies.importance import tables
from fsdash.studies.importance.result import ImportanceResult, descending
from fsdash.studies.importance.run import run_importance
from fsdash.studies.importance.settings import METHODS, TESTS, VIEWS, ImportanceSettings
from fsdash.studies.importance.verdict import GINI_BIAS, refit_verdict, verdict

NUMBERS = {
    "folds": (int, "folds for cross-fitting"),
    "draws": (int, "shuffles of a number for each patient (default: 20, fewer in a large cohort)"),
    "false_discovery_rate": (float, "the adjusted p at which a variable is significant"),
    "group_above": (float, "test variables that correlate beyond this as one; 1 never does"),
}
SWITCHES = {
    "on_panel": "test the panel that a search chooses, and not all variables",
    "refit": "validate a model of the significant variables",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_analysis_arguments(parser)
    # The search's options are select's, but --classifier names the tested model here.
    group = parser.add_argument_group("the test, and its search", conflict_handler="resolve")
    search.add_search_arguments(group)  # type: ignore[arg-type]
    add, default = group.add_argument, ImportanceSettings()
    add("--classifier", dest="classifiers", action="append", choices=CLASSIFIERS, help="repeatable")
    add("--search-classifier", dest="classifier", choices=CLASSIFIERS, default="kelm")
    add(
        "--method",
        action="append",
        choices=[*METHODS, "all"],
        help="repeatable; the first gives `importance` (default: conditional)",
    )
    for name, (kind, summary) in NUMBERS.items():
        add(common.flag(name), type=kind, default=getattr(default, name), metavar="N", help=summary)
    for name, summary in SWITCHES.items():
        add(common.flag(name), action="store_true", help=summary)
    add("--model", type=Path, metavar="OUT", help="save that model here; implies --refit")
    add("--with-patient-data", action="store_true", help="allow a model made of patients' rows")


def importance_settings(args: argparse.Namespace) -> ImportanceSettings:
    methods = [name for name in args.method or ["conditional"] if name != "all"]
    if "all" in (args.method or []):
        methods += [*VIEWS] if set(methods) & set(TESTS) else ["conditional", *VIEWS]
    settings = ImportanceSettings(
        methods=tuple(dict.fromkeys(methods)),
        classifiers=tuple(dict.fromkeys(args.classifiers or ImportanceSettings.classifiers)),
        search=search.search_settings(args),
        **{name: getattr(args, name) for name in (*NUMBERS, *SWITCHES, "seed")},
    )
    return replace(settings, refit=True) if args.model else settings


def flags(settings: ImportanceSettings) -> list[str]:
    """The options that reproduce these settings."""
    renamed = {"--classifier": "--search-classifier"}
    options = [renamed.get(each, each) for each in search.search_flags(settings.search)]
    for flag, names in (("--method", settings.methods), ("--classifier", settings.classifiers)):
        options += [part for name in names for part in (flag, name)]
    for name in (*NUMBERS, "seed"):
        if (value := getattr(settings, name)) is not None:
            options += [common.flag(name), str(value)]
    return options + [common.flag(name) for name in SWITCHES if getattr(settings, name)]


def run(args: argparse.Namespace) -> output.Output:
    settings = importance_settings(args)
    first = settings.classifiers[0]
    output.check_model_output(args, first)
    result = run_importance(common.open_cohort(args), settings, common.runner(args))
    if args.model and (refit := result.of().refit):
        if refit.model is None:
            raise InputError(f"{args.model} was not written. {verdict(result)}")
        saved = model_bytes(refit.model, with_patient_data=args.with_patient_data)
        output.write_output(args.model, saved)
    by_classifier = {name: _findings(result, name) for name in settings.classifiers}
    data = output.cohort_fields(result.cohort) | {"settings": settings} | by_classifier[first]
    if len(by_classifier) > 1:
        data["classifiers"] = by_classifier
    if result.gini is not None:
        data["forest_ranks"] = result.forest_ranks()
    return output.Output(data, _text(result))


def _findings(result: ImportanceResult, classifier: str) -> dict[str, Any]:
    found, scores = result.of(classifier), result.scores(classifier)
    importance, significant = scores[result.settings.methods[0]], result.significant(classifier)
    variables = []
    for place in descending(importance):
        group = int(result.group_of[place])
        entry = {"name": result.names[place], "importance": float(importance[place])}
        for key in ("p", "p_adjusted"):
            entry[key] = float(getattr(found.test, key)[group]) if found.test else None
        entry["group"] = result.groups[group]
        if found.test:
            entry |= {"significant": group in significant, "permfit": found.test.estimate(group)}
        entry |= {name: float(scores[name][place]) for name in VIEWS if name in scores}
        if found.ablation:
            entry["ablation"] = {name: each.losses[group] for name, each in found.ablation.items()}
        variables.append(entry)
    data: dict[str, Any] = {"verdict": str(verdict(result, classifier)), "auc": found.auc}
    data["variables"] = variables
    if refit := found.refit:
        data["refit"] = {
            "panel": refit.model.names if refit.model else [],
            "fold_sizes": refit.sizes,
            "held_out": refit.significant.performance,
            "all_variables": refit.all_variables.performance,
            "auc_gain": refit.comparison.auc_gain,
        }
    return data


def _text(result: ImportanceResult) -> str:
    blocks: list[Any] = [f"{result.cohort}\n{result.settings}"]
    for name, found in result.findings.items():
        blocks.append(f"{CLASSIFIERS[name].label}: {verdict(result, name)}")
        for present, table in (
            (found.test, tables.permfit_table),
            (found.shap, tables.shap_table),
            (found.ablation, tables.ablation_table),
        ):
            blocks += [table(result, name)] if present else []
        blocks += [refit_verdict(found.refit, result.candidates)] if found.refit else []
    if result.settings.refit:
        blocks.append(tables.refit_table(result))
    if result.gini is not None:
        blocks += [tables.forest_table(result), GINI_BIAS]
    if result.frequency is not None:
        shares = result.frequency
        lines = (f"  {shares[i]:4.0%}  {result.names[i]}" for i in descending(shares) if shares[i])
        blocks.append("\n".join(["Share of folds whose search chose each variable:", *lines]))
    return "\n\n".join(
        each.to_string(index=False) if hasattr(each, "columns") else str(each) for each in blocks
    )
