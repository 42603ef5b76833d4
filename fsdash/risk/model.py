"""A risk model: its function, its inputs, and the card that says where it came from."""

from dataclasses import dataclass
from importlib.metadata import version

import numpy as np
import pandas as pd
from scipy.special import ndtri

from fsdash.arrays import Floats
from fsdash.cohort.audit.leaks import suspects
from fsdash.cohort.cohort import Cohort, CohortCard
from fsdash.risk.function import RiskFunction
from fsdash.risk.inputs import ModelInput
from fsdash.risk.reliability import Reliability
from fsdash.selection.settings import SearchSettings
from fsdash.validation.held_out import HeldOut, above_chance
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
    # How the panel was chosen, where that was not by the search in `search`.
    chosen_by: str = ""

    @property
    def procedure(self) -> str:
        return self.chosen_by or str(self.search)


@dataclass(frozen=True)
class RiskModel:
    """`correlation` is between the inputs' normal scores in the training cohort."""

    inputs: tuple[ModelInput, ...]
    correlation: Floats
    function: RiskFunction
    threshold: float
    card: ModelCard
    reliability: Reliability
    name: str = ""
    demonstration: bool = False
    # Inputs that seem to give the outcome away.
    suspects: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        panel: Cohort,
        function: RiskFunction,
        card: ModelCard,
        held_out: HeldOut,
        risks: Floats,
    ) -> "RiskModel":
        """`panel` is the training cohort, cut down to the function's variables.

        `risks` are the held-out risks behind `card.held_out`; they give each risk its interval.
        The threshold is the prevalence, where sensitivity plus specificity is expected to peak.
        """
        return cls(
            inputs=tuple(map(ModelInput.of, panel.variables, panel.values.T)),
            correlation=_correlation(panel.values),
            function=function,
            threshold=float(panel.outcome.mean()),
            card=card,
            reliability=Reliability.of(held_out, risks),
            suspects=suspects(panel),
        )

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.inputs]

    @property
    def beats_chance(self) -> bool:
        return above_chance(self.card.held_out.auc)


def _correlation(values: Floats) -> Floats:
    frame = pd.DataFrame(values)
    scores = ndtri((frame.rank() - 0.5) / frame.count()).fillna(0)
    correlation = np.nan_to_num(scores.corr().to_numpy())
    np.fill_diagonal(correlation, 1)
    return correlation


def library_versions() -> dict[str, str]:
    return {name: version(name) for name in ("fsdash", "numpy", "scipy", "scikit-learn")}
