"""The ant lion optimizer (Mirjalili 2015)."""

import numpy as np

from fsdash.arrays import Floats
from fsdash.swarm.base import Moves, Optimizer, fittest

# Past each of these shares of the budget, the traps shrink tenfold.
SHRINKING = (0.1, 0.5, 0.75, 0.9, 0.95)
WALKS = 1024
LONGEST_WALK = 1000


class AntLions(Optimizer):
    """The population is the ant lions.

    An ant reads just one step of each random walk, so the walks are drawn once and shared.
    """

    def prepare(self) -> None:
        steps = min(max(self.budget // len(self.points), 2), LONGEST_WALK)
        walks = np.zeros((steps + 1, WALKS))
        walks[1:] = self.rng.choice([-1, 1], (steps, WALKS)).cumsum(axis=0)
        self.walks = (walks - walks.min(axis=0)) / np.ptp(walks, axis=0)

    def iterate(self) -> Moves:
        count = len(self.points)
        positive = self.fitness.min() > 0 and np.isfinite(self.fitness).all()
        appeal = 1 / (self.fitness if positive else 1 + self.fitness.argsort().argsort())
        hunters = self.points[self.rng.choice(count, count, p=appeal / appeal.sum())]
        ants = self.clip((self.best + self._walk() + hunters + self._walk()) / 2)
        fitness = yield ants
        self.points, self.fitness = fittest(count, (self.points, self.fitness), (ants, fitness))

    def _walk(self) -> Floats:
        """How far each ant is from the ant lion that it walks around."""
        stage = sum(self.progress > share for share in SHRINKING)
        shrink = 1 + 10 ** (stage + 1) * self.progress if stage else 1
        low, high = (np.where(self.each() < 0.5, end, -end) for end in (self.lower, self.upper))
        step = self.walks[round(self.progress * (len(self.walks) - 1))]
        return (low + step[self.rng.integers(WALKS, size=self.shape)] * (high - low)) / shrink
