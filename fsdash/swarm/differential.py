"""Differential evolution, DE/rand/1/bin (Storn & Price 1997)."""

import numpy as np

from fsdash.arrays import Floats
from fsdash.swarm.base import Moves, Optimizer


def trial_points(swarm: Optimizer, scale: float | Floats, crossover: float) -> Floats:
    """Each agent, crossed with one other agent plus the scaled difference of two more."""
    count, width = swarm.shape
    lots = swarm.rng.random((count, count))
    np.fill_diagonal(lots, 2)
    base, first, second = swarm.points[lots.argsort(axis=1)[:, :3].T]
    taken = swarm.uniform() < crossover
    taken[np.arange(count), swarm.rng.integers(width, size=count)] = True
    return np.where(taken, base + scale * (first - second), swarm.points)


class DifferentialEvolution(Optimizer):
    def iterate(self) -> Moves:
        yield from self.move_if_better(trial_points(self, 0.5, crossover=0.9))
