"""Finds variables that stand in for one another, and so would hide each other in a test."""

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from fsdash.arrays import Floats, Indices
from fsdash.cohort.encoding import Design

DUPLICATE_CORRELATION = 0.9
# With fewer rows than this for each column, partial correlations are high by chance.
ROWS_A_COLUMN = 3
RIDGE = 1e-3


def near_duplicates(design: Design, limit: float = DUPLICATE_CORRELATION) -> Indices:
    """Each variable's group, numbered from 0. Every pair in a group correlates beyond `limit`.

    Partial correlation counts too. It catches sums and formulas, such as weight, height and BMI.
    """
    if design.variables == 1 or limit >= 1:
        return np.arange(design.variables)
    blocks = [_whitened(design.matrix[:, design.owners == v]) for v in range(design.variables)]
    widths = np.array([block.shape[1] for block in blocks])
    starts, inputs = widths.cumsum() - widths, np.hstack(blocks)

    def by_variable(correlation: Floats) -> Floats:
        """The root mean square of each pair's canonical correlations."""
        squares = np.add.reduceat(np.add.reduceat(correlation**2, starts), starts, axis=1)
        return np.sqrt(squares / np.minimum.outer(widths, widths))

    correlation = inputs.T @ inputs
    likeness = by_variable(correlation)
    if len(inputs) >= ROWS_A_COLUMN * len(correlation):
        precision = np.linalg.inv(correlation + RIDGE * np.eye(len(correlation)))
        scale = np.sqrt(np.diag(precision))
        partial = np.abs(precision) / np.outer(scale, scale)
        strongest = np.maximum.reduceat(np.maximum.reduceat(partial, starts), starts, axis=1)
        likeness = np.maximum(likeness, strongest)
    tree = linkage(squareform(np.clip(1 - likeness, 0, 1), checks=False), "complete")
    return pd.factorize(fcluster(tree, 1 - limit, "distance"))[0]


def _whitened(block: Floats) -> Floats:
    """Orthonormal columns with the block's span. A constant gives one column of zeros."""
    basis, sizes, _ = np.linalg.svd(block - block.mean(axis=0), full_matrices=False)
    if not np.ptp(block, axis=0).any():
        return np.zeros((len(block), 1))
    return basis[:, sizes > 1e-8 * sizes[0]]
