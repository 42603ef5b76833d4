"""The report's account of the cohort. It quotes no patient's cell."""

from fsdash.charts.cohort import missing_chart
from fsdash.cohort import describe, overview
from fsdash.cohort.audit.checks import audit
from fsdash.cohort.audit.sample_size import METHOD, SampleSize
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.table import Table
from fsdash.report.section import Section
from fsdash.words import listing

TESTS = (
    "Numbers are compared by Welch's t-test, and levels by the chi-square test; or, for two levels "
    "with an expected count under 5, by Fisher's exact test."
)


def sections(table: Table, cohort: Cohort) -> list[Section]:
    return [_participants(table, cohort), _data_quality(table, cohort), _characteristics(cohort)]


def _participants(table: Table, cohort: Cohort) -> Section:
    card, choices = cohort.card, cohort.card.choices
    paragraphs = [
        f"{table.name} was read as {table.layout}. The event is {card.event}. Of its "
        f"{len(table.columns):,} columns, {len(cohort.variables):,} were candidate variables."
    ]
    if choices.exclude:
        names = listing(choices.exclude, len(choices.exclude))
        paragraphs.append(f"The analyst left out {names}.")
    paragraphs += [f"{family}." for family in choices.families]
    if size := SampleSize.of(cohort):
        paragraphs.append(f"{size} {METHOD}")
    return Section(
        "Cohort", paragraphs, tables={"Patient flow": describe.patient_flow(table, cohort)}
    )


def _data_quality(table: Table, cohort: Cohort) -> Section:
    findings, changes = audit(table, cohort), overview.changes(table)
    tables = {}
    if findings:
        tables["Findings"] = overview.finding_table(findings, examples=False)
    if changes:
        frame = overview.finding_table(changes, examples=False)
        tables["Changes made on reading"] = frame.drop(columns="Level")
    serious = sum(finding.level == "serious" for finding in findings)
    text = (
        "Before any analysis, the variables were checked for leaks of the outcome, follow-up time, "
        "duplicates, implausible values and rare levels. Serious findings on the variables in use: "
        f"{serious or 'none'}.{'' if changes else ' No cell was changed on reading.'}"
    )
    return Section("Data checks", [text], tables=tables)


def _characteristics(cohort: Cohort) -> Section:
    shares = describe.missing_shares(cohort)
    return Section(
        "Patient characteristics",
        [describe.TABLE_ONE_NOTE, TESTS],
        figures={"Missing values, by outcome": missing_chart(shares)} if len(shares) else {},
        tables={
            "Table 1": describe.table_one_text(describe.table_one(cohort)).drop(columns="Test")
        },
    )
