"""Swarm positions -> a classifier's settings, for tuning them along with the panel."""

from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats, Indices
from fsdash.learners.base import Learner
from fsdash.selection.masks import REACH

# Finer steps would change no score by much, and a settled swarm would never hit the cache.
NOTCHES_A_DOUBLING = 2


@dataclass(frozen=True)
class Dials:
    """One coordinate for each setting, on a log scale. `usual` is where the learner has them."""

    names: tuple[str, ...]
    lowest: Indices
    highest: Indices
    usual: Indices

    @classmethod
    def of(cls, learner: Learner) -> "Dials":
        powers = [
            (*ends, np.log2(getattr(learner, name))) for name, ends in learner.tunable.items()
        ]
        notches = np.round(NOTCHES_A_DOUBLING * np.reshape(powers, (-1, 3))).astype(np.int8)
        return cls(tuple(learner.tunable), *notches.T)

    def notches(self, positions: Floats) -> Indices:
        share = (positions + REACH) / (2 * REACH)
        return np.round(self.lowest + share * (self.highest - self.lowest)).astype(np.int8)

    def usual_position(self) -> Floats:
        return REACH * (2 * (self.usual - self.lowest) / (self.highest - self.lowest) - 1)

    def settings(self, notches: Indices) -> dict[str, float]:
        values = (2 ** (notch / NOTCHES_A_DOUBLING) for notch in notches.tolist())
        return dict(zip(self.names, values, strict=True))


NO_DIALS = Dials((), *np.empty((3, 0), np.int8))
