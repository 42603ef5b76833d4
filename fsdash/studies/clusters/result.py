"""The result of a cluster study. It holds no patient's values."""

from dataclasses import dataclass

from fsdash.cohort.cohort import CohortCard
from fsdash.studies.clusters.settings import ClustersSettings
from fsdash.subgroups.combinations import Combinations
from fsdash.subgroups.confirmation import Gain, Group
from fsdash.subgroups.profile import Profile
from fsdash.subgroups.rule import Rule
from fsdash.subgroups.scheme import Scheme
from fsdash.subgroups.search import SearchRecord


@dataclass(frozen=True)
class Half:
    patients: int
    events: int

    @property
    def prevalence(self) -> float:
        return self.events / self.patients


@dataclass(frozen=True)
class CheckedScheme:
    """A scheme, with each cluster's held-out test. `clusters[0]` is its lead cluster."""

    scheme: Scheme
    clusters: list[Group]
    profile: Profile


@dataclass(frozen=True)
class CheckedRule:
    """`gain` is the headline cluster's over this rule."""

    rule: Rule
    group: Group
    gain: Gain


@dataclass(frozen=True)
class Findings:
    """`schemes` are in the order that the discovery half gave them. The first is the headline."""

    cohort: CohortCard
    discovery: Half
    held_out: Half
    min_size: int
    schemes: list[CheckedScheme]
    single: CheckedRule | None

    @property
    def headline(self) -> Group:
        return self.schemes[0].clusters[0]

    @property
    def groups(self) -> list[Group]:
        """Everything that was tested."""
        clusters = [group for each in self.schemes for group in each.clusters]
        return [*clusters, self.single.group] if self.single else clusters


@dataclass(frozen=True)
class ClustersResult:
    """`dropped` names the rare flags that the search left out."""

    settings: ClustersSettings
    findings: Findings
    candidates: list[str]
    dropped: list[str]
    search: SearchRecord
    combinations: Combinations

    @property
    def cohort(self) -> CohortCard:
        return self.findings.cohort
