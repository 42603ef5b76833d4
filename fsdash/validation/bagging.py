"""The trees of a random forest, grown without scikit-learn's checks and copies around each.

Those take longer than a small tree does. The draws and seeds are `RandomForestRegressor`'s, and on
a 0/1 outcome its splits are those of the Gini index.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

from fsdash.arrays import Floats, Indices


@dataclass(frozen=True)
class Bag:
    """One tree's rows, how often each was drawn, and its seed."""

    rows: Indices
    draws: Floats
    seed: int


def draw_bags(rows: Indices, trees: int, most_draws: int, seed: int) -> Iterator[Bag]:
    rng = np.random.RandomState(seed)
    for own_seed in rng.randint(np.iinfo(np.int32).max, size=trees).tolist():
        rng.seed(own_seed)  # far quicker than making a new generator
        drawn = rng.randint(0, len(rows), min(len(rows), most_draws))
        places, draws = np.unique(drawn, return_counts=True)
        yield Bag(rows[places], draws.astype(float), own_seed)


def grow_trees(
    inputs: Floats, outcome: Indices, bags: Iterable[Bag], leaf: int, deepest: int | None = None
) -> Iterator[Any]:
    """Each bag's scikit-learn `tree_`, which takes single-precision rows."""
    single, target, rng = inputs.astype(np.float32), outcome.astype(float), np.random.RandomState()
    grower = DecisionTreeRegressor(
        max_depth=deepest, min_samples_leaf=leaf, max_features="sqrt", random_state=rng
    )
    for bag in bags:
        rng.seed(bag.seed)
        with config_context(skip_parameter_validation=True):
            grower.fit(single[bag.rows], target[bag.rows], bag.draws, check_input=False)
        yield grower.tree_
