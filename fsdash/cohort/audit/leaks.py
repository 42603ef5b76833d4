"""Variables that give the outcome away. Validation cannot catch these: they hold in every fold."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from fsdash.arrays import Floats, Indices, Mask
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.finding import Finding
from fsdash.cohort.identifiers import heading_words
from fsdash.cohort.variable import Variable

# A lone variable's AUC at which to ask, and at which to warn.
SUSPECT_AUC, LEAKING_AUC = 0.95, 0.98
SUSPECT_AUC_OF_LEVELS = 0.9
SUSPECT_GAP, LEAKING_GAP = 0.25, 0.4
BEYOND_CHANCE = 4  # standard errors, enough for thousands of columns
ADVICE = "Leave it out unless it is known before the outcome."
_SPAN = r"time|days?|weeks?|months?|years?|yrs|duration"
_END = r"death|event|recurrence|relapse|progression|discharge|censor\w*|outcome|last contact"
FOLLOW_UP_HEADING = re.compile(
    rf"(.* )?(follow ?up|futime|lenfol|length of stay|(hospital|icu) stay)( .*)?"
    rf"|(.* )?(surv|survival|os|pfs|dfs|rfs|fu|{_END}) ?({_SPAN})( .*)?"
    rf"|(.* )?({_SPAN}) (to|until|of) (\w+ )?({_END})( .*)?"
    rf"|(d ?|t ?)?time( ({_SPAN}))?|(overall )?survival|s?los( days)?|tte"
)


def is_follow_up(variable: Variable) -> bool:
    heading = heading_words(variable.name)
    return variable.kind == "number" and bool(FOLLOW_UP_HEADING.fullmatch(heading))


def suspects(cohort: Cohort) -> tuple[str, ...]:
    """The variables that look like follow-up time, or are a serious leak."""
    return tuple(
        variable.name
        for variable, values in zip(cohort.variables, cohort.values.T, strict=True)
        if is_follow_up(variable)
        or any(each.level == "serious" for each in leaks(variable, values, cohort.outcome))
    )


def leaks(variable: Variable, values: Floats, outcome: Indices) -> Iterator[Finding]:
    present = ~np.isnan(values)
    if not present.all():
        yield from _by_missingness(variable.name, ~present, outcome)
    codes, distinct = pd.factorize(values[present], sort=True)
    events = np.bincount(codes, outcome[present], len(distinct))
    others = np.bincount(codes, minlength=len(distinct)) - events
    if events.sum() and others.sum():
        yield from _by_value(variable, distinct, events, others)


def _by_value(
    variable: Variable, values: Floats, events: Floats, others: Floats
) -> Iterator[Finding]:
    """The arrays count the patients with and without the event at each of `values`, in order."""
    if not variable.is_number:
        order = np.argsort(events / (events + others), kind="stable")
        values, events, others = values[order], events[order], others[order]
    cases, controls = events.sum(), others.sum()
    auc = float(events @ (others.cumsum() - others / 2) / (cases * controls))
    auc = max(auc, 1 - auc)
    error = np.sqrt((cases + controls + 1) / (12 * cases * controls))
    # Ordering many small levels by their own event rates separates any outcome.
    fair = variable.is_number or len(events) <= max(2, min(cases, controls) / 2)
    decided = (fair and auc - 0.5 > BEYOND_CHANCE * error) or (auc == 1 and len(events) == 2)
    if decided and auc >= LEAKING_AUC:
        message = f"Alone, it nearly determines the outcome (AUC {auc:.3f}). {ADVICE}"
        yield Finding("serious", variable.name, message)
    elif fair and (one_sided := _one_sided(variable, values, events, others)):
        yield Finding("serious", variable.name, f"{one_sided} {ADVICE}")
    elif decided and auc >= (SUSPECT_AUC if variable.is_number else SUSPECT_AUC_OF_LEVELS):
        message = f"Alone, it predicts the outcome unusually well (AUC {auc:.3f}). {ADVICE}"
        yield Finding("check", variable.name, message)


def _one_sided(variable: Variable, values: Floats, events: Floats, others: Floats) -> str | None:
    """As "died at any time" is to "died in hospital": a modest AUC, but one value settles it."""
    if variable.is_number and len(events) > 10:
        return None
    total = events.sum() + others.sum()
    for own, opposite, what in ((events, others, "has"), (others, events, "is free of")):
        sizes = np.where(opposite == 0, own, 0)
        size, value = sizes.max(), variable.show(values[sizes.argmax()])
        log_chance = size * np.log(own.sum() / total)
        if size >= 0.3 * own.sum() and log_chance < np.log(1e-9):
            return f"Each of the {size:,.0f} patients with the value '{value}' {what} the event."
    return None


def _by_missingness(name: str, missing: Mask, outcome: Indices) -> Iterator[Finding]:
    sizes = np.bincount(outcome, minlength=2)
    if not sizes.all():
        return
    without, with_event = shares = np.bincount(outcome, missing, 2) / sizes
    gap, overall = abs(with_event - without), missing.mean()
    if gap <= BEYOND_CHANCE * np.sqrt(overall * (1 - overall) * (1 / sizes).sum()):
        return
    one_class_only = gap > 0.05 and (shares.min() < 0.005 or shares.max() > 0.995)
    if gap >= SUSPECT_GAP or one_class_only:
        yield Finding(
            "serious" if gap >= (0.15 if one_class_only else LEAKING_GAP) else "check",
            name,
            f"It is missing in {with_event:.0%} of patients with the event and {without:.0%} of "
            "the others, so its absence gives the outcome away. Leave it out unless it would be "
            "missing in the same way for new patients.",
        )
