"""The bat algorithm (Yang 2010), its binary version (Mirjalili et al. 2014), and CBA."""

import numpy as np

from fsdash.arrays import Floats
from fsdash.swarm.base import Moves, Optimizer

LOUDNESS = 0.5
PULSE_RATE = 0.5


class Bats(Optimizer):
    sets_bits = True

    def prepare(self) -> None:
        self.velocity = np.zeros(self.shape)

    def fly(self) -> Floats:
        self.velocity += 2 * self.each() * (self.best - self.points)
        return self.points + self.velocity

    def iterate(self) -> Moves:
        near_best = self.best + 0.001 * self.rng.standard_normal(self.shape)
        moved = self.clip(np.where(self.each() > PULSE_RATE, near_best, self.fly()))
        if self.bits:
            speed = (self.velocity / (self.upper - self.lower))[:, : self.bits]
            flips = self.chance(np.abs(2 / np.pi * np.arctan(np.pi / 2 * speed)))
            copying = self.rng.random(flips.shape) > PULSE_RATE
            own = self.bits_of(self.points) ^ flips
            self.put_bits(moved, np.where(copying, self.bits_of(self.best), own))
        fitness = yield moved
        self.accept(moved, fitness, (fitness <= self.fitness) & (self.each()[:, 0] < LOUDNESS))


class ChaoticBats(Bats):
    """Adarsh et al. 2016: each bat's loudness follows a chaotic map."""

    sets_bits = False

    def prepare(self) -> None:
        super().prepare()
        self.loudness, self.pulse_rate = self.each(), self.each()
        self.iteration = 0

    def iterate(self) -> Moves:
        self.iteration += 1
        record = self.best_fitness
        centres = np.where(self.each() > self.pulse_rate, self.best, self.fly())
        moved = self.clip(centres + self.loudness * self.rng.standard_normal(self.shape))
        fitness = yield moved
        self.accept(moved, fitness, fitness <= self.fitness)
        changing = (fitness[:, None] <= record) & (self.each() < self.loudness)
        loud = self.loudness[changing]
        self.loudness[changing] = 2.3 * loud**2 * np.sin(np.pi * loud)
        self.pulse_rate[changing] *= 1 - np.exp(-0.9 * self.iteration)
