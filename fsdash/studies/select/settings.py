"""The settings of a selection study."""

from dataclasses import dataclass, field

from fsdash.selection.settings import SearchSettings
from fsdash.settings import LARGEST_SEED, check_ranges

FINAL_TASK = "All patients"
RANGES: dict[str, tuple[float, float]] = {
    "folds": (2, 20),
    "repeats": (1, 10),
    "seed": (0, LARGEST_SEED),
}


@dataclass(frozen=True)
class SelectSettings:
    search: SearchSettings = field(default_factory=SearchSettings)
    folds: int = 10
    repeats: int = 1
    seed: int = 0

    def __post_init__(self) -> None:
        check_ranges(self, RANGES)

    @property
    def folds_text(self) -> str:
        count = f"{self.repeats} × {self.folds}" if self.repeats > 1 else self.folds
        return f"{count} folds, seed {self.seed}"

    @property
    def validation_text(self) -> str:
        """For a methods paragraph."""
        repeated = f", repeated {self.repeats} times" if self.repeats > 1 else ""
        return f"stratified {self.folds}-fold cross-validation{repeated} (seed {self.seed})"

    def __str__(self) -> str:
        return f"{self.search}, {self.folds_text}"
