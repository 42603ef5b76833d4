"""The result of a comparison of rare-outcome methods."""

from dataclasses import dataclass

from fsdash.cohort.cohort import CohortCard
from fsdash.studies.imbalance.settings import ImbalanceSettings
from fsdash.validation.held_out import Estimate
from fsdash.validation.threshold import AtThreshold


@dataclass(frozen=True)
class MethodResult:
    """`threshold` is the mean over the folds, each of which set its own from its training rows."""

    threshold: float
    counts: AtThreshold
    auc: Estimate
    mean_risk: float

    @property
    def flagged_per_case(self) -> Estimate:
        ppv = self.counts.metrics["ppv"]
        inverse = (1 / each if each else float("inf") for each in (ppv.value, ppv.high, ppv.low))
        return Estimate(*inverse)


@dataclass(frozen=True)
class ImbalanceResult:
    """`gains` is the balanced forests' value of each metric minus the plain forest's."""

    settings: ImbalanceSettings
    cohort: CohortCard
    methods: dict[str, MethodResult]
    gains: dict[str, Estimate]
