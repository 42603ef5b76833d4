"""A genetic algorithm: tournaments of two, crossover, mutation and one elite."""

import numpy as np

from fsdash.arrays import Floats
from fsdash.swarm.base import Moves, Optimizer

CROSSOVER_CHANCE = 0.9
MUTATION_SIZE = 0.1


class Genetic(Optimizer):
    sets_bits = True

    def iterate(self) -> Moves:
        first, second = self._parents(), self._parents()
        second = np.where(self.each() < CROSSOVER_CHANCE, second, first)
        blend = self.uniform()
        mutating = self.uniform() < 1 / self.shape[1]
        jumps = MUTATION_SIZE * (self.upper - self.lower) * self.rng.standard_normal(self.shape)
        children = first + (2 * blend - 0.5) * (second - first) + mutating * jumps
        if self.bits:
            crossed = self.bits_of(np.where(blend < 0.5, first, second))
            self.put_bits(children, crossed ^ mutating[:, : self.bits])
        elite, its_fitness = self.best, self.best_fitness
        yield from self.move(children[1:])
        self.points = np.vstack([elite, self.points])
        self.fitness = np.append(its_fitness, self.fitness)

    def _parents(self) -> Floats:
        one, other = self.anyone(), self.anyone()
        return self.points[np.where(self.fitness[one] <= self.fitness[other], one, other)]
