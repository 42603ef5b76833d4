"""A model of the significant variables, validated by repeating the test inside each outer fold."""

from dataclasses import dataclass, replace

import numpy as np

from fsdash.arrays import Floats, Indices, Mask
from fsdash.cohort.cohort import Cohort
from fsdash.learners import CLASSIFIERS
from fsdash.risk.fitting import fit_panel
from fsdash.risk.model import ModelCard, RiskModel, library_versions
from fsdash.studies.importance.fold import FoldOutput, Watch, pooled_tests, run_fold
from fsdash.studies.importance.result import Refit, Validated
from fsdash.studies.importance.scope import Scope
from fsdash.studies.importance.settings import TESTS, ImportanceSettings
from fsdash.validation.folds import assign_folds, derived_seed
from fsdash.validation.held_out import HeldOut
from fsdash.validation.performance import compare, measure_performance
from fsdash.validation.threshold import measure_flags


@dataclass(frozen=True)
class RefitFold:
    """Held-out risks from the variables that were `kept`, and from all of them."""

    kept: Mask
    risks: Floats
    all_variable_risks: Floats
    threshold: float


def refit_fold(
    cohort: Cohort, test_rows: Indices, settings: ImportanceSettings, seed: int, report: Watch
) -> dict[str, RefitFold]:
    """By classifier. Where nothing is significant, every patient gets the prevalence."""
    train = cohort.without(test_rows)
    unseen, prevalence = cohort.values[test_rows], float(train.outcome.mean())

    def risks(panel: Mask, classifier: str) -> Floats:
        if not panel.any():
            return np.full(len(unseen), prevalence)
        fitted = fit_panel(train, panel, settings.fitting(classifier), seed)
        return fitted.function.risk(unseen[:, panel])

    return {
        name: RefitFold(kept, risks(kept, name), risks(np.ones_like(kept), name), prevalence)
        for name, kept in _significant(train, settings, seed, report).items()
    }


def _significant(
    train: Cohort, settings: ImportanceSettings, seed: int, report: Watch
) -> dict[str, Mask]:
    settings = replace(settings, methods=(settings.test or "",))
    scope = Scope.of(train, settings, seed)
    outputs: list[FoldOutput] = []
    fold = assign_folds(train.outcome, train.patients, settings.folds, seed)

    def watch(done: float) -> None:
        report((len(outputs) + done) / (settings.folds + 1))

    for number in np.unique(fold).tolist():
        test = np.flatnonzero(fold == number)
        outputs.append(run_fold(train, test, scope, settings, derived_seed(seed, number), watch))
    tests = pooled_tests(outputs, fold, train.patients, scope, settings)
    return {name: scope.significant(tests[name], settings.false_discovery_rate) for name in tests}


def finish_refit(
    cohort: Cohort,
    held_out: HeldOut,
    folds: list[RefitFold],
    kept: Mask,
    classifier: str,
    settings: ImportanceSettings,
    report: Watch,
) -> Refit:
    """`kept` is what the test on all patients found."""
    seed, fitting = settings.seed, settings.fitting(classifier)
    risks = held_out.gather([fold.risks for fold in folds])
    rival = held_out.gather([fold.all_variable_risks for fold in folds])
    thresholds = np.array([fold.threshold for fold in folds])[held_out.folds]
    own, everything = (
        Validated(
            measure_performance(held_out, each, seed),
            measure_flags(held_out, each >= thresholds, seed),
        )
        for each in (risks, rival)
    )
    model = None
    if kept.any():
        method = (
            f"{CLASSIFIERS[classifier].label} on the variables significant by "
            f"{TESTS[settings.test or ''].label}, {fitting.preset} preset"
        )
        versions = library_versions()
        card = ModelCard(
            cohort.card,
            fitting,
            settings.folds,
            1,
            seed,
            own.performance,
            versions,
            chosen_by=method,
        )
        function = fit_panel(cohort, kept, fitting, seed).function
        model = RiskModel.of(cohort.only(np.flatnonzero(kept)), function, card, held_out, risks)
    sizes = [int(fold.kept.sum()) for fold in folds]
    return Refit(model, sizes, own, everything, compare(held_out, risks, rival, seed))
