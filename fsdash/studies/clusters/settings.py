"""The settings of a cluster study."""

from dataclasses import dataclass, field

from fsdash.settings import LARGEST_SEED, check_ranges
from fsdash.subgroups.settings import SchemeSettings

RANGES: dict[str, tuple[float, float]] = {"support": (0.005, 0.5), "seed": (0, LARGEST_SEED)}
SEARCH_TASK = "Scheme search"


@dataclass(frozen=True)
class ClustersSettings:
    """`support` is the share of cases, or of controls, that makes a combination frequent."""

    search: SchemeSettings = field(default_factory=SchemeSettings)
    support: float = 0.01
    seed: int = 0

    def __post_init__(self) -> None:
        check_ranges(self, RANGES)

    def __str__(self) -> str:
        return f"{self.search}, seed {self.seed}"
