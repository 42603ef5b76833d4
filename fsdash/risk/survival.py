"""The two stages as one model: the risk of death by the horizon, and the time if it comes."""

from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats, Mask
from fsdash.cohort.cohort import Cohort
from fsdash.errors import InputError
from fsdash.risk.function import RiskFunction
from fsdash.risk.inputs import ModelInput
from fsdash.risk.survival_time import TimeFunction
from fsdash.risk.values import Patient, check_patient


@dataclass(frozen=True)
class Prognosis:
    """`time` holds only for a death by the horizon. 8 in 10 such fall in the range round it."""

    risk: float
    earliest: float
    time: float
    latest: float
    notes: list[str]


@dataclass(frozen=True)
class SurvivalModel:
    """Stage two takes all the `inputs`, and stage one those marked `in_stage_one`."""

    inputs: tuple[ModelInput, ...]
    in_stage_one: Mask
    stage_one: RiskFunction
    stage_two: TimeFunction

    @classmethod
    def of(
        cls, used: Cohort, in_stage_one: Mask, stage_one: RiskFunction, stage_two: TimeFunction
    ) -> "SurvivalModel":
        inputs = tuple(map(ModelInput.of, used.variables, used.values.T))
        return cls(inputs, in_stage_one, stage_one, stage_two)

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.inputs]

    def risk(self, values: Floats) -> Floats:
        return self.stage_one.risk(values[:, self.in_stage_one])

    def prognosis(self, patient: Patient) -> Prognosis:
        """One patient, as variable name -> value. None means unknown."""
        checked = check_patient(self.inputs, patient)
        if checked.problems:
            raise InputError(f"No answer can be given. {'; '.join(checked.problems[0])}.")
        if np.isnan(checked.values[:, self.in_stage_one]).all():
            raise InputError("No answer can be given: no variable of the panel has a value.")
        earliest, time, latest = self.stage_two.predict(checked.values)[0].tolist()
        risk = float(self.risk(checked.values)[0])
        return Prognosis(risk, earliest, time, latest, checked.notes.get(0, []))
