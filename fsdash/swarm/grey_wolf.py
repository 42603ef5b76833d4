"""The grey wolf optimizer (Mirjalili et al. 2014), and IGWO (Cai et al. 2019)."""

import numpy as np

from fsdash.arrays import Floats
from fsdash.swarm.base import Moves, Optimizer, fittest

LOCAL_TRIES = 10


def encircle(swarm: Optimizer, leaders: Floats) -> Floats:
    """Each agent's step around each leader: leaders x agents x coordinates."""
    first, second = swarm.rng.random((2, len(leaders), *swarm.shape))
    prey = leaders[:, None]
    reach = 2 * (1 - swarm.progress) * (2 * first - 1)
    return prey - reach * np.abs(2 * second * prey - swarm.points)


class GreyWolves(Optimizer):
    def prepare(self) -> None:
        self.leaders = fittest(3, (self.points, self.fitness))

    def iterate(self) -> Moves:
        yield from self.move(encircle(self, self.leaders[0]).sum(axis=0) / 3)
        self.leaders = fittest(3, self.leaders, (self.points, self.fitness))


class ImprovedGreyWolves(GreyWolves):
    """A local search around the best point; the better half hunts, and the rest start again."""

    def iterate(self) -> Moves:
        (first, second, _), count = self.leaders[0], len(self.points)
        radius = np.linalg.norm(first - second)
        tries = self.clip(first + radius * self.rng.uniform(-1, 1, (LOCAL_TRIES, len(first))))
        tried = yield tries
        moved = encircle(self, self.best[None])[0]
        worst = self.fitness.argsort(kind="stable")[count // 2 :]
        moved[worst] = self.anywhere(len(worst))
        yield from self.move(moved)
        self.leaders = fittest(3, self.leaders, (tries, tried), (self.points, self.fitness))
