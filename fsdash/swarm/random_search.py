"""Random search: the control that any optimizer should beat."""

from fsdash.swarm.base import Moves, Optimizer


class RandomSearch(Optimizer):
    def iterate(self) -> Moves:
        yield from self.move(self.anywhere(len(self.points)))
