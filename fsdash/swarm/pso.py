"""Particle swarm optimization (Kennedy & Eberhart 1995), with falling inertia."""

import numpy as np

from fsdash.swarm.base import Moves, Optimizer

# As a share of the box's width, so that the limit suits any box.
TOP_SPEED = 0.2


class ParticleSwarm(Optimizer):
    def prepare(self) -> None:
        self.velocity = np.zeros(self.shape)
        self.own_best, self.own_fitness = self.points.copy(), self.fitness.copy()

    def iterate(self) -> Moves:
        inertia = 0.9 - 0.7 * self.progress
        pull = self.uniform() * (self.own_best - self.points)
        pull += self.uniform() * (self.best - self.points)
        limit = TOP_SPEED * (self.upper - self.lower)
        self.velocity = np.clip(inertia * self.velocity + 2 * pull, -limit, limit)
        yield from self.move(self.points + self.velocity)
        better = self.fitness <= self.own_fitness
        self.own_best[better], self.own_fitness[better] = self.points[better], self.fitness[better]
