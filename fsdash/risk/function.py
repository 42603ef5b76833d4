"""A panel's values -> a calibrated risk."""

from dataclasses import dataclass

from fsdash.arrays import Floats
from fsdash.cohort.encoding import Encoder
from fsdash.learners import make_learner
from fsdash.validation.calibration import Calibration


@dataclass(frozen=True)
class RiskFunction:
    """Plain data. Values are rows x panel variables, coded as Variable describes."""

    classifier: str
    preset: str
    encoder: Encoder
    weights: dict[str, Floats]
    calibration: Calibration

    @property
    def keeps_patient_rows(self) -> bool:
        return make_learner(self.classifier, self.preset).keeps_patient_rows

    def scores(self, values: Floats) -> Floats:
        learner = make_learner(self.classifier, self.preset)
        return learner.scores(self.weights, self.encoder.apply(values).matrix)

    def risk(self, values: Floats) -> Floats:
        return self.calibration.risk(self.scores(values))
