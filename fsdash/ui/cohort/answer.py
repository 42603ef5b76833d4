"""The top of the Cohort page: who is in the cohort, and what would mislead."""

import streamlit as st

from fsdash.charts.cohort import flow_chart
from fsdash.cohort.audit.checks import audit
from fsdash.cohort.audit.sample_size import METHOD, SampleSize
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.finding import Finding
from fsdash.cohort.table import Table
from fsdash.studies.workspace import KeptCohort
from fsdash.ui import session
from fsdash.ui.cohort.choices import leave_out, left_out
from fsdash.ui.parts import provenance, show_chart
from fsdash.ui.text import plain
from fsdash.words import counted

MOST_WARNINGS = 4


def findings_of(table: Table, kept: KeptCohort, cohort: Cohort | None) -> list[Finding]:
    return session.remember("findings", kept, lambda: audit(table, cohort))


def bullet(finding: Finding) -> str:
    lead = f"**{plain(finding.column)}:** " if finding.column else ""
    return f"- {lead}{plain(finding.with_example)}"


def answer(table: Table, kept: KeptCohort, cohort: Cohort) -> None:
    card = cohort.card
    st.success(
        f"**{card.rows:,} patients and {counted(len(cohort.variables), 'variable')}. "
        f"{card.events:,} ({card.prevalence:.1%}) have {plain(card.event)}.**"
    )
    provenance(card)
    show_chart(flow_chart(cohort, table.rows), "Patient flow")
    if size := session.remember("sample size", kept, lambda: SampleSize.of(cohort)):
        st.caption(str(size), help=METHOD)
    _warnings(table, kept, cohort)


def _warnings(table: Table, kept: KeptCohort, cohort: Cohort) -> None:
    serious = [each for each in findings_of(table, kept, cohort) if each.level == "serious"]
    if not serious:
        return
    lines = [bullet(finding) for finding in serious[:MOST_WARNINGS]]
    if len(serious) > MOST_WARNINGS:
        lines.append(f"- And {len(serious) - MOST_WARNINGS:,} more, under Findings below.")
    st.warning("\n".join(["**Check before you run a search**", *lines]), icon=":material/warning:")
    if names := {finding.column for finding in serious} & set(cohort.names):
        which = "this variable" if len(names) == 1 else f"these {len(names):,} variables"
        arguments = (table, left_out(table, kept) | names)
        st.button(f"Leave out {which}", on_click=leave_out, args=arguments)
