"""One report of a cohort's analyses."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

import numpy as np

from fsdash.cohort.cohort import Cohort, CohortCard, make_cohort
from fsdash.cohort.reading.options import ReadOptions
from fsdash.cohort.table import Table
from fsdash.errors import InputError
from fsdash.report.checklist import COHORT, COMMANDS, checklist
from fsdash.report.cohort import sections as cohort_sections
from fsdash.report.command import command_line
from fsdash.report.page import html_page
from fsdash.report.subgroups import subgroup_section, subgroups_of, usual_subgroup
from fsdash.studies import ANALYSES
from fsdash.studies.select.result import SelectResult


def select_report(
    table: Table,
    options: ReadOptions,
    cohort: Cohort,
    result: SelectResult,
    subgroup: str | None = None,
) -> bytes:
    """By default the subgroups are the sexes, where the file has such a column."""
    subgroup = subgroup or usual_subgroup(table, cohort)
    return study_report(table, options, cohort, {"select": result}, subgroup)


def study_report(
    table: Table,
    options: ReadOptions,
    cohort: Cohort,
    results: Mapping[str, Any],
    subgroup: str | None = None,
) -> bytes:
    """`results` is by the names in ANALYSES. `options` are those that `table` was read with."""
    chapters, commands = {COHORT: cohort_sections(table, cohort)}, {}
    for name in filter(results.__contains__, ANALYSES):
        analysis, result, further = ANALYSES[name], results[name], []
        if not is_of(table, cohort, result.cohort):
            raise InputError(f"'{analysis.label}' was run on another cohort, or other choices.")
        sections = resolve_name(analysis.sections)(result)
        if name == "select":
            further = ["--report=report.html"]
            if subgroup:
                further.append(f"--subgroup={subgroup}")
                sections.insert(-1, subgroup_section(result, subgroups_of(table, cohort, subgroup)))
        chapters[analysis.label] = sections
        commands[analysis.label] = command_line(
            name, result.cohort, options, result.settings, *further
        )
    parts = {COHORT, *(section.title for sections in chapters.values() for section in sections)}
    chapters["Checklist"] = [checklist(parts | ({COMMANDS} if commands else set()))]
    return html_page(f"A study of {cohort.card.event}", cohort.card, chapters, commands)


def is_of(table: Table, cohort: Cohort, card: CohortCard) -> bool:
    """Whether a study of `card` had this cohort's patients, event and variables.

    Choices can differ and still give these, as when survival names a time that was left out.
    """
    if card == cohort.card or (card.digest, card.event) != (cohort.card.digest, cohort.card.event):
        return card == cohort.card
    other = make_cohort(table, card.choices)
    return (
        (other.card.rows, other.card.events, other.names) == (card.rows, card.events, cohort.names)
        and other.card.choices.families == cohort.card.choices.families
        and np.array_equal(other.patients, cohort.patients)
    )
