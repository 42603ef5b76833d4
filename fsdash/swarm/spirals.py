"""Two methods that spiral in: whales (Mirjalili & Lewis 2016) and moths (Mirjalili 2015)."""

import numpy as np

from fsdash.arrays import Floats
from fsdash.swarm.base import Moves, Optimizer, fittest


def spiral(swarm: Optimizer, centres: Floats, uniform: Floats) -> Floats:
    """A step along a logarithmic spiral, which tightens as the search goes on."""
    turn = 1 - (2 + swarm.progress) * uniform
    return np.abs(centres - swarm.points) * np.exp(turn) * np.cos(2 * np.pi * turn)


class Whales(Optimizer):
    def iterate(self) -> Moves:
        reach = 2 * (1 - self.progress) * (2 * self.each() - 1)
        prey = np.where(np.abs(reach) < 1, self.best, self.points[self.anyone()])
        circling = prey - reach * np.abs(2 * self.each() * prey - self.points)
        spiralling = self.best + spiral(self, self.best, self.each())
        yield from self.move(np.where(self.each() < 0.5, spiralling, circling))


class MothFlame(Optimizer):
    def prepare(self) -> None:
        self.flames = fittest(len(self.points), (self.points, self.fitness))

    def iterate(self) -> Moves:
        flames, count = self.flames[0], len(self.points)
        burning = round(count - self.progress * (count - 1))
        followed = flames[np.minimum(np.arange(count), burning - 1)]
        yield from self.move(followed + spiral(self, flames, self.uniform()))
        self.flames = fittest(count, self.flames, (self.points, self.fitness))
