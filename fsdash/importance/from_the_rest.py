"""Predicts each group of columns from all the other columns. The outcome plays no part."""

from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats, Indices

# Ridge penalties, for each row of standardised inputs.
PENALTIES = (0.001, 0.01, 0.05, 0.2, 0.6, 2, 8)


@dataclass(frozen=True)
class FromTheRest:
    """Rows x columns, about each column's mean. `left_out` has not seen the row it predicts."""

    fitted: Floats
    left_out: Floats


def predict_from_the_rest(inputs: Floats, groups: Indices) -> FromTheRest:
    """Ridge regressions, on the other columns alone or with a bend in each of them.

    `groups` gives each column's group. Each group takes the fit with the least leave-one-out
    error, which may be none at all.
    """
    standard, scale = _standardised(inputs)
    curved = np.flatnonzero([len(np.unique(column)) > 2 for column in inputs.T])
    bent = np.hstack([standard, _standardised(np.abs(standard[:, curved]))[0]])
    best = FromTheRest(np.zeros_like(standard), np.zeros_like(standard))
    least = np.bincount(groups, (standard**2).sum(axis=0))
    for features, owners in ((standard, groups), (bent, np.append(groups, groups[curved]))):
        ridge = _EveryRidge(features, owners)
        for penalty in PENALTIES:
            fitted, left_out = (each[:, : len(groups)] for each in ridge.residuals(penalty))
            error = np.bincount(groups, np.einsum("ij,ij->j", left_out, left_out))
            better = (error < least)[groups]
            best.fitted[:, better] = standard[:, better] - fitted[:, better]
            best.left_out[:, better] = standard[:, better] - left_out[:, better]
            least = np.minimum(least, error)
    return FromTheRest(best.fitted * scale, best.left_out * scale)


class _EveryRidge:
    """With P = (X'X + penalty)^-1, group g's residuals are X P[:, g] P[g, g]^-1.

    So one decomposition serves every group and every penalty.
    """

    def __init__(self, features: Floats, owners: Indices) -> None:
        self.left, self.sizes, self.right = np.linalg.svd(features, full_matrices=False)
        members = [np.flatnonzero(owners == group) for group in np.unique(owners)]
        # Groups of one width are solved together.
        self.stacks = [
            np.array([each for each in members if len(each) == width])
            for width in {len(each) for each in members}
        ]

    def residuals(self, penalty: float) -> tuple[Floats, Floats]:
        """As fitted, and with each row left out."""
        penalty *= len(self.left)
        shrink = self.sizes**2 / (self.sizes**2 + penalty)
        product = (self.right.T * (self.sizes / (self.sizes**2 + penalty))) @ self.left.T
        leverage = self.left**2 @ shrink
        fitted, left_out = np.empty_like(product), np.empty_like(product)
        for columns in self.stacks:
            own = self.right.T[columns]
            inverse = (np.eye(columns.shape[1]) - (own * shrink) @ own.mT) / penalty
            fitted[columns] = residual = np.linalg.inv(inverse) @ product[columns]
            of_the_rest = leverage - (residual * product[columns]).sum(axis=1, keepdims=True)
            left_out[columns] = residual / (1 - of_the_rest)
        return fitted.T, left_out.T


def _standardised(inputs: Floats) -> tuple[Floats, Floats]:
    varies = np.ptp(inputs, axis=0) > 0
    scale = np.where(varies, inputs.std(axis=0), 1)
    return varies * (inputs - inputs.mean(axis=0)) / scale, scale
