"""`fsdash compare`."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from fsdash.commands import common, output, search
from fsdash.errors import InputError
from fsdash.hosting import personal_folder
from fsdash.learners import CLASSIFIERS
from fsdash.selection.settings import SearchSettings
from fsdash.studies.compare.checkpoints import Checkpoints
from fsdash.studies.compare.result import Cell, CompareResult
from fsdash.studies.compare.run import run_compare
from fsdash.studies.compare.settings import CompareSettings
from fsdash.studies.compare.tables import MEASURES, method_table
from fsdash.studies.compare.verdict import rank_text, verdict
from fsdash.studies.dask_runner import DaskRunner
from fsdash.swarm import OPTIMIZERS
from fsdash.validation.rank_tests import friedman


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_analysis_arguments(parser)
    search.add_search_arguments(parser)
    search.add_fold_arguments(parser)
    add = parser.add_argument_group("the grid", conflict_handler="resolve").add_argument
    for name, registry in (("optimizer", OPTIMIZERS), ("classifier", CLASSIFIERS)):
        usual = " ".join(getattr(CompareSettings, f"{name}s"))
        summary = f"repeatable (default: {usual})"
        add(f"--{name}", dest=f"{name}s", action="append", choices=registry, help=summary)
    add(
        "--scheduler", metavar="ADDRESS", help="send the cohort to this Dask cluster, and run there"
    )
    add(
        "--cells", type=Path, metavar="FOLDER", help="keep the cells here, for later grids to reuse"
    )
    parser.set_defaults(optimizer=SearchSettings.optimizer, classifier=SearchSettings.classifier)


def settings_from(args: argparse.Namespace) -> CompareSettings:
    return CompareSettings(
        tuple(args.optimizers or CompareSettings.optimizers),
        tuple(args.classifiers or CompareSettings.classifiers),
        search.search_settings(args),
        args.folds,
        args.repeats,
        args.seed,
    )


def flags(settings: CompareSettings) -> list[str]:
    """The options that reproduce these settings."""
    shared = search.study_flags(settings.shared)
    for name, chosen in (("optimizer", settings.optimizers), ("classifier", settings.classifiers)):
        place = shared.index(f"--{name}")
        shared[place : place + 2] = [word for each in chosen for word in (f"--{name}", each)]
    return shared


def run(args: argparse.Namespace) -> output.Output:
    settings, cohort = settings_from(args), common.open_cohort(args)
    runner = replace(common.runner(args), parts=_cells_folder(args.cells))
    if args.scheduler:
        runner = DaskRunner(**vars(runner), scheduler=args.scheduler)
    kept = Checkpoints(runner.parts, cohort, settings)
    if done := sum(len(cell.folds) for pair in settings.pairs if (cell := kept.load(pair))):
        print(f"Resuming: {done} folds were finished earlier.", file=sys.stderr)
    try:
        result = run_compare(cohort, settings, runner)
    except KeyboardInterrupt:
        if runner.parts:
            print("Stopped. The same command resumes from the finished folds.", file=sys.stderr)
        raise
    if args.cells is None:
        kept.discard()
    return output.Output(_data(result), _text(result))


def _cells_folder(chosen: Path | None) -> Path | None:
    """A home that cannot be written to costs only the means to resume."""
    folder = chosen or personal_folder().with_name("unfinished comparisons")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        if chosen:
            raise InputError(f"Cannot keep cells in {chosen}: {error.strerror}.") from error
        return None
    return folder


def _data(result: CompareResult) -> dict[str, Any]:
    return output.cohort_fields(result.cohort) | {
        "settings": result.settings,
        "evaluations": result.settings.budget,
        "verdict": str(verdict(result)),
        "results": [_cell_data(result, cell) for cell in result.cells],
        "friedman_p": result.ranks.p,
        "friedman_p_uncorrected": friedman(result.fold_aucs).p,
        "critical_difference": result.ranks.critical_difference,
        "winner_expected_auc": result.winner_expected_auc,
    }


def _cell_data(result: CompareResult, cell: Cell) -> dict[str, Any]:
    auc, gap = result.auc(cell), result.gaps.get(cell.pair)
    return vars(cell.pair) | {
        "auc": auc.value,
        "auc_low": auc.low,
        "auc_high": auc.high,
        "mean_rank": result.ranks.mean_ranks[str(cell.pair)],
        "p_against_leader": gap.p if gap else None,
        **vars(result.tallies[str(cell.pair)]),
        "panel_size": cell.size,
        "stability": cell.stability,
        "seconds": cell.seconds,
        "folds": {name: cell.by_fold(name).tolist() for name in MEASURES if name != "seconds"},
    }


def _text(result: CompareResult) -> str:
    table = method_table(result).to_string(index=False)
    parts = (f"{result.cohort}\n{result.settings}", verdict(result), table, rank_text(result))
    return "\n\n".join(map(str, parts))
