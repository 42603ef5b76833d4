"""The salp swarm algorithm (Mirjalili et al. 2017)."""

import numpy as np

from fsdash.arrays import Floats
from fsdash.swarm.base import Moves, Optimizer


def salp_chain(swarm: Optimizer) -> Floats:
    """Leaders land around the best point; each follower moves halfway to the salp ahead."""
    chain = swarm.points.copy()
    leaders = len(chain) // 2
    reach = 2 * np.exp(-((4 * swarm.progress) ** 2))
    signs = np.where(swarm.rng.random(chain[:leaders].shape) < 0.5, -1, 1)
    chain[:leaders] = swarm.best + signs * reach * swarm.anywhere(leaders)
    for follower in range(leaders, len(chain)):
        chain[follower] = (chain[follower] + chain[follower - 1]) / 2
    return chain


class SalpSwarm(Optimizer):
    def iterate(self) -> Moves:
        yield from self.move(salp_chain(self))
