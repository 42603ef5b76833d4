"""Tests between methods that were scored on the same blocks: folds, runs or problems.

Folds share training patients, so their scores are not independent. For folds, pass
`overlap=fold_overlap(folds)`, and each test widens its variance as Nadeau and Bengio (2003) do.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import stats

from fsdash.arrays import Floats, Indices
from fsdash.validation.held_out import ALPHA, Estimate

MOST_FOR_EXACT = 50


@dataclass(frozen=True)
class Ranks:
    """`mean_ranks` has the best first; 1 is the best possible.

    Two mean ranks closer than `critical_difference` cannot be told apart (Nemenyi).
    """

    mean_ranks: dict[str, float]
    p: float
    critical_difference: float


@dataclass(frozen=True)
class Tally:
    wins: int
    ties: int
    losses: int

    def __str__(self) -> str:
        return f"{self.wins} / {self.ties} / {self.losses}"


def fold_overlap(folds: int) -> float:
    """Test patients for each training patient."""
    return 1 / (folds - 1)


def friedman(
    scores: dict[str, Floats], *, higher_is_better: bool = True, overlap: float = 0
) -> Ranks:
    """Each method has one score a block. Unlike SciPy's, it takes two methods, and all ties."""
    table = np.array(list(scores.values()), float)
    methods, blocks = table.shape
    ranks = stats.rankdata(-table if higher_is_better else table, axis=0)
    means = ranks.mean(axis=1)
    ordered = dict(sorted(zip(scores, means.tolist(), strict=True), key=lambda item: item[1]))
    if methods < 2:
        return Ranks(ordered, 1.0, 0.0)
    inflation, spread = _inflation(blocks, overlap), ranks.var()
    statistic = blocks * (methods - 1) * means.var() / spread if spread else 0.0
    variance = inflation * methods * (methods + 1) / (12 * blocks)
    return Ranks(
        ordered,
        float(stats.chi2.sf(statistic / inflation, methods - 1)),
        float(_critical_range(methods) * np.sqrt(variance)),
    )


def wilcoxon(own: Floats, rival: Floats, *, paired: bool = True, overlap: float = 0) -> int:
    """1 if `own` is higher beyond chance, -1 if it is lower, else 0. Two-sided, at 0.05.

    Signed-rank; or rank-sum, for runs that are not `paired`.
    """
    if paired:
        return int(_signed_rank(np.subtract(own, rival)[None], overlap)[0])
    test = stats.mannwhitneyu(own, rival)
    lead = test.statistic - len(own) * len(rival) / 2
    return int(np.sign(lead)) if test.pvalue < _level(len(own), overlap) else 0


def tally(verdicts: list[int]) -> Tally:
    """Counts the answers of `wilcoxon`."""
    return Tally(verdicts.count(1), verdicts.count(0), verdicts.count(-1))


def win_tie_loss(
    scores: dict[str, Floats], *, higher_is_better: bool = True, overlap: float = 0
) -> dict[str, Tally]:
    """Each method against every other, by the signed-rank test."""
    table = np.array(list(scores.values()), float) * (1 if higher_is_better else -1)
    return {
        name: tally(np.delete(_signed_rank(table[row] - table, overlap), row).tolist())
        for row, name in enumerate(scores)
    }


def corrected_mean(values: Floats, overlap: float) -> Estimate:
    """The mean over folds of a score or a difference, with its 95% interval."""
    mean = float(np.mean(values))
    half = float(stats.t.isf(ALPHA / 2, len(values) - 1)) * standard_error(values, overlap)
    return Estimate(mean, mean - half, mean + half)


def corrected_t_test(gaps: Floats, overlap: float, methods: int = 2) -> float:
    """The two-sided p of the corrected resampled t-test, from each fold's difference.

    Where the two were picked from more `methods` for their scores, Tukey's range allows for it.
    """
    mean, error = abs(float(np.mean(gaps))), standard_error(gaps, overlap)
    if not error:
        return 0.0 if mean else 1.0
    if methods == 2:
        return float(2 * stats.t.sf(mean / error, len(gaps) - 1))
    return float(stats.studentized_range.sf(np.sqrt(2) * mean / error, methods, len(gaps) - 1))


def standard_error(values: Floats, overlap: float) -> float:
    return float(np.std(values, ddof=1) * np.sqrt(_inflation(len(values), overlap) / len(values)))


def _signed_rank(gaps: Floats, overlap: float) -> Indices:
    """A verdict for each row at once. A large grid has too many pairs to hand SciPy one by one."""
    blocks, zeros = gaps.shape[1], (gaps == 0).sum(axis=1, keepdims=True)
    signed = np.sign(gaps) * (stats.rankdata(np.abs(gaps), axis=1) - zeros)
    lead = signed.sum(axis=1)
    if blocks > MOST_FOR_EXACT:
        p = 2 * stats.norm.sf(np.abs(lead) / np.sqrt(np.maximum((signed**2).sum(axis=1), 1)))
    else:
        lesser = np.ceil((np.abs(signed).sum(axis=1) - np.abs(lead)) / 2).astype(int)
        p = 2 * np.array(
            [_rank_sum_cdf(blocks - n)[s] for n, s in zip(zeros[:, 0], lesser, strict=True)]
        )
    return np.sign(lead).astype(int) * (p < _level(blocks, overlap))


@cache
def _rank_sum_cdf(count: int) -> Floats:
    """Of the sum of the ranks 1 to `count`, each taken on the toss of a coin."""
    chances = np.ones(1)
    for rank in range(1, count + 1):
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    return chances.cumsum()


def _level(blocks: int, overlap: float) -> float:
    """The p, for independent blocks, that answers to ALPHA for overlapping ones."""
    return float(
        2 * stats.norm.sf(stats.norm.isf(ALPHA / 2) * np.sqrt(_inflation(blocks, overlap)))
    )


def _inflation(blocks: int, overlap: float) -> float:
    """The variance of a mean over blocks, as a multiple of that for independent ones."""
    return 1 + blocks * overlap


@cache
def _critical_range(methods: int) -> float:
    return float(stats.studentized_range.isf(ALPHA, methods, np.inf))
