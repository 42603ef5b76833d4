"""What a survival study refuses or leaves out before it starts, and its folds."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fsdash.arrays import Floats
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.table import name_key
from fsdash.errors import InputError
from fsdash.studies.select.run import check_select
from fsdash.studies.survival.settings import SurvivalSettings
from fsdash.validation.censoring import Fates
from fsdash.validation.folds import FEWEST_IN_A_CLASS, assign_folds, derived_seed
from fsdash.validation.held_out import HeldOut

# No measure at the start of follow-up has a rank correlation this high with its length.
COPY = 0.95
FEWEST_TO_CORRELATE = 15


def follow_up_times(cohort: Cohort) -> Floats:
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


def without_copies_of_time(cohort: Cohort, settings: SurvivalSettings) -> tuple[Cohort, list[str]]:
    """The same time in another unit, say, would give both answers away in every fold."""
    ranks, times = pd.DataFrame(cohort.values).rank(), pd.Series(follow_up_times(cohort)).rank()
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
    times = follow_up_times(cohort)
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
