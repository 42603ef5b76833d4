"""Runs an importance study."""

from typing import Any

import numpy as np

from fsdash.cohort.cohort import Cohort
from fsdash.importance.ablation import measure_ablation
from fsdash.importance.cohort_shap import CohortShap, explain_cohort
from fsdash.importance.forest_ranks import gini_shares
from fsdash.learners import CLASSIFIERS, make_learner
from fsdash.risk.fitting import fit_panel
from fsdash.selection.search import locked_mask
from fsdash.studies.importance.fold import FoldOutput, Watch, pooled_tests, run_fold
from fsdash.studies.importance.refit import finish_refit, refit_fold
from fsdash.studies.importance.result import Findings, ImportanceResult
from fsdash.studies.importance.scope import Scope
from fsdash.studies.importance.settings import ImportanceSettings
from fsdash.studies.runner import Runner, Task
from fsdash.validation.folds import derived_seed, outer_folds
from fsdash.validation.held_out import Estimate, HeldOut

# A task's kind, and its fold or classifier.
Key = tuple[str, int | str]


def check_importance(cohort: Cohort, settings: ImportanceSettings) -> HeldOut:
    """Refuses what cannot run, before any work. Returns the folds."""
    searches = settings.on_panel or "frequency" in settings.methods
    for name in (*settings.classifiers, *[settings.search.classifier] * searches):
        make_learner(name, settings.search.preset).check_size(len(cohort.outcome))
    locked_mask(cohort.names, settings.search)
    folds = outer_folds(cohort.outcome, cohort.patients, settings.folds, 1, settings.seed)
    return HeldOut(cohort.outcome, cohort.patients, folds)


def run_importance(
    cohort: Cohort, settings: ImportanceSettings | None = None, runner: Runner | None = None
) -> ImportanceResult:
    settings, runner = settings or ImportanceSettings(), runner or Runner()
    held_out, seed = check_importance(cohort, settings), settings.seed
    (scope,) = runner.run([Task("Variables", _scope, (cohort, settings))])
    tasks = _tasks(cohort, held_out, scope, settings)
    runner.progress.plan(1 + len(tasks) + settings.refit * len(settings.classifiers))
    done = _run(runner, tasks)
    folds: list[FoldOutput] = [output for (kind, _), output in done.items() if kind == "fold"]
    tests = (
        pooled_tests(folds, held_out.folds[0], cohort.patients, scope, settings) if folds else {}
    )

    models: dict[Key, Task] = {}
    for name in settings.classifiers * settings.refit:
        outer = [output[name] for (kind, _), output in done.items() if kind == "refit"]
        kept = scope.significant(tests[name], settings.false_discovery_rate)
        arguments = (cohort, held_out, outer, kept, name, settings)
        models["model", name] = Task(f"Model, {CLASSIFIERS[name].label}", finish_refit, arguments)
    done |= _run(runner, models)

    def findings(name: str) -> Findings:
        auc = ablation = None
        if settings.test:
            statistic = held_out.auc(held_out.gather([fold.risks[name] for fold in folds]))
            auc = Estimate.of(held_out.resample({"auc": statistic}, seed)["auc"])
        if "ablation" in settings.methods:
            ablation = measure_ablation(held_out, [fold.margins[name] for fold in folds], seed)
        shap, refit = done.get(("shap", name)), done.get(("model", name))
        return Findings(auc, tests.get(name), shap, ablation, refit)

    names = np.array(cohort.names, object)
    searched = [fold.searched[scope.panel] for fold in folds if fold.searched is not None]
    return ImportanceResult(
        settings=settings,
        cohort=cohort.card,
        candidates=len(names),
        variables=cohort.only(np.flatnonzero(scope.panel)).variables,
        groups=[names[scope.groups == group].tolist() for group in scope.shown],
        group_of=scope.shown.searchsorted(scope.groups[scope.panel]),
        findings={name: findings(name) for name in settings.classifiers},
        gini=done.get(("forest", 0)),
        frequency=np.mean(searched, axis=0) if searched else None,
    )


def _tasks(
    cohort: Cohort, held_out: HeldOut, scope: Scope, settings: ImportanceSettings
) -> dict[Key, Task]:
    tasks: dict[Key, Task] = {}
    for _, fold, test in held_out.splits():
        seed = derived_seed(settings.seed, 0, fold)
        if set(settings.methods) - {"shap", "forest"}:
            arguments = (cohort, test, scope, settings, seed)
            tasks["fold", fold] = Task(f"Fold {fold + 1}", run_fold, arguments)
        if settings.refit:
            title = f"Test inside fold {fold + 1}"
            tasks["refit", fold] = Task(title, refit_fold, (cohort, test, settings, seed))
    for name in settings.classifiers * ("shap" in settings.methods):
        title = f"SHAP, {CLASSIFIERS[name].label}"
        tasks["shap", name] = Task(title, _shap, (cohort, scope, name, settings))
    if "forest" in settings.methods:
        panel = cohort.only(np.flatnonzero(scope.panel))
        tasks["forest", 0] = Task("Forest ranks", gini_shares, (panel, settings.seed))
    return tasks


def _run(runner: Runner, tasks: dict[Key, Task]) -> dict[Key, Any]:
    return dict(zip(tasks, runner.run(list(tasks.values())), strict=True)) if tasks else {}


def _scope(cohort: Cohort, settings: ImportanceSettings, report: Watch) -> Scope:
    return Scope.of(cohort, settings, settings.seed)


def _shap(
    cohort: Cohort, scope: Scope, classifier: str, settings: ImportanceSettings, report: Watch
) -> CohortShap:
    fitted = fit_panel(cohort, scope.panel, settings.fitting(classifier), settings.seed)
    return explain_cohort(fitted.function, cohort.values[:, scope.panel], settings.seed, report)
