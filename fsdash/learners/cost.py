"""What each classifier costs, known without importing it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    budget_share: float = 1.0


COSTS = {
    "svm": Cost(1 / 3),
    "mlp": Cost(1 / 3),
    "dnn": Cost(1 / 4),
    "forest": Cost(1 / 4),
    "balanced-forest": Cost(1 / 4),
    "cart": Cost(1 / 2),
    "reptree": Cost(1 / 2),
}


def cost_of(classifier: str, preset: str) -> Cost:
    return COSTS.get(classifier, Cost())
