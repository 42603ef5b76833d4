"""Runs a comparison. Each pair meets the folds and seeds that a selection study would give it."""

import time

import numpy as np

from fsdash.arrays import Floats, Indices
from fsdash.cohort.cohort import Cohort
from fsdash.risk.fitting import fit_panel
from fsdash.selection.settings import SearchSettings
from fsdash.studies.compare.checkpoints import Checkpoints
from fsdash.studies.compare.result import Cell, CompareResult, FoldScore, curve_steps
from fsdash.studies.compare.settings import CompareSettings, Pair
from fsdash.studies.runner import Report, Runner, Task
from fsdash.studies.select.run import check_select, watched_fit
from fsdash.validation.folds import derived_seed
from fsdash.validation.ranking import Ranking, auc
from fsdash.validation.threshold import flag_metrics


def run_compare(
    cohort: Cohort, settings: CompareSettings | None = None, runner: Runner | None = None
) -> CompareResult:
    """Takes up whatever an earlier run of the same cells left in `runner.parts`."""
    settings, runner = settings or CompareSettings(), runner or Runner()
    for pair in settings.pairs:
        held_out = check_select(cohort, settings.select(pair))
    splits, kept = held_out.splits(), Checkpoints(runner.parts, cohort, settings)
    cells = [kept.load(pair) or Cell(pair, len(cohort.variables), []) for pair in settings.pairs]
    owners, tasks = [], []
    for cell in cells:
        search = settings.select(cell.pair).search
        for number, (repeat, fold, test) in list(enumerate(splits, 1))[len(cell.folds) :]:
            arguments = (cohort, test, cell.pair, search, derived_seed(settings.seed, repeat, fold))
            owners.append(cell)
            tasks.append(Task(cell.pair.task(number), _fold_task, arguments))
    runner.progress.plan(max(1, len(tasks)))
    for cell, score in zip(owners, runner.stream(tasks), strict=True):
        cell.folds.append(score)
        kept.save(cell)
    return CompareResult.of(settings, cohort.card, cells)


def _fold_task(
    cohort: Cohort, rows: Indices, pair: Pair, settings: SearchSettings, seed: int, report: Report
) -> FoldScore:
    started = time.thread_time()
    train, test = cohort.without(rows), cohort.take(rows)
    curve = []
    if pair.selects:
        search, fitted = watched_fit(train, settings, seed, report)
        reached = np.searchsorted(search.trace.evaluations, curve_steps(settings.budget), "right")
        curve = np.take(search.trace.fitness, np.maximum(reached - 1, 0)).tolist()
    else:
        fitted = fit_panel(train, np.ones(len(cohort.variables), bool), settings, seed)
    risks = fitted.function.risk(test.values[:, fitted.panel])
    # The live view reads every task's last report, and a finished fold is in its cell.
    report(1, None)
    return FoldScore(
        metrics=_metrics(risks, test.outcome, threshold=train.outcome.mean()),
        pairs=int(test.outcome.sum() * (1 - test.outcome).sum()),
        panel=np.flatnonzero(fitted.panel).tolist(),
        curve=curve,
        seconds=time.thread_time() - started,
    )


def _metrics(risks: Floats, outcome: Indices, threshold: float) -> dict[str, float]:
    return {
        "auc": auc(risks, outcome),
        "pr_auc": float(Ranking(risks, outcome).average_precision(np.ones(len(risks)))),
        "brier": float(np.mean((risks - outcome) ** 2)),
    } | flag_metrics(risks >= threshold, outcome)
