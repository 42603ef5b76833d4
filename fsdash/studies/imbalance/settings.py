"""The settings of a comparison of rare-outcome methods."""

from dataclasses import dataclass

from fsdash.settings import LARGEST_SEED, check_ranges

RANGES: dict[str, tuple[float, float]] = {"folds": (2, 20), "seed": (0, LARGEST_SEED)}
# By classifier name.
METHODS = {"forest": "Forest at the class ratio", "balanced-forest": "Balanced forests"}


@dataclass(frozen=True)
class ImbalanceSettings:
    folds: int = 5
    seed: int = 0

    def __post_init__(self) -> None:
        check_ranges(self, RANGES)

    def __str__(self) -> str:
        return f"{self.folds} folds, seed {self.seed}"
