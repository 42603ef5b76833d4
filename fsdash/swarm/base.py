"""The ask/tell contract that every optimizer shares."""

from abc import ABC, abstractmethod
from collections.abc import Generator

import numpy as np

from fsdash.arrays import Floats

# An algorithm yields a batch of points and is sent their fitness.
Moves = Generator[Floats, Floats, None]

LEVY_BETA = 1.5
LEVY_SIGMA = 0.696575  # Mantegna's scale for that beta


class Optimizer(ABC):
    """Minimises over a box. The caller owns the loop:

        while not optimizer.finished:
            optimizer.tell(objective(optimizer.ask()))

    A subclass writes one iteration as a generator. Clipping, the budget and the best point so
    far are handled here.
    """

    def __init__(
        self,
        lower: Floats,
        upper: Floats,
        *,
        population: int,
        budget: int,
        seed: int | np.random.SeedSequence,
        start: Floats | None = None,
    ) -> None:
        self.lower, self.upper = np.asarray(lower, float), np.asarray(upper, float)
        self.budget = budget
        self.evaluations = 0
        self.rng = np.random.default_rng(seed)
        self.shape = (population, len(self.lower))
        self.points = self.clip(self.anywhere(population) if start is None else start)
        self.fitness = np.full(population, np.inf)
        self.best, self.best_fitness = self.points[0].copy(), np.inf
        self._moves = self._run()
        self._batch = next(self._moves)

    @property
    def finished(self) -> bool:
        return self.evaluations >= self.budget

    @property
    def progress(self) -> float:
        """The share of the budget used. It stands for t/T, as iterations differ in cost."""
        return self.evaluations / self.budget

    def ask(self) -> Floats:
        """The points to score next, one a row, never more than the budget has left."""
        return self._batch[: self.budget - self.evaluations]

    def tell(self, fitness: Floats) -> None:
        """Give the fitness of the points last asked for."""
        fitness = np.array(fitness, float)
        if fitness.shape != (len(self.ask()),):
            raise ValueError("Give one fitness for each point asked for.")
        self.evaluations += len(fitness)
        leader = fitness.argmin()
        if fitness[leader] < self.best_fitness:
            self.best, self.best_fitness = self._batch[leader].copy(), float(fitness[leader])
        if not self.finished:
            self._batch = self._moves.send(fitness)

    def _run(self) -> Moves:
        self.fitness = yield self.points
        self.prepare()
        while True:
            yield from self.iterate()

    def prepare(self) -> None:  # noqa: B027
        """Set up any state of the algorithm's own, once the first population is scored."""

    @abstractmethod
    def iterate(self) -> Moves:
        """One iteration."""

    def move(self, points: Floats) -> Moves:
        """Replace the population, for better or worse."""
        self.points = self.clip(points)
        self.fitness = yield self.points

    def move_if_better(self, points: Floats) -> Moves:
        """Let each agent take its new point unless that is worse."""
        points = self.clip(points)
        fitness = yield points
        better = fitness <= self.fitness
        self.points = np.where(better[:, None], points, self.points)
        self.fitness = np.where(better, fitness, self.fitness)

    def clip(self, points: Floats) -> Floats:
        return np.minimum(np.maximum(points, self.lower), self.upper)

    def anywhere(self, count: int) -> Floats:
        return self.lower + self.rng.random((count, self.shape[1])) * (self.upper - self.lower)

    def uniform(self) -> Floats:
        """A fresh U(0, 1) for each coordinate of each agent."""
        return self.rng.random(self.shape)

    def levy(self) -> Floats:
        steps, spread = self.rng.standard_normal((2, *self.shape))
        return LEVY_SIGMA * steps / np.abs(spread) ** (1 / LEVY_BETA)
