"""Particle swarm optimization (Kennedy & Eberhart 1995), with falling inertia.

Bits follow their binary version (1997), in which the velocity is a bit's log-odds of being on.
"""

import numpy as np

from fsdash.swarm.base import Moves, Optimizer

# As a share of the box's width, so that the limit suits any box.
TOP_SPEED = 0.2
TOP_LOG_ODDS = 6.0


class ParticleSwarm(Optimizer):
    sets_bits = True

    def prepare(self) -> None:
        self.velocity = np.zeros(self.shape)
        self.log_odds = 2 * self.start[:, : self.bits]
        self.own_best, self.own_fitness = self.points.copy(), self.fitness.copy()

    def iterate(self) -> Moves:
        inertia = 0.9 - 0.7 * self.progress
        pull = self.uniform() * (self.own_best - self.points)
        pull += self.uniform() * (self.best - self.points)
        width = self.upper - self.lower
        limit = TOP_SPEED * width
        self.velocity = np.minimum(np.maximum(inertia * self.velocity + 2 * pull, -limit), limit)
        moved = self.points + self.velocity
        if self.bits:
            # No inertia here: it would pull every settled bit back to the toss of a coin.
            self.log_odds += 2 * (pull / width)[:, : self.bits]
            self.log_odds = self.log_odds.clip(-TOP_LOG_ODDS, TOP_LOG_ODDS)
            self.put_bits(moved, self.chance(1 / (1 + np.exp(-self.log_odds))))
        yield from self.move(moved)
        better = self.fitness <= self.own_fitness
        self.own_best[better], self.own_fitness[better] = self.points[better], self.fitness[better]
