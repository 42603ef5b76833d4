"""The result of a selection study."""

from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats, Mask
from fsdash.cohort.cohort import CohortCard
from fsdash.risk.model import RiskModel
from fsdash.selection.search import Search
from fsdash.selection.stability import nogueira_stability
from fsdash.studies.select.settings import SelectSettings
from fsdash.validation.held_out import Estimate, HeldOut
from fsdash.validation.performance import Comparison, Performance
from fsdash.validation.threshold import AtThreshold, measure_flags

OWN_LABEL = "This panel"


@dataclass(frozen=True)
class Fold:
    """`accuracy_at_own_cut` is held out, and comparable with the search's own accuracy."""

    search: Search
    threshold: float
    accuracy_at_own_cut: float


@dataclass(frozen=True)
class Baseline:
    label: str
    predictions: Floats
    variables: float
    comparison: Comparison


@dataclass(frozen=True)
class SelectResult:
    """`model` is fitted on all patients. Everything about performance comes from `folds`."""

    settings: SelectSettings
    variables: list[str]
    model: RiskModel
    final_search: Search
    held_out: HeldOut
    risks: Floats
    folds: list[Fold]
    baselines: dict[str, Baseline]
    auc_by_size: dict[int, Estimate]

    @property
    def cohort(self) -> CohortCard:
        return self.model.card.cohort

    @property
    def performance(self) -> Performance:
        return self.model.card.held_out

    @property
    def panel(self) -> list[str]:
        """Locked variables first, and then the strongest."""
        return [self.variables[index] for index in self.final_search.trace.panel]

    @property
    def fold_panels(self) -> Mask:
        return np.array([fold.search.panel for fold in self.folds])

    @property
    def frequency(self) -> dict[str, float]:
        return dict(zip(self.variables, self.fold_panels.mean(axis=0).tolist(), strict=True))

    @property
    def stability(self) -> float | None:
        return nogueira_stability(self.fold_panels)

    @property
    def searches(self) -> list[Search]:
        return [self.final_search, *(fold.search for fold in self.folds)]

    @property
    def search_auc(self) -> float:
        return float(np.mean([fold.search.own_auc for fold in self.folds]))

    @property
    def aucs(self) -> dict[str, Estimate]:
        """The panel's, and then each baseline's, by label."""
        rivals = {each.label: each.comparison.auc for each in self.baselines.values()}
        return {OWN_LABEL: self.performance.auc} | rivals

    @property
    def predictions(self) -> tuple[dict[str, Floats], dict[str, Floats]]:
        """By label: the risks, the panel's first; and the scores, which only rank patients."""
        risks = {OWN_LABEL: self.risks}
        scores: dict[str, Floats] = {}
        for each in self.baselines.values():
            (risks if each.comparison.brier else scores)[each.label] = each.predictions
        return risks, scores

    def flagged(self, threshold: float | None = None) -> Mask:
        """By default each fold uses the threshold set on its own training patients."""
        if threshold is not None:
            return self.risks >= threshold
        own = np.array([fold.threshold for fold in self.folds]).reshape(len(self.risks), -1)
        return self.risks >= np.take_along_axis(own, self.held_out.folds, axis=1)

    def at_threshold(self, threshold: float | None = None) -> AtThreshold:
        return measure_flags(self.held_out, self.flagged(threshold), self.settings.seed)
