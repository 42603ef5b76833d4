"""Cuckoo search (Yang & Deb 2009)."""

from fsdash.swarm.base import Moves, Optimizer

DISCOVERY_RATE = 0.25


class CuckooSearch(Optimizer):
    def iterate(self) -> Moves:
        flight = 0.01 * self.levy() * self.rng.standard_normal(self.shape)
        yield from self.move_if_better(self.points + flight * (self.points - self.best))

        first, second = (self.rng.permutation(self.points) for _ in range(2))
        moving = self.uniform() > DISCOVERY_RATE
        yield from self.move_if_better(self.points + self.rng.random() * (first - second) * moving)
