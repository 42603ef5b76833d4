"""Runs a survival study. Both stages, and their censoring weights, are fitted within each fold."""

from dataclasses import dataclass, replace

import numpy as np

from fsdash.arrays import Floats, Indices, Mask
from fsdash.cohort.cohort import Cohort
from fsdash.errors import InputError
from fsdash.risk.survival import SurvivalModel
from fsdash.risk.survival_time import fit_time
from fsdash.studies.runner import Report, Runner
from fsdash.studies.select.run import fit_and_validate, watched_fit
from fsdash.studies.survival.checks import follow_up_times, survival_folds, without_copies_of_time
from fsdash.studies.survival.groups import risk_groups
from fsdash.studies.survival.result import Flow, SurvivalResult
from fsdash.studies.survival.scores import measure_scores
from fsdash.studies.survival.settings import SurvivalSettings
from fsdash.validation.censoring import Fates


@dataclass(frozen=True)
class Fitted:
    """`panel` is stage one's variables, by position. `used` marks those of either stage."""

    model: SurvivalModel
    panel: list[int]
    used: Mask


@dataclass(frozen=True)
class FoldOutput:
    """`times` is as `measure_scores` takes it."""

    panel: list[int]
    risks: Floats
    times: list[Floats]


def run_survival(
    cohort: Cohort, settings: SurvivalSettings, runner: Runner | None = None
) -> SurvivalResult:
    """The cohort's outcome is the event, and `CohortChoices.follow_up` names its time column."""
    runner, seed = runner or Runner(), settings.seed
    cohort = cohort.take(np.flatnonzero(~np.isnan(follow_up_times(cohort))))
    times = follow_up_times(cohort)
    cohort, copies = without_copies_of_time(cohort, settings)
    fates = Fates.of(cohort, times, settings.horizon)
    held_out = survival_folds(cohort, fates, settings)
    final, *folds = fit_and_validate(_fit, _fold_task, cohort, held_out, settings, seed, runner)

    risks = held_out.gather([fold.risks for fold in folds])
    predicted = [
        held_out.gather(list(each)) for each in zip(*(f.times for f in folds), strict=True)
    ]
    chosen = np.bincount(np.concatenate([f.panel for f in folds]), minlength=len(cohort.names))
    return SurvivalResult(
        settings=settings,
        cohort=cohort.card,
        flow=_flow(cohort, fates, copies),
        model=final.model,
        panel=[cohort.variables[index].name for index in final.panel],
        frequency=dict(zip(cohort.names, (chosen / len(folds)).tolist(), strict=True)),
        risks=risks,
        scores=measure_scores(held_out, fates, times, risks, predicted, seed),
        groups=risk_groups(risks.mean(axis=0), times, cohort.outcome == 1, settings.horizon),
    )


def _fit(train: Cohort, settings: SurvivalSettings, seed: int, report: Report) -> Fitted:
    times = follow_up_times(train)
    fates = Fates.of(train, times, settings.horizon)
    rows, excess = fates.training_sample(seed)
    known = replace(train, outcome=fates.died.astype(int)).take(rows)
    if np.bincount(known.outcome, minlength=2).min() < 2:
        raise InputError(
            f"Too few patients are followed to the horizon of {settings.horizon_text} to learn "
            "from. Choose an earlier one."
        )
    search, fitted = watched_fit(known, settings.search, seed, report)
    curve = fitted.function.calibration
    curve = replace(curve, intercept=curve.intercept - float(np.log(excess)))

    dead = np.flatnonzero(fates.died & fates.counted)
    most = settings.search.panel_size or settings.search.max_variables
    stage_two, used = fit_time(
        train.take(dead), times[dead], fates.weights[dead], fitted.panel, most
    )
    model = SurvivalModel.of(
        train.take(np.flatnonzero(fates.counted)).only(np.flatnonzero(used)),
        fitted.panel[used],
        replace(fitted.function, calibration=curve),
        stage_two,
    )
    return Fitted(model, search.trace.panel, used)


def _fold_task(
    cohort: Cohort, test_rows: Indices, settings: SurvivalSettings, seed: int, report: Report
) -> FoldOutput:
    train = cohort.without(test_rows)
    fitted = _fit(train, settings, seed, report)
    model, unseen = fitted.model, cohort.values[test_rows][:, fitted.used]
    median = np.full(len(unseen), model.stage_two.for_anyone[1])
    return FoldOutput(
        fitted.panel, model.risk(unseen), [*model.stage_two.predict(unseen).T, median]
    )


def _flow(cohort: Cohort, fates: Fates, copies: list[str]) -> Flow:
    known = fates.died | fates.survived
    return Flow(
        died=int(fates.died.sum()),
        survived=int(fates.survived.sum()),
        censored=int((~known).sum()),
        without_time=cohort.card.rows - len(known),
        unfollowed=int((known & ~fates.counted).sum()),
        linked=fates.linked,
        copies_of_time=copies,
    )
