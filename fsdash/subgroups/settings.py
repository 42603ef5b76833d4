"""What a scheme search looks for, and how hard."""

from dataclasses import dataclass

from fsdash.errors import InputError
from fsdash.registry import look_up
from fsdash.settings import check_ranges
from fsdash.subgroups.enrichment import OBJECTIVES
from fsdash.swarm import OPTIMIZERS

MOST_CLUSTERS = 10
RANGES: dict[str, tuple[float, float]] = {
    "min_clusters": (2, MOST_CLUSTERS),
    "max_clusters": (2, MOST_CLUSTERS),
    "max_variables": (1, 30),
    "min_size": (10, 10_000_000),
    "min_flag_share": (0, 0.5),
    "evaluations": (20, 100_000),
    "schemes": (1, 10),
}
SMALLEST_CLUSTER, SMALLEST_SHARE = 20, 0.002


@dataclass(frozen=True)
class SchemeSettings:
    """`min_size` counts patients of the whole cohort. `evaluations` is in subsets, beyond the
    single variables, which are all tried. Giving `variables` fixes the subset by hand.
    """

    min_clusters: int = 2
    max_clusters: int = 5
    max_variables: int = 9
    min_size: int | None = None
    min_flag_share: float = 0.02
    objective: str = "evidence"
    weigh_cases: bool = True
    optimizer: str = "ssacs"
    evaluations: int = 3000
    schemes: int = 5
    variables: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_ranges(self, RANGES)
        look_up(OBJECTIVES, self.objective, "objective")
        look_up(OPTIMIZERS, self.optimizer, "optimizer")
        if self.min_clusters > self.max_clusters:
            raise InputError(
                f"The fewest clusters ({self.min_clusters}) cannot be more than the most "
                f"({self.max_clusters})."
            )

    def __str__(self) -> str:
        if self.variables:
            return f"variables chosen by hand, {self.cluster_range} clusters"
        return (
            f"{self.cluster_range} clusters, up to {self.max_variables} variables, "
            f"{OBJECTIVES[self.objective].label.lower()}"
        )

    @property
    def cluster_range(self) -> str:
        fewest, most = self.min_clusters, self.max_clusters
        return str(most) if fewest == most else f"{fewest} to {most}"

    def smallest(self, patients: int) -> int:
        usual = max(SMALLEST_CLUSTER, round(SMALLEST_SHARE * patients))
        return self.min_size or max(int(RANGES["min_size"][0]), min(usual, patients // 4))
