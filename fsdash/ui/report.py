"""The Report page: which studies go into the report, and its download."""

from datetime import datetime

import streamlit as st

from fsdash.cohort.cohort import Cohort, make_cohort
from fsdash.cohort.reading.options import ReadOptions
from fsdash.cohort.table import Table
from fsdash.report.document import is_of, study_report
from fsdash.report.subgroups import subgroup_section, subgroups_of, usual_subgroup
from fsdash.studies import ANALYSES
from fsdash.studies.study import Request, Study
from fsdash.ui import session
from fsdash.ui.parts import download, show_chart
from fsdash.ui.tables import show_table


def finished_studies() -> list[Study]:
    """The open cohort's first. Among them, those now open lead, and then the newest."""
    workspace = session.workspace()
    desk = workspace.desk
    place = {desk.open_studies.get(name): index for index, name in enumerate(ANALYSES)}

    def order(study: Study) -> tuple[bool, int]:
        return study.request.source.digest != desk.open_digest, place.get(study.id, len(ANALYSES))

    return sorted((study for study in workspace.studies() if study.finished), key=order)


def choose_cohort(studies: list[Study]) -> Request:
    first = {(s.request.source, s.request.cohort): s for s in reversed(studies)}
    distinct = [study for study in studies if study in first.values()]
    labels = {f"{n}. {s.request.cohort}, {_when(s)}": s.request for n, s in enumerate(distinct, 1)}
    if len(labels) == 1:
        return studies[0].request
    tip = "Studies share a report only if they used the same file, outcome and variables."
    return labels[st.selectbox("Cohort and choices", list(labels), help=tip)]


def cohort_and_studies(
    table: Table, request: Request, studies: list[Study]
) -> tuple[Cohort, list[Study]]:
    def gather() -> tuple[Cohort, list[Study]]:
        cohort = make_cohort(table, request.cohort.choices)
        same_file = (study for study in studies if study.request.source == request.source)
        return cohort, [each for each in same_file if is_of(table, cohort, each.request.cohort)]

    return session.remember("report cohort", (request, studies), gather)


def choose_studies(studies: list[Study]) -> dict[str, Study]:
    chosen, absent = {}, []
    for name, analysis in ANALYSES.items():
        own = [study for study in studies if study.request.analysis == name]
        if not own:
            absent.append(analysis.label)
            continue
        labels = {f"{n}. {each.settings}, {_when(each)}": each for n, each in enumerate(own, 1)}
        box, picker = st.columns([1, 3], vertical_alignment="center")
        wanted = box.checkbox(analysis.label, True)
        label = picker.selectbox(
            f"Run of {analysis.label}",
            list(labels),
            label_visibility="collapsed",
            disabled=not wanted,
        )
        if wanted:
            chosen[name] = labels[label]
    if absent:
        st.caption(f"Not run on this cohort with these choices: {', '.join(absent)}.")
    return chosen


def _when(study: Study) -> str:
    return f"{datetime.fromtimestamp(study.request.created):%d %b %H:%M}"


def report_download(
    table: Table, options: ReadOptions, cohort: Cohort, studies: dict[str, Study]
) -> None:
    button = st.container()
    subgroup = _subgroup(table, cohort, studies["select"]) if "select" in studies else None

    def build() -> bytes:
        results = {name: study.result() for name, study in studies.items()}
        return study_report(table, options, cohort, results, subgroup)

    with button:
        download("Download the report", build, "report.html", type="primary")


def _subgroup(table: Table, cohort: Cohort, study: Study) -> str | None:
    st.subheader("Does the panel work as well for everyone?")
    names = [name for name in table.columns if name != cohort.card.event.column]
    usual = usual_subgroup(table, cohort)
    name = st.selectbox(
        "Report performance by",
        [None, *names],
        names.index(usual) + 1 if usual else 0,
        format_func=lambda name: "(no subgroups)" if name is None else name,
        help="Any column of the file, such as sex or site. A measurement is cut into thirds.",
        width=360,
    )
    if name is not None:
        section = session.remember(
            "subgroups",
            (study.id, name),
            lambda: subgroup_section(session.result_of(study), subgroups_of(table, cohort, name)),
        )
        for figure in section.figures.values():
            show_chart(figure, "AUC by subgroup")
        for rows in section.tables.values():
            show_table(rows, "Performance by subgroup")
    return name
