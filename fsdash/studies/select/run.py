"""Runs a selection study. No task sees the outcome of a patient that it predicts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fsdash.arrays import Floats, Indices
from fsdash.cohort.cohort import Cohort
from fsdash.learners import make_learner
from fsdash.risk.fitting import FittedPanel, search_and_fit
from fsdash.risk.function import RiskFunction
from fsdash.risk.model import ModelCard, RiskModel, library_versions
from fsdash.selection.masks import leading
from fsdash.selection.search import Search, SearchTrace, locked_mask
from fsdash.selection.settings import SearchSettings
from fsdash.studies.runner import Report, Runner, Task
from fsdash.studies.select.result import Baseline, Fold, SelectResult
from fsdash.studies.select.settings import FINAL_TASK, SelectSettings
from fsdash.validation.baselines import BaselineFold, fit_baselines
from fsdash.validation.folds import derived_seed, outer_folds
from fsdash.validation.held_out import Estimate, HeldOut
from fsdash.validation.performance import compare, measure_performance

CURVE_SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30)
SEARCH_SHARE_OF_A_TASK = 0.7


@dataclass(frozen=True)
class FoldOutput:
    fold: Fold
    risks: Floats
    scores_by_size: dict[int, Floats]
    baselines: dict[str, BaselineFold]


def check_select(cohort: Cohort, settings: SelectSettings) -> HeldOut:
    """Refuses what cannot run, before any work. Returns the folds."""
    make_learner(settings.search.classifier, settings.search.preset).check_size(len(cohort.outcome))
    locked_mask(cohort.names, settings.search)
    folds = outer_folds(
        cohort.outcome, cohort.patients, settings.folds, settings.repeats, settings.seed
    )
    return HeldOut(cohort.outcome, cohort.patients, folds)


def run_select(
    cohort: Cohort, settings: SelectSettings | None = None, runner: Runner | None = None
) -> SelectResult:
    settings, runner = settings or SelectSettings(), runner or Runner()
    held_out, seed = check_select(cohort, settings), settings.seed
    (search, function), *outputs = fit_and_validate(
        _final_task, _fold_task, cohort, held_out, settings.search, seed, runner
    )

    risks = held_out.gather([output.risks for output in outputs])
    card = ModelCard(
        cohort=cohort.card,
        search=settings.search,
        folds=settings.folds,
        repeats=settings.repeats,
        seed=seed,
        held_out=measure_performance(held_out, risks, seed),
        versions=library_versions(),
    )
    return SelectResult(
        settings=settings,
        variables=cohort.names,
        model=RiskModel.of(
            cohort.only(np.flatnonzero(search.panel)), function, card, held_out, risks
        ),
        final_search=search,
        held_out=held_out,
        risks=risks,
        folds=[output.fold for output in outputs],
        baselines=_baselines(cohort, held_out, risks, outputs, seed),
        auc_by_size=_auc_by_size(held_out, outputs, seed),
    )


def fit_and_validate(
    fit: Callable[..., Any],
    validate: Callable[..., Any],
    cohort: Cohort,
    held_out: HeldOut,
    settings: object,
    seed: int,
    runner: Runner,
) -> list[Any]:
    """What `fit` gives for all patients, and then what `validate` gives for each split."""
    tasks = [Task(FINAL_TASK, fit, (cohort, settings, seed))]
    for number, (repeat, fold, test) in enumerate(held_out.splits(), 1):
        arguments = (cohort, test, settings, derived_seed(seed, repeat, fold))
        tasks.append(Task(f"Fold {number}", validate, arguments))
    runner.progress.plan(len(tasks))
    return runner.run(tasks)


def watched_fit(
    train: Cohort, settings: SearchSettings, seed: int, report: Report
) -> tuple[Search, FittedPanel]:
    """Reports the search's curve and its best panel by name, as the live views show them."""
    names = train.names

    def watch(trace: SearchTrace) -> None:
        done = SEARCH_SHARE_OF_A_TASK * trace.evaluations[-1] / settings.budget
        report(done, vars(trace) | {"panel": [names[index] for index in trace.panel]})

    search, fitted = search_and_fit(train, settings, seed, watch)
    watch(search.trace)
    return search, fitted


def _final_task(
    cohort: Cohort, settings: SearchSettings, seed: int, report: Report
) -> tuple[Search, RiskFunction]:
    search, fitted = watched_fit(cohort, settings, seed, report)
    return search, fitted.function


def _fold_task(
    cohort: Cohort, test_rows: Indices, settings: SearchSettings, seed: int, report: Report
) -> FoldOutput:
    train = cohort.without(test_rows)
    test = cohort.take(test_rows)
    search, fitted = watched_fit(train, settings, seed, report)
    scores = fitted.function.scores(test.values[:, fitted.panel])

    unseen, learner = fitted.encoder.apply(test.values), fitted.learner
    scores_by_size = {}
    for size in _curve_sizes(len(cohort.variables), settings):
        panel = leading(search.order, size)
        weights = learner.train(fitted.design.only(panel).matrix, train.outcome)
        scores_by_size[size] = learner.scores(weights, unseen.only(panel).matrix)
    return FoldOutput(
        Fold(search, float(train.outcome.mean()), float(np.mean((scores > 0) == test.outcome))),
        fitted.function.calibration.risk(scores),
        scores_by_size,
        fit_baselines(train, test, seed),
    )


def _curve_sizes(variables: int, settings: SearchSettings) -> list[int]:
    fewest = max(1, len(set(settings.locked)))
    most = min(variables, settings.max_variables or max(CURVE_SIZES[-1], fewest))
    return sorted({fewest, most, *(size for size in CURVE_SIZES if fewest < size < most)})


def _baselines(
    cohort: Cohort, held_out: HeldOut, risks: Floats, outputs: list[FoldOutput], seed: int
) -> dict[str, Baseline]:
    labels = {
        "lasso": "Lasso",
        "forest": "Random forest",
        "score": f"Existing score ({cohort.card.choices.existing_score})",
    }
    baselines = {}
    for name in outputs[0].baselines:
        folds = [output.baselines[name] for output in outputs]
        predictions = held_out.gather([fold.predictions for fold in folds])
        comparison = compare(held_out, risks, predictions, seed, rival_is_risk=name != "score")
        variables = float(np.mean([fold.variables for fold in folds]))
        baselines[name] = Baseline(labels[name], predictions, variables, comparison)
    return baselines


def _auc_by_size(held_out: HeldOut, outputs: list[FoldOutput], seed: int) -> dict[int, Estimate]:
    statistics = {
        str(size): held_out.auc(held_out.gather([each.scores_by_size[size] for each in outputs]))
        for size in outputs[0].scores_by_size
    }
    draws = held_out.resample(statistics, seed)
    return {int(size): Estimate.of(values) for size, values in draws.items()}
