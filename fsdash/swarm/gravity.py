"""Gravitational search (Rashedi et al. 2009), and its binary version (2010)."""

import numpy as np

from fsdash.swarm.base import Moves, Optimizer

TOP_BIT_SPEED = 6.0


class GravitationalSearch(Optimizer):
    sets_bits = True

    def prepare(self) -> None:
        self.velocity = np.zeros(self.shape)

    def iterate(self) -> Moves:
        lead = self.fitness.max() - self.fitness
        masses = lead / lead.sum() if lead.any() else np.full(len(lead), 1 / len(lead))
        pulling = max(1, round(len(masses) * (0.02 + 0.98 * (1 - self.progress))))
        bits, places = self.bits_of(self.points), self.points.copy()
        places[:, : self.bits] = bits
        pull = np.zeros(self.shape)
        for heavy in np.argsort(-masses, kind="stable")[:pulling]:
            gaps = places[heavy] - places
            # Between masks, the distance is the number of bits that differ.
            distance = np.abs(gaps).sum(axis=1) if self.bits else np.linalg.norm(gaps, axis=1)
            pull += self.uniform() * gaps * (masses[heavy] / (distance + 1e-12))[:, None]
        # Under the continuous schedule, no bit would flip after the first third of the search.
        gravity = 100 * (1 - self.progress if self.bits else np.exp(-20 * self.progress))
        self.velocity = self.uniform() * self.velocity + gravity * pull
        moved = self.points + self.velocity
        if self.bits:
            speed = self.velocity[:, : self.bits]
            speed.clip(-TOP_BIT_SPEED, TOP_BIT_SPEED, out=speed)
            self.put_bits(moved, bits ^ self.chance(np.abs(np.tanh(speed))))
        yield from self.move(moved)
