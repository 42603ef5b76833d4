"""The sine cosine algorithm (Mirjalili 2016), and SCADE (Nenavath & Jatoth 2018)."""

import numpy as np

from fsdash.swarm.base import Moves, Optimizer
from fsdash.swarm.differential import trial_points


class SineCosine(Optimizer):
    def iterate(self) -> Moves:
        # The paper tosses a coin between the sine and the cosine of a uniform angle. The two
        # have one distribution.
        wave = 2 * (1 - self.progress) * np.sin(2 * np.pi * self.uniform())
        gap = np.abs(2 * self.uniform() * self.best - self.points)
        yield from self.move(self.points + wave * gap)


class SineCosineDE(SineCosine):
    def iterate(self) -> Moves:
        yield from super().iterate()
        scale = 0.2 + 0.6 * self.uniform()
        yield from self.move_if_better(trial_points(self, scale, crossover=0.8))
