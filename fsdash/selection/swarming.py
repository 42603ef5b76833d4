"""The loop that every optimizer runs in, and where its swarm starts."""

from collections.abc import Callable

import numpy as np

from fsdash.arrays import Floats, Indices, Mask
from fsdash.selection.dials import Dials
from fsdash.selection.masks import REACH, PanelSpace, leading
from fsdash.selection.settings import SearchSettings
from fsdash.swarm import optimizer_class
from fsdash.validation.folds import derived_seed

TRIAL_SIZES = (1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 22, 26, 30)
START_SPREAD = 0.5

# Panels, and each one's notches or None for the usual ones -> fitness.
Score = Callable[[Mask, Indices | None], Floats]


def run_swarm(
    score: Score,
    space: PanelSpace,
    dials: Dials,
    ranked: Indices,
    settings: SearchSettings,
    seed: int,
) -> None:
    """An agent has a coordinate for each free variable, then one for each dial."""
    rng = np.random.default_rng(derived_seed(seed, 0))
    width, budget, start = len(space.free), settings.budget, None
    box = np.full(width + len(dials.names), REACH)
    if settings.method.guided:
        # Find how many top-ranked variables do best, and scatter the swarm around that panel.
        sizes = [size for size in TRIAL_SIZES if size <= space.room]
        sizes = sizes[:: -(-2 * len(sizes) // budget)]
        locked = int(space.locked.sum())
        trials = [score(leading(ranked, locked + size)[None], None) for size in sizes]
        centre = np.log((sizes[np.argmin(trials)] + 0.5) / np.arange(1, width + 1))
        centre = np.concatenate([centre, dials.usual_position()])
        start = centre + START_SPREAD * rng.standard_normal((settings.population, len(box)))
        budget -= len(sizes)
    optimizer = optimizer_class(settings.optimizer)(
        -box,
        box,
        population=settings.population,
        budget=budget,
        seed=derived_seed(seed, 1),
        start=start,
        bits=width,
    )
    while not optimizer.finished:
        points, bits = optimizer.ask(), optimizer.ask_bits()
        panels = space.panels(bits, points[:, :width], rng)
        optimizer.tell(score(panels, dials.notches(points[:, width:])), bits)
