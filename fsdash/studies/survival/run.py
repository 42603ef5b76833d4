"""Runs a survival study. Both stages, and their censoring weights, are fitted within each fold."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fsdash.arrays import Floats, Indices, Mask
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.table import name_key
from fsdash.errors import InputError
from fsdash.risk.survival import SurvivalModel
from fsdash.risk.survival_time import fit_time
from fsdash.studies.runner import Report, Runner, Task
from fsdash.studies.select.run import check_select, watched_fit
from fsdash.studies.select.settings import FINAL_TASK
from fsdash.studies.survival.groups import risk_groups
from fsdash.studies.survival.result import Flow, SurvivalResult
from fsdash.studies.survival.scores import measure_scores
from fsdash.studies.survival.settings import SurvivalSettings
from fsdash.validation.censoring import Fates
from fsdash.validation.folds import FEWEST_IN_A_CLASS, assign_folds, derived_seed
from fsdash.validation.held_out import HeldOut

# No measure at the start of follow-up has a rank correlation this high with its length.
COPY = 0.95
FEWEST_TO_CORRELATE = 15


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
    cohort = cohort.take(np.flatnonzero(~np.isnan(_times(cohort))))
    times = _times(cohort)
    cohort, copies = _without_copies_of_time(cohort, settings)
    fates = Fates.of(cohort, times, settings.horizon)
    held_out = survival_folds(cohort, fates, settings)
    tasks = [Task(FINAL_TASK, _fit, (cohort, settings, seed))]
    for number, (repeat, fold, test) in enumerate(held_out.splits(), 1):
        arguments = (cohort, test, settings, derived_seed(seed, repeat, fold))
        tasks.append(Task(f"Fold {number}", _fold_task, arguments))
    runner.progress.plan(len(tasks))
    final, *folds = runner.run(tasks)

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


def _times(cohort: Cohort) -> Floats:
    times, column = cohort.follow_up, cohort.card.choices.follow_up
    if times is None:
        raise InputError("A survival study needs a column of follow-up times.")
    if negative := int((times < 0).sum()):
        raise InputError(
            f"The follow-up time '{column}' is negative for {negative:,} of the patients. "
            "Correct those cells, or empty them if the time is unknown."
        )
    if np.isin(times[~np.isnan(times)], (0, 1)).all():
        raise InputError(f"'{column}' holds only 0 and 1, so it is not a follow-up time.")
    return times


def _without_copies_of_time(cohort: Cohort, settings: SurvivalSettings) -> tuple[Cohort, list[str]]:
    """The same time in another unit, say, would give both answers away in every fold."""
    ranks, times = pd.DataFrame(cohort.values).rank(), pd.Series(_times(cohort)).rank()
    with np.errstate(invalid="ignore", divide="ignore"):
        copies = ranks.loc[:, ranks.count() >= FEWEST_TO_CORRELATE].corrwith(times).abs() >= COPY
    wanted = {name_key(name) for name in (*cohort.card.choices.include, *settings.search.locked)}
    names = cohort.names
    dropped = [index for index in copies.index[copies] if name_key(names[index]) not in wanted]
    if len(dropped) == len(names):
        raise InputError("No variable is left but copies of the follow-up time.")
    return cohort.only(np.delete(np.arange(len(names)), dropped)), [names[i] for i in dropped]


def survival_folds(cohort: Cohort, fates: Fates, settings: SurvivalSettings) -> HeldOut:
    """Refuses what cannot run. The folds share out deaths, survivors and the censored alike."""
    times = _times(cohort)
    for fate, who, advice in (
        (fates.survived, "are known to be free of the event at", "an earlier"),
        (fates.died, "had the event by", "a later"),
    ):
        have = len(np.unique(cohort.patients[fate & fates.counted]))
        if have < max(settings.folds, FEWEST_IN_A_CLASS):
            fewer = f", or {have} folds at most" if have >= FEWEST_IN_A_CLASS else ""
            raise InputError(
                f"Too few patients ({have}) {who} the horizon of {settings.horizon_text}. "
                f"Follow-up in '{cohort.card.choices.follow_up}' runs from {times.min():g} "
                f"to {times.max():g}. Choose {advice} horizon, in that unit{fewer}."
            )
    labelled = replace(cohort, outcome=fates.died.astype(int))
    check_select(labelled.take(np.flatnonzero(fates.counted)), settings.select)
    strata = np.where(fates.counted, fates.died, 0.5)
    folds = [
        assign_folds(strata, cohort.patients, settings.folds, derived_seed(settings.seed, repeat))
        for repeat in range(settings.repeats)
    ]
    return HeldOut(labelled.outcome, cohort.patients, np.array(folds))


def _fit(train: Cohort, settings: SurvivalSettings, seed: int, report: Report) -> Fitted:
    times = _times(train)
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
    train = cohort.take(np.delete(np.arange(len(cohort.outcome)), test_rows))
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
