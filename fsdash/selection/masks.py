"""Swarm positions -> panels."""

from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats, Indices, Mask
from fsdash.swarm.base import s_shaped

# Positions stay within this of 0, where a variable's chance runs from 0.25% to 99.75%.
REACH = 3.0


@dataclass(frozen=True)
class PanelSpace:
    """One coordinate for each `free` variable. Panels hold all locked ones, and 1 to `most`."""

    free: Indices
    locked: Mask
    most: int

    @property
    def room(self) -> int:
        return min(self.most - int(self.locked.sum()), len(self.free))

    def draw(self, positions: Floats, rng: np.random.Generator) -> Mask:
        return self.panels(s_shaped(positions, rng), positions, rng)

    def panels(self, chosen: Mask, positions: Floats, rng: np.random.Generator) -> Mask:
        """`chosen` is repaired in place, by the largest coordinates, if too full or empty."""
        sizes, room = chosen.sum(axis=1), self.room
        empty = (sizes == 0) & ~self.locked.any()
        if sizes.max() > room or empty.any():
            # Clipped coordinates tie; without the jitter the first columns would always win.
            strength = positions + 1e-6 * rng.random(positions.shape)
            chosen[empty, strength[empty].argmax(axis=1)] = True
            if sizes.max() > room:
                weakest = np.argpartition(np.where(chosen, -strength, np.inf), room)[:, room:]
                np.put_along_axis(chosen, weakest, False, axis=1)
        panels = np.repeat(self.locked[None], len(positions), axis=0)
        panels[:, self.free] = chosen
        return panels


def leading(order: Indices, size: int) -> Mask:
    """The panel of the first `size` variables in `order`."""
    panel = np.zeros(len(order), bool)
    panel[order[:size]] = True
    return panel
