"""The result of an importance study."""

from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats, Indices
from fsdash.cohort.cohort import CohortCard
from fsdash.cohort.variable import Variable
from fsdash.importance.ablation import Ablation
from fsdash.importance.cohort_shap import CohortShap
from fsdash.importance.permfit import Significance
from fsdash.risk.model import RiskModel
from fsdash.studies.importance.settings import ImportanceSettings
from fsdash.validation.held_out import Estimate
from fsdash.validation.performance import Comparison, Performance
from fsdash.validation.rank_tests import Ranks, friedman
from fsdash.validation.threshold import AtThreshold


@dataclass(frozen=True)
class Validated:
    performance: Performance
    at_threshold: AtThreshold


@dataclass(frozen=True)
class Refit:
    """`model` is None where nothing is significant. `sizes` counts what each outer fold kept."""

    model: RiskModel | None
    sizes: list[int]
    significant: Validated
    all_variables: Validated
    comparison: Comparison


@dataclass(frozen=True)
class Findings:
    """One classifier's; None for a method that did not run. `auc` is the tested model's."""

    auc: Estimate | None
    test: Significance | None
    shap: CohortShap | None
    ablation: dict[str, Ablation] | None
    refit: Refit | None


@dataclass(frozen=True)
class ImportanceResult:
    """Tests and ablations are by group, and all else by variable.

    `groups` names each group's members, and `group_of` gives each variable's place in it.
    `gini` is resamples x variables. `candidates` counts all the cohort's variables.
    """

    settings: ImportanceSettings
    cohort: CohortCard
    candidates: int
    variables: tuple[Variable, ...]
    groups: list[list[str]]
    group_of: Indices
    findings: dict[str, Findings]
    gini: Floats | None
    frequency: Floats | None

    @property
    def names(self) -> list[str]:
        return [variable.name for variable in self.variables]

    @property
    def group_names(self) -> list[str]:
        return [" + ".join(members) for members in self.groups]

    def of(self, classifier: str | None = None) -> Findings:
        return self.findings[classifier or self.settings.classifiers[0]]

    def significant(self, classifier: str | None = None) -> list[int]:
        """The groups that survive the false-discovery correction, the most important first."""
        test, rate = self.of(classifier).test, self.settings.false_discovery_rate
        if test is None:
            return []
        return [
            int(group) for group in descending(test.importance) if test.p_adjusted[group] <= rate
        ]

    def forest_ranks(self) -> Ranks:
        assert self.gini is not None
        return friedman(dict(zip(self.names, self.gini.T, strict=True)))

    def scores(self, classifier: str | None = None) -> dict[str, Floats]:
        """Each method's importance by variable; higher is more. A group's members share theirs."""
        found, scores = self.of(classifier), {}
        if found.test and self.settings.test:
            scores[self.settings.test] = found.test.importance[self.group_of]
        if found.shap:
            scores["shap"] = found.shap.mean_size
        if self.gini is not None:
            scores["forest"] = self.gini.mean(axis=0)
        if found.ablation:
            losses = np.array([loss.value for loss in found.ablation["auc"].losses])
            scores["ablation"] = losses[self.group_of]
        if self.frequency is not None:
            scores["frequency"] = self.frequency
        return scores


def descending(values: Floats | list[float]) -> Indices:
    return np.argsort(-np.asarray(values), kind="stable")
