"""Cohorts with a planted high-risk group that no single variable defines."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from fsdash.arrays import Mask

GROUPS: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
    "two flags": lambda f: (f.flag0 == 1) & (f.flag1 == 1),
    "three flags": lambda f: (f.flag0 == 1) & (f.flag1 == 1) & (f.flag2 == 1),
    "a flag and a number": lambda f: (f.flag3 == 1) & (f.number0 > 0.5),
    "two numbers": lambda f: (f.number0 > 0.8) & (f.number1 > 0.8),
}
FLAG_SHARES = (0.2, 0.25, 0.4, 0.1, 0.05, 0.3, 0.15, 0.08, 0.5, 0.03, 0.12, 0.06, 0.2, 0.04, 0.35)
RATE_INSIDE, RATE_OUTSIDE = 0.4, 0.03


def planted_group(group: str, rows: int, seed: int = 0) -> tuple[pd.DataFrame, Mask]:
    """15 flags, 3 numbers and an outcome y; and who is in the group."""
    rng = np.random.default_rng(seed)
    flags = pd.DataFrame(rng.random((rows, len(FLAG_SHARES))) < FLAG_SHARES).astype(int)
    numbers = pd.DataFrame(rng.normal(size=(rows, 3)).round(2))
    frame = flags.add_prefix("flag").join(numbers.add_prefix("number"))
    inside = GROUPS[group](frame).to_numpy()
    events = rng.random(rows) < np.where(inside, RATE_INSIDE, RATE_OUTSIDE)
    return frame.assign(y=events.astype(int)), inside


def overlap(found: Mask, planted: Mask) -> float:
    """Patients in both groups, as a share of those in either."""
    return float((found & planted).sum() / (found | planted).sum())
