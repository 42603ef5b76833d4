"""Squared distances as one matrix product, for the kernel and neighbour methods."""

from collections.abc import Callable

import numpy as np

from fsdash.arrays import Floats

BLOCK_CELLS = 1_000_000


def squared_distances(left: Floats, right: Floats, scale: float = 1.0) -> Floats:
    """`scale` times the squared distance from each row of `left` to each row of `right`."""
    width = left.shape[1]
    first = np.empty((width + 2, len(left)), left.dtype)
    second = np.empty((width + 2, len(right)), left.dtype)
    np.multiply(left.T, -2 * scale, out=first[:width])
    first[width], first[width + 1] = scale * np.einsum("ij,ij->i", left, left), scale
    second[:width] = right.T
    second[width], second[width + 1] = 1, np.einsum("ij,ij->i", right, right)
    return first.T @ second


def rbf_kernel(left: Floats, right: Floats, gamma: float) -> Floats:
    """Gamma is per column, so that the kernel's width suits a panel of any size."""
    exponent = squared_distances(left, right, -gamma / left.shape[1])
    return np.exp(exponent, out=exponent)


def in_blocks(score: Callable[[Floats], Floats], inputs: Floats, width: int) -> Floats:
    """Score a few rows at a time, where each row needs `width` cells of memory."""
    step = max(1, BLOCK_CELLS // width)
    return np.concatenate([score(inputs[at : at + step]) for at in range(0, len(inputs), step)])


def kernel_sum(weights: dict[str, Floats], inputs: Floats) -> Floats:
    """Each input's kernel with the stored `rows`, weighted by their `coefficients`."""
    rows, gamma = weights["rows"], float(weights["gamma"])
    return in_blocks(
        lambda block: rbf_kernel(block, rows, gamma) @ weights["coefficients"], inputs, len(rows)
    )
