"""STSSA (He et al. 2020): a salp swarm with the space transformation of Wang et al. 2009."""

import numpy as np

from fsdash.swarm.base import Moves, Optimizer, fittest
from fsdash.swarm.salp import salp_chain


class TransformedSalps(Optimizer):
    def iterate(self) -> Moves:
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        mirrored = self.each() * (low + high) - self.points
        outside = (mirrored < self.lower) | (mirrored > self.upper)
        mirrored = self.clip(np.where(outside, low + self.uniform() * (high - low), mirrored))
        fitness = yield mirrored
        self.points, self.fitness = fittest(
            len(fitness), (self.points, self.fitness), (mirrored, fitness)
        )
        yield from self.move(salp_chain(self))
