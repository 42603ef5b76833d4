"""Runs every check, and puts the findings in order."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fsdash.arrays import Floats
from fsdash.cohort import duplicates
from fsdash.cohort.audit.leaks import is_follow_up, leaks
from fsdash.cohort.audit.plausibility import implausible
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.exclusions import left_out_by_default
from fsdash.cohort.finding import LEVELS, Finding
from fsdash.cohort.identifiers import repeated_patient_id
from fsdash.cohort.table import Table
from fsdash.cohort.variable import Variable
from fsdash.words import counted

MOSTLY_MISSING = 0.5
MOST_WARNING_LINES = 10
FOLLOW_UP = (
    "It looks like follow-up time, which is known only once the outcome is. "
    "Leave it out, or use it as the time in a survival analysis."
)
PUT_BACK = "It was put back although {}."


def audit(table: Table, cohort: Cohort | None = None) -> list[Finding]:
    """The gravest first. Without a cohort, only what can be seen before an outcome is chosen."""
    reasons = left_out_by_default(table, cohort.card.event if cohort else None)
    if cohort is None:
        usable = (column for name, column in table.columns.items() if name not in reasons)
        used = {column.variable: column.values for column in usable}
    else:
        used = dict(zip(cohort.variables, cohort.values.T, strict=True))
    names = {variable.name for variable in used}
    found = [*_of_variables(table, used, cohort), *_near_duplicates(used)]
    found += _repeated_rows(table, used, cohort)
    for name, reason in reasons.items():
        if name in names:
            found.append(Finding("check", name, PUT_BACK.format(reason)))
        else:
            found.append(Finding("left out", name, f"Left out because {reason}."))
    return sorted(found, key=lambda finding: LEVELS.index(finding.level))


def warning_lines(table: Table, cohort: Cohort) -> list[str]:
    """The serious findings alone, for a command to print before it starts work."""
    used = dict(zip(cohort.variables, cohort.values.T, strict=True))
    found = _of_variables(table, used, cohort)
    lines = [f"Warning: {finding}" for finding in found if finding.level == "serious"]
    if (more := len(lines) - MOST_WARNING_LINES) > 0:
        lines[MOST_WARNING_LINES:] = [f"`fsdash inspect` lists {counted(more, 'more warning')}."]
    return lines


def _of_variables(
    table: Table, used: dict[Variable, Floats], cohort: Cohort | None
) -> Iterator[Finding]:
    relevant = {"", *(variable.name for variable in used)}
    if cohort is not None:
        choices = cohort.card.choices
        carried = (choices.outcome, choices.follow_up, choices.existing_score)
        relevant |= {column.variable.name for n in carried if n and (column := table.find(n))}
    yield from (note for note in table.notes if note.level != "change" and note.column in relevant)
    for variable, values in used.items():
        if is_follow_up(variable):
            yield Finding("serious", variable.name, FOLLOW_UP)
        if cohort is not None:
            yield from leaks(variable, values, cohort.outcome)
        if (missing := np.isnan(values).mean()) > MOSTLY_MISSING:
            advice = "Most patients would be given a typical value, so consider leaving it out."
            yield Finding("check", variable.name, f"It is {missing:.0%} missing. {advice}")
        yield from implausible(variable, values)


def _near_duplicates(used: dict[Variable, Floats]) -> Iterator[Finding]:
    if len(used) < 2:
        return
    names = [variable.name for variable in used]
    # Levels are numbered as they appear, so that a category matches its own renaming.
    columns = [
        np.where(np.isnan(values), np.nan, pd.factorize(values)[0])
        if variable.kind == "category"
        else values
        for variable, values in used.items()
    ]
    for index, earlier, correlation in duplicates.near_duplicates(columns):
        yield Finding(
            "check",
            names[index],
            f"It nearly duplicates '{names[earlier]}' (rank correlation {correlation:.2f}). The "
            "two will share their credit, so keep the one that is easier to obtain.",
        )


def _repeated_rows(
    table: Table, used: dict[Variable, Floats], cohort: Cohort | None
) -> Iterator[Finding]:
    chosen = cohort.card.choices.patient_id if cohort else None
    if name := chosen or repeated_patient_id(table):
        counts = pd.Series(table.column(name).values).value_counts()
        if repeated := int((counts > 1).sum()):
            message = (
                f"Rows repeat for {counted(repeated, 'patient')}. Each patient's rows are kept "
                "together, so nobody is in both training and testing."
            )
            yield Finding("check", table.column(name).variable.name, message)
    if not used:
        return
    values = np.column_stack(list(used.values())) if cohort is None else cohort.values
    own = np.arange(len(values))
    if copies := int((duplicates.copied_from(values) != own).sum()):
        message = (
            f"The file has {counted(copies, 'duplicate row')}, too alike for chance. Each stays "
            "in the same fold as its original, but is still counted; remove it if it is a slip."
        )
        yield Finding("check", "", message)
    elif alike := int((duplicates.first_identical_row(values) != own).sum()):
        message = (
            f"The file has {counted(alike, 'duplicate row')}. With so few different values that "
            "can be chance, so they count as different patients."
        )
        yield Finding("check", "", message)
