"""The simulation of Mi et al. 2021: five true variables among 100, in ten correlated blocks."""

import numpy as np
from scipy.special import expit

from fsdash.arrays import Floats

BLOCKS, BLOCK = 10, 10
TRUE = np.arange(5) * BLOCK
NULL_BESIDE_TRUE = np.setdiff1d(np.arange(5 * BLOCK), TRUE)
OTHER_NULL = np.arange(5 * BLOCK, BLOCKS * BLOCK)


def simulate(rows: int, correlation: float, binary: bool, seed: int) -> tuple[Floats, Floats]:
    rng = np.random.default_rng(seed)
    shared = rng.normal(size=(rows, BLOCKS)).repeat(BLOCK, axis=1)
    values = correlation**0.5 * shared + (1 - correlation) ** 0.5 * rng.normal(size=shared.shape)
    x1, x11, x21, x31, x41 = values[:, TRUE].T
    signal = x1 + 2 * np.log(1 + 2 * x11**2 + (x21 + 1) ** 2) + x31 * x41
    if binary:
        return values, (rng.random(rows) < expit(4 * signal - 11)).astype(int)
    return values, signal + rng.normal(size=rows)
