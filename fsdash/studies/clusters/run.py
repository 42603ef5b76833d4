"""Runs a cluster study. Everything is chosen on the discovery half before any test is made."""

import numpy as np

from fsdash.arrays import Indices, Mask
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.table import name_key
from fsdash.errors import InputError
from fsdash.studies.clusters.result import (
    CheckedRule,
    CheckedScheme,
    ClustersResult,
    Findings,
    Half,
)
from fsdash.studies.clusters.settings import SEARCH_TASK, ClustersSettings
from fsdash.studies.runner import Report, Runner, Task
from fsdash.subgroups.combinations import find_combinations
from fsdash.subgroups.confirmation import confirm, gain_over
from fsdash.subgroups.enrichment import Enrichment
from fsdash.subgroups.fitting import Candidate, SchemeFitter
from fsdash.subgroups.flags import rare_flags
from fsdash.subgroups.halves import split_in_halves
from fsdash.subgroups.profile import profile
from fsdash.subgroups.rule import best_rule
from fsdash.subgroups.scheme import Scheme
from fsdash.subgroups.search import SchemeSearch, SearchRecord
from fsdash.words import listing

SEARCH_SHARE = 0.9


def run_clusters(
    cohort: Cohort, settings: ClustersSettings | None = None, runner: Runner | None = None
) -> ClustersResult:
    runner = runner or Runner()
    runner.progress.plan(1)
    return runner.run([Task(SEARCH_TASK, _study, (cohort, settings or ClustersSettings()))])[0]


def _study(cohort: Cohort, settings: ClustersSettings, report: Report) -> ClustersResult:
    split = SplitCohort(cohort, settings)
    schemes, record = split.find(report)
    return ClustersResult(
        settings=settings,
        findings=split.check(schemes),
        candidates=split.fitter.names,
        dropped=split.dropped,
        search=record,
        combinations=find_combinations(cohort, settings.support, settings.seed),
    )


class SplitCohort:
    """`find` sees only the discovery half, and `check` then tests what it found."""

    def __init__(self, cohort: Cohort, settings: ClustersSettings) -> None:
        self._cohort, self._search, self._seed = cohort, settings.search, settings.seed
        self._halves = split_in_halves(cohort.outcome, cohort.patients, settings.seed)
        discovery = cohort.take(self._halves.discovery)
        patients = len(discovery.outcome) + len(self._halves.held_out)
        self._min_size = self._search.smallest(patients)
        enrichment = Enrichment(self._search.objective, self._min_size / 2, discovery.outcome)
        rare = rare_flags(discovery, self._search.min_flag_share)
        used = ~rare
        if self._search.variables:
            used = _named(cohort, self._search.variables)
        elif rare.all():
            raise InputError("Every variable is a rare flag. Lower the share that a flag needs.")
        self.dropped = [cohort.names[index] for index in np.flatnonzero(rare & ~used)]
        self.fitter = SchemeFitter(discovery.only(np.flatnonzero(used)), enrichment)
        self._rule = best_rule(discovery.only(np.flatnonzero(used | ~rare)), enrichment)

    def find(self, report: Report | None = None) -> tuple[list[Scheme], SearchRecord]:
        def watch(done: float, best: Candidate | None) -> None:
            if report and best:
                report(SEARCH_SHARE * done, [str(best.scheme), best.size, best.events])

        search = SchemeSearch(self.fitter, self._search, watch)
        record = search.run(self._seed)
        found = search.distinct_best()
        if not found:
            raise InputError(
                "This cohort is too small, or its patients too alike on these variables, to split "
                f"off a cluster of at least {self._min_size:,}."
            )
        return [candidate.scheme for candidate in found], record

    def check(self, schemes: list[Scheme], tries: int = 1) -> Findings:
        """`tries` counts the times that these held-out patients have been used, this included."""
        cohort, held_out, rule = self._cohort, self._halves.held_out, self._rule
        labels = [scheme.labels(cohort) for scheme in schemes]
        members = [
            each == cluster
            for scheme, each in zip(schemes, labels, strict=True)
            for cluster in range(len(scheme.centres))
        ]
        if rule:
            members.append(rule.holds(cohort))
        groups = iter(confirm(members, cohort.outcome, held_out, tries))
        checked = [
            CheckedScheme(s, [next(groups) for _ in s.centres], profile(cohort, s, each))
            for s, each in zip(schemes, labels, strict=True)
        ]
        single = None
        if rule:
            lead, rival = members[0][held_out], members[-1][held_out]
            gain = gain_over(lead, rival, cohort.outcome[held_out], self._seed)
            single = CheckedRule(rule, next(groups), gain)
        halves = self._half(self._halves.discovery), self._half(held_out)
        return Findings(cohort.card, *halves, self._min_size, checked, single)

    def _half(self, rows: Indices) -> Half:
        return Half(len(rows), int(self._cohort.outcome[rows].sum()))


def _named(cohort: Cohort, wanted: tuple[str, ...]) -> Mask:
    names = cohort.names
    position = {name_key(name): index for index, name in enumerate(names)}
    position |= {name: index for index, name in enumerate(names)}
    chosen = np.zeros(len(names), bool)
    for name in wanted:
        index = position.get(name, position.get(name_key(name)))
        if index is None:
            raise InputError(f"Cannot cluster on '{name}': the variables are {listing(names)}.")
        chosen[index] = True
    return chosen
