"""The options for a search and its folds, which several commands take."""

import argparse
from dataclasses import fields
from typing import Any

from fsdash.commands import common
from fsdash.errors import InputError
from fsdash.learners import CLASSIFIERS, TUNABLE
from fsdash.selection.settings import PRESETS, SearchSettings
from fsdash.studies.select.settings import SelectSettings
from fsdash.swarm import OPTIMIZERS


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


def add_fold_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--folds", type=int, default=SelectSettings.folds, metavar="N", help="outer folds")
    add("--repeats", type=int, default=1, metavar="N", help="repeats of the cross-validation")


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
            options += [common.flag(name), str(value)]
    if search.tune is not None and search.classifier in TUNABLE:
        options.append("--tune" if search.tune else "--no-tune")
    # With "=", a name that starts with a dash is not taken for an option.
    return options + [f"--lock={name}" for name in search.locked]


def study_flags(settings: SelectSettings) -> list[str]:
    """The options that reproduce these settings."""
    study = ["--folds", settings.folds, "--repeats", settings.repeats, "--seed", settings.seed]
    return search_flags(settings.search) + [str(each) for each in study]
