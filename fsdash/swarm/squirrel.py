"""Squirrel search (Jain et al. 2019)."""

import numpy as np

from fsdash.swarm.base import Moves, Optimizer, fittest

ACORN_TREES = 3
GLIDING_CONSTANT = 1.9
PREDATOR_CHANCE = 0.1
# Height 8 over scale 18, times lift (0.675 to 1.5) over drag (0.6).
SHORTEST_GLIDE, LONGEST_GLIDE = 0.5, 10 / 9


class SquirrelSearch(Optimizer):
    """The best squirrel is on the hickory tree, and the next three on acorn trees."""

    def iterate(self) -> Moves:
        count = len(self.points)
        ranked, fitness = fittest(count, (self.points, self.fitness))
        normal = np.arange(count) > ACORN_TREES
        to_acorn = normal & (self.rng.random(count) < 0.5)
        targets = ranked[np.where(to_acorn, self.rng.integers(1, ACORN_TREES + 1, count), 0)]
        glide = self.rng.uniform(SHORTEST_GLIDE, LONGEST_GLIDE, (count, 1))
        moved = ranked + glide * GLIDING_CONSTANT * (targets - ranked)
        moved = np.where(self.each() < PREDATOR_CHANCE, self.anywhere(count), moved)

        seasons = np.linalg.norm(moved[1 : ACORN_TREES + 1] - ranked[0], axis=1)
        if seasons.max() < 1e-5 / 365 ** (2.5 * self.progress):  # winter is over
            moved[normal] = self.lower + 0.01 * self.levy()[normal] * (self.upper - self.lower)
        yield from self.move(moved[1:])
        self.points = np.vstack([ranked[0], self.points])
        self.fitness = np.append(fitness[0], self.fitness)
