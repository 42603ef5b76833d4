"""The settings of a comparison."""

from dataclasses import dataclass, field, replace

from fsdash.errors import InputError
from fsdash.learners import CLASSIFIERS
from fsdash.registry import look_up
from fsdash.selection.settings import SearchSettings
from fsdash.studies.select.settings import SelectSettings
from fsdash.swarm import OPTIMIZERS

NO_SELECTION = "none"


@dataclass(frozen=True)
class Pair:
    optimizer: str
    classifier: str

    @property
    def selects(self) -> bool:
        return self.optimizer != NO_SELECTION

    @property
    def optimizer_label(self) -> str:
        return OPTIMIZERS[self.optimizer].label if self.selects else "All variables"

    @property
    def classifier_label(self) -> str:
        return CLASSIFIERS[self.classifier].label

    def task(self, fold: int) -> str:
        return f"{self}, fold {fold}"

    def __str__(self) -> str:
        return f"{self.optimizer_label} + {self.classifier_label}"


@dataclass(frozen=True)
class CompareSettings:
    """Every optimizer with every classifier, and each classifier on all variables.

    `search` holds what the pairs share; its own optimizer and classifier are not used.
    """

    optimizers: tuple[str, ...] = ("ssacs", "squirrel", "random")
    classifiers: tuple[str, ...] = ("kelm", "naive-bayes", "logistic")
    search: SearchSettings = field(default_factory=SearchSettings)
    folds: int = SelectSettings.folds
    repeats: int = 1
    seed: int = 0

    def __post_init__(self) -> None:
        if not self.optimizers or not self.classifiers:
            raise InputError("Choose at least one optimizer and one classifier to compare.")
        for optimizer in self.optimizers:
            look_up(OPTIMIZERS, optimizer, "optimizer")
        for pair in self.pairs:
            self.select(pair)

    @property
    def pairs(self) -> list[Pair]:
        """In the order in which they run."""
        optimizers = dict.fromkeys((*self.optimizers, NO_SELECTION))
        return [Pair(o, c) for c in dict.fromkeys(self.classifiers) for o in optimizers]

    @property
    def budget(self) -> int:
        """One for all pairs. Unless it is set, it is that of the slowest classifier."""
        return min(replace(self.search, classifier=name).budget for name in self.classifiers)

    @property
    def shared(self) -> SelectSettings:
        return SelectSettings(self.search, self.folds, self.repeats, self.seed)

    def select(self, pair: Pair) -> SelectSettings:
        """The selection study that gives this pair's results."""
        optimizer = pair.optimizer if pair.selects else SearchSettings.optimizer
        search = replace(
            self.search, optimizer=optimizer, classifier=pair.classifier, evaluations=self.budget
        )
        return replace(self.shared, search=search)

    def __str__(self) -> str:
        return (
            f"{len(self.pairs)} methods, {self.search.preset} preset, {self.budget:,} panels a "
            f"search{self.search.limits_text}, {self.shared.folds_text}"
        )
