"""Swarm positions -> panels."""

from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats, Indices, Mask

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
        """The S-shaped rule of Su et al. (eq. 8-9), repaired by the largest coordinates."""
        chosen = np.tanh(positions) >= rng.uniform(-1, 1, positions.shape)
        sizes, room = chosen.sum(axis=1), self.room
        if sizes.max() > room:
            # Clipped coordinates tie; without the jitter the first columns would always win.
            strength = np.where(chosen, positions + 1e-6 * rng.random(positions.shape), -np.inf)
            np.put_along_axis(chosen, np.argpartition(-strength, room)[:, room:], False, axis=1)
        if sizes.min() == 0 and not self.locked.any():
            chosen[sizes == 0, positions[sizes == 0].argmax(axis=1)] = True
        panels = np.repeat(self.locked[None], len(positions), axis=0)
        panels[:, self.free] = chosen
        return panels


def leading(order: Indices, size: int) -> Mask:
    """The panel of the first `size` variables in `order`."""
    panel = np.zeros(len(order), bool)
    panel[order[:size]] = True
    return panel
