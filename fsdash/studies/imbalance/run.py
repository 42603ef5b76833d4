"""Runs both rare-outcome methods on the same folds. Held-out patients are never rebalanced."""

import numpy as np

from fsdash.arrays import Floats, Indices, Mask
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.encoding import Encoder
from fsdash.learners import make_learner
from fsdash.studies.imbalance.result import ImbalanceResult, MethodResult
from fsdash.studies.imbalance.settings import METHODS, ImbalanceSettings
from fsdash.studies.runner import Report, Runner, Task
from fsdash.validation.folds import derived_seed, outer_folds
from fsdash.validation.held_out import Estimate, HeldOut, Statistic
from fsdash.validation.threshold import confusion_metrics, measure_flags

# The ratio of cases to controls stands for the prevalence only while cases are few: at 50% it is 1.
RARE = 0.2


def run_imbalance(
    cohort: Cohort, settings: ImbalanceSettings | None = None, runner: Runner | None = None
) -> ImbalanceResult:
    settings, runner = settings or ImbalanceSettings(), runner or Runner()
    seed = settings.seed
    folds = outer_folds(cohort.outcome, cohort.patients, settings.folds, 1, seed)
    held_out = HeldOut(cohort.outcome, cohort.patients, folds)
    tasks = [
        Task(f"Fold {fold + 1}", _fold_task, (cohort, test, derived_seed(seed, repeat, fold)))
        for repeat, fold, test in held_out.splits()
    ]
    runner.progress.plan(len(tasks))
    outputs = runner.run(tasks)

    risks = {name: held_out.gather([each[name][0] for each in outputs]) for name in METHODS}
    cuts = {name: np.array([each[name][1] for each in outputs]) for name in METHODS}
    flagged = {name: risks[name] >= cuts[name][folds] for name in METHODS}
    statistics = {name: held_out.auc(risks[name]) for name in METHODS}
    statistics["counts"] = _confusion_counts(cohort.outcome, list(flagged.values()))
    draws = held_out.resample(statistics, seed)
    plain, balanced = (
        confusion_metrics(*counts) | {"auc": draws[name]}
        for name, counts in zip(METHODS, draws["counts"], strict=True)
    )
    methods = {
        name: MethodResult(
            threshold=float(cuts[name].mean()),
            counts=measure_flags(held_out, flagged[name], seed),
            auc=Estimate.of(draws[name]),
            mean_risk=float(risks[name].mean()),
        )
        for name in METHODS
    }
    gains = {metric: Estimate.of(balanced[metric] - plain[metric]) for metric in plain}
    return ImbalanceResult(settings, cohort.card, methods, gains)


def _fold_task(
    cohort: Cohort, test_rows: Indices, seed: int, report: Report
) -> dict[str, tuple[Floats, float]]:
    """Each method's held-out risks, and its threshold."""
    train = cohort.without(test_rows)
    encoder = Encoder.fit(train.variables, train.values, "range")
    inputs, unseen = (encoder.apply(v).matrix for v in (train.values, cohort.values[test_rows]))
    prevalence = float(train.outcome.mean())
    class_ratio = prevalence / (1 - prevalence) if cohort.card.prevalence < RARE else prevalence
    outputs = {}
    # On the balanced forests' corrected scale, the prevalence is where their own vote is even.
    for name, threshold in zip(METHODS, (class_ratio, prevalence), strict=True):
        learner = make_learner(name, seed=seed).final_form()
        scores = learner.scores(learner.train(inputs, train.outcome), unseen)
        outputs[name] = learner.estimate(scores), threshold
        report(len(outputs) / len(METHODS))
    return outputs


def _confusion_counts(outcome: Indices, flags: list[Mask]) -> Statistic:
    """Methods x (true positives, false positives, false negatives, true negatives) x resamples."""
    event = outcome == 1
    cells = [[up & event, up & ~event, ~up & event, ~up & ~event] for (up,) in flags]
    marks = np.array(cells, float)
    return lambda weights: marks @ weights
