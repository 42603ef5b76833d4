"""The result of a survival study."""

from dataclasses import dataclass, replace

from fsdash.arrays import Floats
from fsdash.cohort.cohort import CohortCard
from fsdash.risk.survival import Prognosis, SurvivalModel
from fsdash.risk.values import Patient
from fsdash.studies.survival.groups import RiskGroup
from fsdash.studies.survival.settings import SurvivalSettings
from fsdash.validation.held_out import Estimate, above_chance


@dataclass(frozen=True)
class Flow:
    """What was known of the patients at the horizon.

    `unfollowed` are those of known fate, but in a group that is hardly ever followed that long.
    `linked` names the variables that tell how long a patient is followed, and
    `copies_of_time` those left out for being the follow-up time by another name.
    """

    died: int
    survived: int
    censored: int
    without_time: int
    unfollowed: int
    linked: list[str]
    copies_of_time: list[str]


@dataclass(frozen=True)
class Scores:
    """On unseen patients, weighted for censoring. The errors are among deaths by the horizon."""

    auc: Estimate
    brier: Estimate
    mean_risk: Estimate
    observed_risk: Estimate
    mae: Estimate
    baseline_mae: Estimate
    mae_saved: Estimate
    coverage: Estimate


@dataclass(frozen=True)
class SurvivalResult:
    """`model` is fitted on all patients. `panel` is its stage one, strongest variable first.

    `risks` are held out: repeats x the rows that have a follow-up time.
    """

    settings: SurvivalSettings
    cohort: CohortCard
    flow: Flow
    model: SurvivalModel
    panel: list[str]
    frequency: dict[str, float]
    risks: Floats
    scores: Scores
    groups: list[RiskGroup]

    @property
    def question(self) -> str:
        return f"{self.cohort.event} within {self.settings.horizon_text}"

    @property
    def added_for_time(self) -> list[str]:
        return [name for name in self.model.names if name not in self.panel]

    @property
    def beats_chance(self) -> bool:
        return above_chance(self.scores.auc)

    @property
    def beats_median(self) -> bool:
        return self.scores.mae_saved.low > 0

    def prognosis(self, patient: Patient) -> Prognosis:
        """Where stage two does not beat the median, the times are the cohort's own."""
        own = self.model.prognosis(patient)
        if self.beats_median:
            return own
        earliest, time, latest = self.model.stage_two.for_anyone.tolist()
        return replace(own, earliest=earliest, time=time, latest=latest)

    def group_of(self, risk: float) -> RiskGroup:
        return next((each for each in self.groups if risk <= each.highest_risk), self.groups[-1])
