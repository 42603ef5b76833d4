"""What the user can set about a search, and what each preset fixes."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from fsdash.learners import CLASSIFIERS, TUNABLE
from fsdash.learners.cost import cost_of
from fsdash.registry import look_up
from fsdash.selection.fitness import Fitness, brier_fitness, error_fitness, rescaled_brier_fitness
from fsdash.settings import check_ranges
from fsdash.swarm import OPTIMIZERS
from fsdash.words import counted, in_words

if TYPE_CHECKING:
    from fsdash.cohort.encoding import Scaling
    from fsdash.learners.base import Learner


@dataclass(frozen=True)
class Preset:
    label: str
    summary: str
    scaling: "Scaling"
    fitness: Fitness
    fitness_label: str
    evaluations: int
    # Start from ranked variables, take the consensus of the best panels, and tune on it.
    guided: bool

    def fitness_for(self, learner: "Learner") -> Fitness:
        rescale = self.fitness is brier_fitness and learner.needs_rescaling
        return rescaled_brier_fitness if rescale else self.fitness


PRESETS = {
    "recommended": Preset(
        "Recommended",
        "What measures best on unseen patients: scores the risks, and guards against overfitting.",
        scaling="normal",
        fitness=brier_fitness,
        fitness_label="Share of the outcome left unexplained",
        evaluations=600,
        guided=True,
    ),
    "paper": Preset(
        "As published",
        "The papers' method: exact KELM, and 0.99 × error + 0.01 × share of variables used.",
        scaling="range",
        fitness=error_fitness,
        fitness_label="0.99 × error + 0.01 × share of variables",
        evaluations=1000,
        guided=False,
    ),
}

GUIDED_MOST_VARIABLES = 30
RANGES: dict[str, tuple[float, float]] = {
    "population": (4, 500),
    "evaluations": (4, 1_000_000),
    "max_variables": (1, 100_000),
    "panel_size": (1, 100_000),
}


@dataclass(frozen=True)
class SearchSettings:
    """`max_variables` caps the search. `panel_size` cuts or extends its answer to that size.

    `tune` searches the classifier's C and gamma along with the panel. By default only STSSA does.
    """

    preset: str = "recommended"
    optimizer: str = "ssacs"
    classifier: str = "kelm"
    population: int = 20
    evaluations: int | None = None
    locked: tuple[str, ...] = ()
    max_variables: int | None = None
    panel_size: int | None = None
    tune: bool | None = None

    def __post_init__(self) -> None:
        look_up(PRESETS, self.preset, "preset")
        look_up(OPTIMIZERS, self.optimizer, "optimizer")
        look_up(CLASSIFIERS, self.classifier, "classifier")
        check_ranges(self, RANGES)

    @property
    def method(self) -> Preset:
        return PRESETS[self.preset]

    @property
    def budget(self) -> int:
        """By default a slow classifier gets fewer evaluations. No clock plays a part."""
        share = cost_of(self.classifier, self.preset).budget_share
        return self.evaluations or round(share * self.method.evaluations)

    @property
    def tunes(self) -> str:
        """What is tuned along with the panel, in words; empty if nothing is."""
        wanted = self.optimizer == "stssa" if self.tune is None else self.tune
        return TUNABLE.get(self.classifier, "") if wanted else ""

    @property
    def limits_text(self) -> str:
        """To follow other words. These change an answer, so it is never shown without them."""
        text = f", {in_words(self.locked, 4)} locked" if self.locked else ""
        text += f", at most {counted(self.max_variables, 'variable')}" if self.max_variables else ""
        return text + (f", panel size {self.panel_size}" if self.panel_size else "")

    def __str__(self) -> str:
        pair = f"{OPTIMIZERS[self.optimizer].label} with {CLASSIFIERS[self.classifier].label}"
        tuning = f", tuning {self.tunes}" if self.tunes else ""
        return f"{pair}{tuning}, {self.preset} preset{self.limits_text}"


PAPER_PAIRS = {
    "bSSACS-KELM": SearchSettings("paper", "ssacs", "kelm"),
    "STSSA-KELM": SearchSettings("paper", "stssa", "kelm"),
    "Squirrel with naive Bayes": SearchSettings("paper", "squirrel", "naive-bayes"),
}


def tuned_text(tuned: dict[str, float]) -> str:
    values = ", ".join(f"{name} = {value:.4g}" for name, value in tuned.items())
    return f"Tuned along with the panel: {values}."
