"""The Cohort page's tabs."""

import re
from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from fsdash.charts import cohort as charts
from fsdash.charts.style import MOST_BARS
from fsdash.cohort import describe, overview
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.finding import Finding
from fsdash.cohort.table import Table
from fsdash.spreadsheet import csv_bytes
from fsdash.studies.workspace import KeptCohort
from fsdash.ui import session
from fsdash.ui.cohort.answer import bullet, findings_of
from fsdash.ui.cohort.choices import QUESTION, default_reasons, leave_out, left_out
from fsdash.ui.cohort.reading import how_it_was_read
from fsdash.ui.parts import download, open_tab, show_chart
from fsdash.ui.tables import show_table
from fsdash.ui.text import plain
from fsdash.words import counted, in_words

MOST_LISTED = 12
MOST_ALIKE = 4
TABLE_ONE_HELP = {
    "P": "The chance of a difference this large if the groups did not really differ.",
    "Standardised difference": "The difference between the groups, in standard deviations.",
    "Missing": "Patients with no value.",
}


def tabs(table: Table, kept: KeptCohort, cohort: Cohort | None) -> None:
    described = {
        "Known in time?": _known_in_time,
        "Table 1": _table_one,
        "Distributions": _distributions,
        "Missing values": _missing,
        "Correlations": _correlations,
    }
    sections: dict[str, Callable[[], object]] = {
        "Findings": lambda: _findings(findings_of(table, kept, cohort)),
        "How it was read": lambda: how_it_was_read(table, kept.source),
    }
    ask = partial(st.info, "Choose the outcome and its positive value above.")
    for label, show in described.items():
        sections[label] = partial(show, table, kept, cohort) if cohort else ask
    open_tab(sections, "cohort tab")


def _findings(findings: list[Finding]) -> None:
    if not findings:
        st.markdown(
            "Nothing misleading was found: no ID, follow-up time, duplicate, implausible value or "
            "rare level. Only you can tell whether each variable is known in time."
        )
        return
    for level, title in overview.LEVEL_LABELS.items():
        if group := [finding for finding in findings if finding.level == level]:
            st.markdown(f"**{title} ({len(group):,})**")
            lines = _lines(group)
            st.markdown("\n".join(lines[:MOST_LISTED]))
            if len(group) > min(len(lines), MOST_LISTED):
                with st.expander(f"All {len(group):,}"):
                    every = overview.finding_table(group, examples=True)
                    st.dataframe(every.drop(columns="Level"), hide_index=True, alt=title)
    download(
        "All findings",
        lambda: csv_bytes(overview.finding_table(findings, examples=False)),
        "Findings.csv",
        type="tertiary",
    )


def _lines(findings: list[Finding]) -> list[str]:
    """A note that many columns share takes one line, so that it does not bury the others."""
    alike: dict[str, list[Finding]] = {}
    for finding in findings:
        # Names, counts and plurals aside.
        alike.setdefault(re.sub(r"'.*'|[-\d.,]+|s\b", "", finding.message), []).append(finding)
    lines: list[str] = []
    for first, *others in alike.values():
        if len(others) < MOST_ALIKE:
            lines += map(bullet, [first, *others])
        else:
            names = plain(in_words([each.column for each in others], MOST_ALIKE))
            lines.append(f"{bullet(first)} Likewise {names}.")
    return lines


def _known_in_time(table: Table, kept: KeptCohort, cohort: Cohort) -> None:
    st.markdown(
        f"{QUESTION} Untick anything recorded later, such as a treatment, a complication or the "
        "final diagnosis. No validation can detect these."
    )
    automatic, out = default_reasons(table, kept), left_out(table, kept)
    names = [n for n in table.columns if n != cohort.card.event.column and n not in automatic]
    asked = pd.DataFrame({"Variable": names, "Known in time": [name not in out for name in names]})
    with st.form(f"known in time {hash(kept)}", border=False):
        answers = st.data_editor(asked, hide_index=True, disabled=["Variable"], width=520)
        start = st.selectbox(
            "Or leave out a column and all that follow it",
            names,
            index=None,
            placeholder="First column recorded too late",
            width=520,
        )
        if st.form_submit_button("Apply"):
            late = {*answers["Variable"][~answers["Known in time"]]}
            late.update(names[names.index(start) :] if start else ())
            leave_out(table, out - set(names) | late)
            st.rerun()


def _table_one(table: Table, kept: KeptCohort, cohort: Cohort) -> None:
    shown = session.remember(
        "table one", kept, lambda: describe.table_one_text(describe.table_one(cohort))
    )
    show_table(describe.patient_flow(table, cohort), "Patient flow")
    st.caption(f"The event is {plain(cohort.card.event)}. {plain(describe.TABLE_ONE_NOTE)}")
    show_table(shown, "Table 1", TABLE_ONE_HELP, most_wrapped=200)


def _distributions(table: Table, kept: KeptCohort, cohort: Cohort) -> None:
    name = st.selectbox("Variable", cohort.names, width=520)
    show_chart(charts.distribution_chart(cohort, cohort.names.index(name)), "Distribution")


def _missing(table: Table, kept: KeptCohort, cohort: Cohort) -> None:
    shares = session.remember("missing", kept, lambda: describe.missing_shares(cohort))
    if not len(shares):
        st.markdown("No variable in use has a missing value.")
        return
    most = f" The {MOST_BARS} with the most are shown." if len(shares) > MOST_BARS else ""
    st.markdown(
        f"Values are missing in {counted(len(shares), 'variable')}.{most} A model fills each gap "
        "with a typical value. Bars of very different length mean that a gap hints at the outcome."
    )
    show_chart(charts.missing_chart(shares), "Missing values by outcome")


def _correlations(table: Table, kept: KeptCohort, cohort: Cohort) -> None:
    matrix = session.remember("correlation", kept, lambda: describe.correlations(cohort, MOST_BARS))
    if len(matrix) < 2:
        st.markdown("Correlations need at least two numbers or yes/no variables.")
        return
    st.markdown(
        f"Rank correlations of up to {MOST_BARS} numbers and yes/no variables, those closest to "
        "the outcome. Near 1 or −1, two variables tell the same story, and a panel needs only one."
    )
    show_chart(charts.correlation_chart(matrix), "Correlations")
