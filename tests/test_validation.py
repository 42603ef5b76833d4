import numpy as np
import pytest
from scipy.special import expit, logit
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from fsdash import InputError
from fsdash.selection.stability import nogueira_stability
from fsdash.validation import curves
from fsdash.validation.folds import outer_folds
from fsdash.validation.held_out import HeldOut
from fsdash.validation.performance import compare, measure_performance
from fsdash.validation.threshold import measure_flags

RNG = np.random.default_rng(0)
ROWS = 400
RISKS = expit(RNG.normal(-1, 1.5, ROWS)).round(2).clip(0.01, 0.99)
Y = (RNG.random(ROWS) < expit(0.7 * logit(RISKS))).astype(int)
ONE_FOLD = HeldOut(Y, np.arange(ROWS), np.zeros((1, ROWS), int))


def test_performance_agrees_with_scikit_learn():
    measured = measure_performance(ONE_FOLD, RISKS[None], 0)
    slope = LogisticRegression(C=np.inf, tol=1e-9).fit(logit(RISKS)[:, None], Y).coef_[0, 0]
    assert measured.auc.value == pytest.approx(metrics.roc_auc_score(Y, RISKS))
    assert measured.pr_auc.value == pytest.approx(metrics.average_precision_score(Y, RISKS))
    assert measured.brier.value == pytest.approx(metrics.brier_score_loss(Y, RISKS))
    assert measured.calibration_slope.value == pytest.approx(slope, abs=1e-4)
    shifted = expit(logit(RISKS) + measured.calibration_intercept.value)
    assert shifted.mean() == pytest.approx(Y.mean())


def test_auc_interval_is_as_wide_as_delongs():
    wins = np.sign(RISKS[Y == 1, None] - RISKS[Y == 0]) / 2
    error = np.sqrt(wins.mean(1).var() / Y.sum() + wins.mean(0).var() / (1 - Y).sum())
    auc = measure_performance(ONE_FOLD, RISKS[None], 0).auc
    assert auc.high - auc.low == pytest.approx(2 * 1.96 * error, rel=0.1)


def test_neither_repeats_nor_repeated_rows_narrow_an_interval():
    once = measure_performance(ONE_FOLD, RISKS[None], 0).auc
    copies = HeldOut(np.tile(Y, 3), np.tile(np.arange(ROWS), 3), np.zeros((2, 3 * ROWS), int))
    again = measure_performance(copies, np.tile(RISKS, (2, 3)), 0).auc
    assert (again.low, again.high) == pytest.approx((once.low, once.high), abs=0.005)


def test_auc_is_the_pair_weighted_mean_of_the_folds_and_the_area_of_the_curve():
    held_out = HeldOut(Y, np.arange(ROWS), outer_folds(Y, np.arange(ROWS), 5, 1, 0))
    folds = [rows for _, _, rows in held_out.splits()]
    expected = np.average(
        [metrics.roc_auc_score(Y[rows], RISKS[rows]) for rows in folds],
        weights=[Y[rows].sum() * (1 - Y[rows]).sum() for rows in folds],
    )
    assert held_out.value(held_out.auc(RISKS[None])) == pytest.approx(expected)
    assert metrics.auc(*curves.roc_curve(held_out, RISKS[None])) == pytest.approx(
        expected, abs=3e-3
    )


def test_differences_are_paired_and_pass_over_missing_scores():
    rival = np.where(np.arange(ROWS) < 100, np.nan, 10 * RISKS)
    compared = compare(ONE_FOLD, RISKS[None], rival[None], 0, rival_is_risk=False)
    assert (compared.auc_gain.low, compared.auc_gain.high, compared.rows) == (0, 0, 300)
    assert compared.auc.value == pytest.approx(metrics.roc_auc_score(Y[100:], RISKS[100:]))


def test_threshold_metrics_agree_with_scikit_learn():
    flagged = RISKS >= 0.3
    measured = measure_flags(ONE_FOLD, flagged[None], 0)
    expected = {
        "accuracy": metrics.accuracy_score(Y, flagged),
        "sensitivity": metrics.recall_score(Y, flagged),
        "specificity": metrics.recall_score(Y, flagged, pos_label=0),
        "ppv": metrics.precision_score(Y, flagged),
        "npv": metrics.precision_score(Y, flagged, pos_label=0),
        "f1": metrics.f1_score(Y, flagged),
        "mcc": metrics.matthews_corrcoef(Y, flagged),
    }
    assert {name: measured.metrics[name].value for name in expected} == pytest.approx(expected)
    assert measured.false_positives == metrics.confusion_matrix(Y, flagged)[0, 1]


def test_a_perfect_proportion_keeps_its_uncertainty():
    sensitivity = measure_flags(ONE_FOLD, np.ones((1, ROWS), bool), 0).metrics["sensitivity"]
    wilson = binomtest(int(Y.sum()), int(Y.sum())).proportion_ci(method="wilson")
    assert sensitivity.low == pytest.approx(wilson.low)


def test_published_net_benefit():
    outcome = np.repeat([1, 1, 0, 0], [84, 21, 289, 356])
    risks = np.repeat([0.1, 0.05, 0.1, 0.05], [84, 21, 289, 356])[None]
    assert curves.net_benefit(outcome, risks, np.array([0.1])) == pytest.approx(0.0691852)
    assert curves.net_benefit(outcome, risks + 1, np.array([0.1])) == pytest.approx(
        0.0444444, abs=1e-7
    )


def test_published_stability():
    runs = np.array([[bit == "1" for bit in run] for run in ("11000", "11100", "10100", "11000")])
    assert nogueira_stability(runs) == pytest.approx(0.5286195)
    assert nogueira_stability(np.ones((3, 4), bool)) is None


def test_folds_are_stratified_and_keep_patients_whole():
    for assigned in outer_folds(Y, np.arange(ROWS), 10, 2, 0):
        assert np.ptp(np.bincount(assigned, Y)) <= 1
    patients = np.arange(ROWS) // 4
    assert not np.ptp(outer_folds(Y, patients, 10, 1, 0).reshape(-1, 4), axis=1).any()


def test_too_few_events_names_the_count_and_the_way_out():
    with pytest.raises(InputError, match=r"only 7 patients had the event.*7 folds or fewer"):
        outer_folds((np.arange(100) < 7).astype(int), np.arange(100), 10, 1, 0)
