"""A risk model: its function, its inputs, and the card that says where it came from."""

from dataclasses import dataclass
from importlib.metadata import version

from fsdash.arrays import Floats
from fsdash.cohort.cohort import Cohort, CohortCard
from fsdash.risk.function import RiskFunction
from fsdash.risk.inputs import ModelInput
from fsdash.risk.reliability import Reliability
from fsdash.selection.settings import SearchSettings
from fsdash.validation.held_out import HeldOut
from fsdash.validation.performance import Performance


@dataclass(frozen=True)
class ModelCard:
    """`held_out` measures the whole procedure that made the model, on patients it never saw."""

    cohort: CohortCard
    search: SearchSettings
    folds: int
    repeats: int
    seed: int
    held_out: Performance
    versions: dict[str, str]


@dataclass(frozen=True)
class RiskModel:
    inputs: tuple[ModelInput, ...]
    function: RiskFunction
    threshold: float
    card: ModelCard
    reliability: Reliability | None = None
    name: str = ""
    demonstration: bool = False

    @classmethod
    def of(
        cls,
        panel: Cohort,
        function: RiskFunction,
        card: ModelCard,
        held_out: HeldOut | None = None,
        risks: Floats | None = None,
    ) -> "RiskModel":
        """`panel` is the training cohort, cut down to the function's variables.

        `risks` are the held-out risks behind `card.held_out`; they give each risk its interval.
        The threshold is the prevalence, where sensitivity plus specificity is expected to peak.
        """
        inputs = tuple(map(ModelInput.of, panel.variables, panel.values.T))
        reliability = Reliability.of(held_out, risks) if held_out and risks is not None else None
        return cls(inputs, function, float(panel.outcome.mean()), card, reliability)

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.inputs]


def library_versions() -> dict[str, str]:
    return {name: version(name) for name in ("fsdash", "numpy", "scipy", "scikit-learn")}
