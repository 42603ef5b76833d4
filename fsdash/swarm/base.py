"""The ask/tell contract that every optimizer shares."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import ClassVar

import numpy as np

from fsdash.arrays import Floats, Indices, Mask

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

    The first `bits` coordinates stand for yes/no choices, which `ask_bits` reads off.
    """

    # Whether it has a rule of its own for bits. It then keeps each at an end of the box.
    sets_bits: ClassVar[bool] = False

    def __init__(
        self,
        lower: Floats,
        upper: Floats,
        *,
        population: int,
        budget: int,
        seed: int | np.random.SeedSequence,
        start: Floats | None = None,
        bits: int = 0,
    ) -> None:
        self.lower, self.upper = np.asarray(lower, float), np.asarray(upper, float)
        self.budget = budget
        self.evaluations = 0
        self.rng = np.random.default_rng(seed)
        self.shape = (population, len(self.lower))
        self.bits = bits
        self.start = self.clip(self.anywhere(population) if start is None else start)
        self.points = self.start.copy()
        if self.sets_bits and bits:
            self.put_bits(self.points, s_shaped(self.start[:, :bits], self.rng))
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

    def ask_bits(self) -> Mask:
        """The bits of the points to score next. Most optimizers draw them anew at each call."""
        positions = self.ask()[:, : self.bits]
        return self.bits_of(positions) if self.sets_bits else s_shaped(positions, self.rng)

    def tell(self, fitness: Floats, bits: Mask | None = None) -> None:
        """Give the fitness of the points last asked for, and their bits if they were repaired."""
        fitness = np.array(fitness, float)
        if fitness.shape != (len(self.ask()),):
            raise ValueError("Give one fitness for each point asked for.")
        if self.sets_bits and bits is not None:
            self.put_bits(self.ask(), bits)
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
        self.accept(points, fitness, fitness <= self.fitness)

    def accept(self, points: Floats, fitness: Floats, taking: Mask) -> None:
        self.points = np.where(taking[:, None], points, self.points)
        self.fitness = np.where(taking, fitness, self.fitness)

    def bits_of(self, points: Floats) -> Mask:
        return points[..., : self.bits] > self.lower[: self.bits]

    def put_bits(self, points: Floats, bits: Mask) -> None:
        points[:, : self.bits] = np.where(bits, self.upper[: self.bits], self.lower[: self.bits])

    def chance(self, probabilities: Floats) -> Mask:
        return self.rng.random(probabilities.shape) < probabilities

    def clip(self, points: Floats) -> Floats:
        return np.minimum(np.maximum(points, self.lower), self.upper)

    def anywhere(self, count: int) -> Floats:
        return self.lower + self.rng.random((count, self.shape[1])) * (self.upper - self.lower)

    def uniform(self) -> Floats:
        """A fresh U(0, 1) for each coordinate of each agent."""
        return self.rng.random(self.shape)

    def each(self) -> Floats:
        """A fresh U(0, 1) for each agent, as a column."""
        return self.rng.random((self.shape[0], 1))

    def anyone(self) -> Indices:
        """A random agent for each agent."""
        return self.rng.integers(self.shape[0], size=self.shape[0])

    def levy(self) -> Floats:
        steps, spread = self.rng.standard_normal((2, *self.shape))
        return LEVY_SIGMA * steps / np.abs(spread) ** (1 / LEVY_BETA)


def fittest(count: int, *scored: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
    """The best `count` among several (points, fitness), best first. Earlier ones win ties."""
    points, fitness = (np.concatenate(parts) for parts in zip(*scored, strict=True))
    order = fitness.argsort(kind="stable")[:count]
    return points[order], fitness[order]


def s_shaped(positions: Floats, rng: np.random.Generator) -> Mask:
    """On with probability 1 / (1 + exp(-2x)) (Su et al. 2022, eq. 8-9)."""
    return np.tanh(positions) >= rng.uniform(-1, 1, positions.shape)
