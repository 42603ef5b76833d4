"""Rows and columns that repeat others."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fsdash.arrays import Floats, Indices

# Identical rows count as one patient when a whole cohort would show them this rarely by chance.
CHANCE = 0.01
NEAR_DUPLICATE = 0.98
SAMPLE_ROWS, BLOCK = 1000, 500


def first_identical_row(values: Floats) -> Indices:
    """For each row, the first row that has the same values."""
    hashes = np.zeros(len(values), np.uint64)
    for column in values.T:
        hashes = pd.util.hash_array(hashes ^ np.nan_to_num(column, nan=np.inf).view(np.uint64))
    _, firsts, groups = np.unique(hashes, return_index=True, return_inverse=True)
    return firsts[groups]


def copied_from(values: Floats) -> Indices:
    """For each row, the row it is a copy of, or itself. Rows alike by chance are not copies."""
    own, firsts = np.arange(len(values)), first_identical_row(values)
    later = np.flatnonzero(firsts != own)
    if not len(later):
        return own
    log_chance = np.full(len(later), 2 * np.log(len(values)))
    for column in values.T:
        codes, _ = pd.factorize(column, use_na_sentinel=False)
        shares = np.bincount(codes)[codes[later]] / len(column)
        # Tests go missing together, so shared gaps prove nothing.
        log_chance += np.where(np.isnan(column[later]), 0, np.log(shares))
    copies = later[log_chance < np.log(CHANCE)]
    own[copies] = firsts[copies]
    return own


def joined(one: Indices, other: Indices) -> Indices:
    """Groups in which rows that share a label in either array stay together."""
    groups = one
    while len(pd.unique(other)) < len(other):
        merged = pd.Series(groups).groupby(other).transform("min").groupby(one).transform("min")
        if np.array_equal(merged, groups):
            break
        groups = merged.to_numpy()
    return groups


def near_duplicates(columns: list[Floats]) -> Iterator[tuple[int, int, float]]:
    """Each column that is nearly an earlier one: its index, that one's, and their correlation.

    Candidates come from a sample of the rows, and are confirmed on all of them.
    """
    rows = np.random.default_rng(0).permutation(len(columns[0]))[:SAMPLE_ROWS]
    ranks = pd.DataFrame(np.column_stack([column[rows] for column in columns])).rank()
    centred = np.nan_to_num((ranks - ranks.mean()).to_numpy(np.float32))
    centred /= np.maximum(np.linalg.norm(centred, axis=0), 1e-9)
    for start in range(0, len(columns), BLOCK):
        block = centred[:, start : start + BLOCK]
        closeness = np.tril(np.abs(block.T @ centred[:, : start + BLOCK]), start - 1)
        # Missing values weaken the sample's correlation, so the net is cast wider.
        for offset in np.flatnonzero(closeness.max(axis=1) > 0.85).tolist():
            index, earlier = start + offset, int(closeness[offset].argmax())
            correlation = _rank_correlation(columns[index], columns[earlier])
            if abs(correlation) >= NEAR_DUPLICATE:
                yield index, earlier, correlation


def _rank_correlation(one: Floats, other: Floats) -> float:
    both = ~np.isnan(one + other)
    ranks = [pd.Series(column[both]).rank().to_numpy() for column in (one, other)]
    if both.sum() < 10 or not all(np.ptp(each) for each in ranks):
        return 0.0
    return float(np.corrcoef(ranks)[0, 1])
