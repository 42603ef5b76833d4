import numpy as np
import pytest
from scipy import stats

from fsdash.charts.ranks import critical_difference_chart
from fsdash.validation import rank_tests as tests


def test_friedman_agrees_with_scipy_with_ties():
    table = (np.random.default_rng(0).random((5, 12)) + np.arange(5)[:, None] / 9).round(1)
    scores = dict(zip("abcde", table, strict=True))
    ranks = tests.friedman(scores)
    assert ranks.p == pytest.approx(stats.friedmanchisquare(*table).pvalue)
    assert ranks.mean_ranks["a"] == pytest.approx(stats.rankdata(-table, axis=0)[0].mean())
    lower = tests.friedman(scores, higher_is_better=False)
    assert lower.mean_ranks["a"] == pytest.approx(6 - ranks.mean_ranks["a"])
    assert tests.friedman({"a": np.ones(5), "b": np.ones(5)}).p == 1


def test_critical_difference_is_the_published_one():
    """Demšar (2006) finds 1.25 for four classifiers on 14 data sets."""
    scores = dict(zip("abcd", np.random.default_rng(0).random((4, 14)), strict=True))
    assert tests.friedman(scores).critical_difference == pytest.approx(1.25, abs=0.005)


def test_wilcoxon_counts_and_direction():
    base = np.random.default_rng(0).random(10)
    scores = {"low": base, "same": base, "high": base + np.linspace(0.1, 0.2, 10)}
    counts = tests.win_tie_loss(scores, overlap=tests.fold_overlap(10))
    assert (str(counts["high"]), str(counts["low"])) == ("2 / 0 / 0", "0 / 1 / 1")
    assert tests.win_tie_loss(scores, higher_is_better=False)["high"].losses == 2
    assert tests.wilcoxon(base, base + 1, paired=False) == -1
    narrow = np.array([-1, -2, 3, 4, 5, 6, 7, 8, 9, 10])
    assert tests.wilcoxon(narrow, np.zeros(10)) == 1
    assert tests.wilcoxon(narrow, np.zeros(10), overlap=1 / 9) == 0


@pytest.mark.parametrize("blocks", [6, 10, 30, 80])
def test_signed_rank_agrees_with_scipy(blocks):
    rows = np.random.default_rng(blocks).normal(2 / blocks**0.5, 1, (60, blocks))
    rows[::2, 0] = 0
    method = "exact" if blocks <= 50 else "asymptotic"
    expected = [stats.wilcoxon(row[row != 0], method=method).pvalue < 0.05 for row in rows]
    assert [tests.wilcoxon(row, np.zeros(blocks)) != 0 for row in rows] == expected
    assert any(expected) and not all(expected)


def test_corrected_t_test_holds_its_level_on_correlated_folds():
    gaps = np.random.default_rng(0).normal(0.3, 1, 10)
    assert tests.corrected_t_test(gaps, 0) == pytest.approx(stats.ttest_1samp(gaps, 0).pvalue)
    assert tests.corrected_t_test(gaps, 0, methods=5) > tests.corrected_t_test(gaps, 0)
    # Nadeau and Bengio's model: any two folds correlate by the share of patients held out.
    rng = np.random.default_rng(1)
    draws = 0.1**0.5 * rng.normal(size=(1000, 1)) + 0.9**0.5 * rng.normal(size=(1000, 10))
    corrected = np.mean([tests.corrected_t_test(each, 1 / 9) < 0.05 for each in draws])
    assert 0.03 < corrected < 0.07 < np.mean(stats.ttest_1samp(draws, 0, axis=1).pvalue < 0.05)


def test_diagram_joins_the_longest_runs():
    chart = critical_difference_chart(tests.Ranks({"a": 1, "b": 2, "c": 2.4, "d": 4.6}, 0.1, 1.1))
    assert [np.round(bar.y).tolist() for bar in chart.data[:-1]] == [[0, 1], [1, 2]]
