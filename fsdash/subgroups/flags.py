"""Yes/no variables."""

import numpy as np

from fsdash.arrays import Mask
from fsdash.cohort.cells import yes_or_no
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.variable import Variable


def yes_level(variable: Variable) -> int | None:
    """None unless it is a yes/no variable. Sex has two levels, but neither is "yes"."""
    meanings = [yes_or_no(level) for level in variable.levels]
    return meanings.index(True) if meanings in ([True, False], [False, True]) else None


def rare_flags(cohort: Cohort, share: float) -> Mask:
    """Two-level variables whose rarer level is under `share` in cases and in controls alike."""
    rare = np.array([len(variable.levels) == 2 for variable in cohort.variables])
    for index in np.flatnonzero(rare):
        known = ~np.isnan(cohort.values[:, index])
        cells = 2 * cohort.outcome[known] + cohort.values[known, index].astype(int)
        counts = np.bincount(cells, minlength=4).reshape(2, 2)
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        rare[index] = (shares < share).all(axis=0).any()
    return rare


def level_text(variable: Variable, level: int) -> str:
    """Reads after "had": "Past PE", "no Past PE", "Sex = female"."""
    yes = yes_level(variable)
    if yes is None:
        return f"{variable.name} = {variable.levels[level]}"
    return variable.name if level == yes else f"no {variable.name}"
