"""The Clusters page's two ways to a scheme: by search, and by hand."""

import streamlit as st

from fsdash.cohort.cohort import Cohort, make_cohort
from fsdash.cohort.table import Table
from fsdash.studies.clusters.result import ClustersResult, Findings
from fsdash.studies.clusters.run import SplitCohort
from fsdash.studies.clusters.settings import ClustersSettings
from fsdash.studies.clusters.tables import scheme_table
from fsdash.studies.clusters.verdict import verdict
from fsdash.studies.study import Study
from fsdash.subgroups.settings import MOST_CLUSTERS, RANGES, SchemeSettings
from fsdash.ui import running, session
from fsdash.ui.clusters.form import clusters_form, live_clusters
from fsdash.ui.clusters.results import show_findings
from fsdash.ui.parts import problems_shown, provenance, show_verdict
from fsdash.ui.tables import show_table
from fsdash.ui.text import plain
from fsdash.words import listing


def by_search() -> None:
    if running.follow("clusters", live_clusters):
        return
    workspace = session.workspace()
    study = workspace.finished_study("clusters")
    if study is None or not running.is_of_open_cohort(study):
        cohort = session.require_cohort() if study is None else session.open_cohort()
        if cohort:
            provenance(cohort.card)
            st.markdown(
                f"Look for groups of similar patients in whom {plain(cohort.card.event)} is "
                "unusually common. They are found in one half of the cohort, and tested on the "
                "other."
            )
            _start(cohort, "Find clusters")
        if study:
            st.subheader("The last search")
            _show(study)
        return
    _show(study)
    st.subheader("Search again")
    st.caption("Searching with other settings until something is confirmed makes luck look real.")
    _start(session.require_cohort(), "Find clusters again")


def by_hand() -> None:
    cohort = session.require_cohort()
    provenance(cohort.card)
    left, right = st.columns([3, 1])
    variables = left.multiselect(
        "Variables to cluster on",
        cohort.names,
        key=f"by hand {hash(tuple(cohort.names))}",
        max_selections=int(RANGES["max_variables"][1]),
        select_all=False,
        persist_state="session",
    )
    count = right.slider("Clusters", 2, MOST_CLUSTERS, 4, key="by hand K", persist_state="session")
    warning = (
        "Each scheme that you try is tested on the same held-out patients, so trying many uses "
        "them up: in the end one looks enriched by luck."
    )
    if not variables:
        st.info(f"Pick one or more variables to see their clusters at once. {warning}")
        return

    kept = session.workspace().desk.open_cohort
    assert kept is not None
    search = SchemeSettings(count, count, variables=tuple(sorted(variables)))
    tried = st.session_state.setdefault("schemes tried", {}).setdefault(cohort.card.digest, set())
    tried.add(search)
    key = f"by hand {hash((repr(kept), search, len(tried)))}"
    with problems_shown():
        findings = session.remember("by hand", key, lambda: _fit(cohort, search, len(tried)))
        allowance = f" The p-values allow for the {len(tried)} tried in this visit."
        st.caption(warning + allowance * (len(tried) > 1))
        if (made := len(findings.schemes[0].clusters)) < count:
            st.caption(f"Patients are too alike on these variables for more than {made} clusters.")
        show_findings(findings, session.table_of(kept.source), cohort, key)


def _fit(cohort: Cohort, search: SchemeSettings, tries: int) -> Findings:
    split = SplitCohort(cohort, ClustersSettings(search, seed=_last_settings().seed))
    return split.check(split.find()[0], tries)


def _last_settings() -> ClustersSettings:
    last = session.workspace().last_study("clusters")
    return last.settings if last else ClustersSettings()


def _start(cohort: Cohort, label: str) -> None:
    settings = clusters_form(_last_settings())
    if running.run_button(label, "clusters"):
        running.start_study("clusters", cohort, settings)
        st.rerun()


def _show(study: Study) -> None:
    result: ClustersResult = running.shown_result(study)
    findings = result.findings
    if patients := _patients_of(study):
        show_findings(findings, *patients, study.id)
    else:
        show_verdict(verdict(findings))
        show_table(scheme_table(findings), "Schemes")
        st.caption("Its cohort was deleted. Upload that file again to explore the clusters.")
    dropped = f" Left out as too rare: {plain(listing(result.dropped))}." * bool(result.dropped)
    st.caption(
        f"{result.search.schemes_fitted:,} schemes were tried on "
        f"{findings.discovery.patients:,} patients, and {len(findings.schemes)} tested on the "
        f"other {findings.held_out.patients:,}.{dropped}"
    )


def _patients_of(study: Study) -> tuple[Table, Cohort] | None:
    """The study's own cohort, which may not be the open one."""
    request, workspace = study.request, session.workspace()
    if running.is_of_open_cohort(study):
        return session.table_of(request.source), session.require_cohort()
    if request.source.digest not in workspace.desk.cohorts:
        return None

    def read() -> tuple[Table, Cohort]:
        table = workspace.table(request.source)
        return table, make_cohort(table, request.cohort.choices)

    return session.remember("clustered cohort", study.id, read)
