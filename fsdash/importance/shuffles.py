"""What takes a variable's place when it is shuffled.

The test needs each patient's mean loss over all shuffles. For levels that mean is a short exact
sum. For numbers, one draw from each slice of the sorted values gets closer to it than many
more random shuffles do.
"""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from fsdash.arrays import Floats, Indices, Mask
from fsdash.importance.from_the_rest import predict_from_the_rest

# Columns with no more distinct rows than this, plus one for each column, are treated as levels.
FEW_VALUES = 6
LEVEL_MODEL_C = 10


@dataclass(frozen=True)
class OtherLevels:
    """`levels` holds the distinct rows of `columns`; `chances` is rows x levels."""

    columns: Indices
    levels: Floats
    own: Indices
    chances: Floats

    def draw(self, rows: Indices, draws: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Values (draws x rows x columns) and their chances. A row's own level changes nothing."""
        other = (self.own[rows] + np.arange(1, len(self.levels))[:, None]) % len(self.levels)
        return self.levels[other], self.chances[rows, other]


@dataclass(frozen=True)
class OtherResiduals:
    """A row keeps its `expected` value, and takes another's residual."""

    columns: Indices
    expected: Floats
    sorted_residuals: Floats
    known: Mask

    def draw(self, rows: Indices, draws: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        shares = (np.arange(draws)[:, None] + rng.random((draws, len(rows)))) / draws
        picked = self.sorted_residuals[(shares * len(self.sorted_residuals)).astype(int)]
        return self.expected[rows] + picked, np.tile(self.known[rows] / draws, (draws, 1))


Shuffle = OtherLevels | OtherResiduals


def held_out_shuffles(
    inputs: Floats, test: Indices, groups: Indices, conditional: bool, known: Mask | None = None
) -> dict[int, Shuffle]:
    """For the `test` rows, which are numbered from 0 in a draw. `groups` is by column.

    A plain shuffle is among those rows, regardless of the other columns. A conditional one moves
    only what the other columns do not predict, and leaves a missing value missing.
    """
    if not conditional:
        nothing = np.zeros((len(test), len(groups)))
        return _shuffles(inputs[test], groups, nothing == 0, nothing, nothing)
    order = np.append(test, np.delete(np.arange(len(inputs)), test))
    known = np.ones(inputs.shape, bool) if known is None else known[order]
    rest = predict_from_the_rest(inputs[order], groups)
    return _shuffles(inputs[order], groups, known, rest.fitted, rest.left_out)


def _shuffles(
    inputs: Floats, groups: Indices, known: Mask, fitted: Floats, left_out: Floats
) -> dict[int, Shuffle]:
    """A group that never varies gets none."""
    shuffles: dict[int, Shuffle] = {}
    for group in np.unique(groups).tolist():
        columns = np.flatnonzero(groups == group)
        block, rows = inputs[:, columns], known[:, columns].max(axis=1)
        # Distinct rows have distinct sums under these weights, and sums sort far more quickly.
        sums = (block[rows] * np.exp(np.sin(np.arange(len(columns))))).sum(axis=1)
        _, first, level = np.unique(sums, return_index=True, return_inverse=True)
        if len(first) > FEW_VALUES + len(columns):
            expected = _expected(block, rows, fitted[:, columns], left_out[:, columns])
            residuals = (block - expected)[rows]
            ordered = residuals[np.argsort(residuals[:, 0], kind="stable")]
            shuffles[group] = OtherResiduals(columns, expected, ordered, rows)
        elif len(first) > 1:
            own, chances = np.zeros(len(block), int), np.zeros((len(block), len(first)))
            own[rows], chances[rows] = level, _chances(level, left_out[:, columns][rows])
            shuffles[group] = OtherLevels(columns, block[rows][first], own, chances)
    return shuffles


def _expected(block: Floats, known: Mask, fitted: Floats, left_out: Floats) -> Floats:
    """Filled-in values flatten the regression, so its slope is restored on the known ones."""
    scores = left_out[known] - left_out[known].mean(axis=0)
    slope = (scores * block[known]).sum(axis=0) / np.maximum((scores**2).sum(axis=0), 1e-300)
    return fitted * slope.clip(0, 1 / known.mean())


def _chances(level: Indices, scores: Floats) -> Floats:
    """Each row's chance of each level, by logistic regression on the linear predictions."""
    if not np.ptp(scores, axis=0).any():
        return np.bincount(level) / len(level)
    # scikit-learn warns of slow convergence, and of many levels among few rows; neither matters.
    with warnings.catch_warnings(action="ignore"):
        scores = scale(scores)
        return LogisticRegression(C=LEVEL_MODEL_C).fit(scores, level).predict_proba(scores)
