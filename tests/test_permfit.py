from itertools import permutations

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.preprocessing import scale

from fsdash.cohort.encoding import Design
from fsdash.importance import from_the_rest
from fsdash.importance.estimators import permfit
from fsdash.importance.groups import near_duplicates
from fsdash.importance.permfit import LossChanges, loss_changes, significance, squared_error
from fsdash.importance.shapley import shap_values
from fsdash.importance.shuffles import held_out_shuffles
from fsdash.learners.dnn import StableDNN


def correlated(rows, columns, correlation, rng):
    own = (1 - correlation) ** 0.5 * rng.normal(size=(rows, columns))
    return own + correlation**0.5 * rng.normal(size=(rows, 1))


def test_the_plain_rise_in_loss_is_the_mean_over_every_swap():
    rng = np.random.default_rng(0)
    inputs = np.column_stack([rng.normal(size=20), rng.integers(3, size=20), np.ones(20)])
    target = rng.normal(size=20)

    def predict(rows):
        return rows[:, 0] * rows[:, 1] + rows[:, 2]

    shuffles = held_out_shuffles(inputs, np.arange(20), np.arange(3), conditional=False)
    changes = loss_changes(predict, inputs, target, squared_error, shuffles, 3, 20, 0)
    for column in range(3):
        swapped = np.tile(inputs, (20, 1, 1))
        swapped[..., column] = inputs[:, [column]]
        rises = [
            (target - predict(each)) ** 2 - (target - predict(inputs)) ** 2 for each in swapped
        ]
        np.testing.assert_allclose(changes.mean[:, column], np.mean(rises, axis=0), atol=1e-4)
        np.testing.assert_allclose(changes.variance[:, column], np.var(rises, axis=0), atol=1e-3)


def test_the_p_value_is_one_sided_and_counts_a_patient_once():
    rises = np.random.default_rng(0).normal([0.3, -0.3, 0], [1, 1, 0], (50, 3))
    z = stats.ttest_1samp(rises[:, :2], 0).statistic
    for visits in (1, 4):
        changes = LossChanges(rises.repeat(visits, axis=0), np.zeros((50 * visits, 3)))
        found = significance(changes, np.arange(50).repeat(visits), guarded=True)
        np.testing.assert_allclose(found.p, [*stats.norm.sf(z), 1])
        assert found.p_adjusted[0] == pytest.approx(3 * found.p[0])


def test_only_the_conditional_test_spares_correlated_useless_variables():
    rejected = {True: [], False: []}
    for seed in range(15):
        rng = np.random.default_rng(seed)
        inputs = correlated(300, 10, 0.8, rng)
        target = inputs[:, 0] + rng.normal(size=300)
        for conditional, kept in rejected.items():
            kept.append(
                permfit(LinearRegression(), inputs, target, conditional=conditional).p < 0.05
            )
    assert np.all(rejected[True], axis=0)[0]
    assert np.mean(rejected[True], axis=0)[1:].mean() < 0.08
    assert np.mean(rejected[False], axis=0)[1:].mean() > 0.25


def test_a_rare_flag_without_events_is_no_discovery():
    """Twelve patients, none with an event that 15% have: that happens one time in seven."""
    rng = np.random.default_rng(0)
    outcome = (rng.random(600) < 0.15) & (np.arange(600) >= 12)
    inputs = np.column_stack([np.arange(600) < 12, rng.normal(size=600)])
    assert permfit(LogisticRegression(), inputs, outcome, conditional=False).p[0] < 0.01
    assert permfit(LogisticRegression(), inputs, outcome).p[0] > 0.05


def test_the_dnn_finds_an_interaction_that_logistic_regression_misses():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(500, 6))
    outcome = 2 * inputs[:, 0] * inputs[:, 1] + inputs[:, 2] + rng.logistic(size=500) > 0
    for model, true in ((StableDNN(nets=4), [0, 1, 2]), (LogisticRegression(), [2])):
        assert np.flatnonzero(permfit(model, inputs, outcome).p_adjusted < 0.05).tolist() == true


@pytest.mark.parametrize("shape", [(40, 6), (12, 30)])
def test_one_decomposition_gives_every_groups_ridge_regression(shape):
    features = scale(correlated(*shape, 0.5, np.random.default_rng(0)))
    owners = np.append([0, 0], np.arange(1, shape[1] - 1))
    fitted, left_out = from_the_rest._EveryRidge(features, owners).residuals(0.2)
    ridge = Ridge(0.2 * shape[0], fit_intercept=False)
    for group in (0, 3):
        own, rest = features[:, owners == group], features[:, owners != group]
        for found, predicted in (
            (fitted, ridge.fit(rest, own).predict(rest)),
            (left_out, cross_val_predict(ridge, rest, own, cv=LeaveOneOut())),
        ):
            expected = own - predicted.reshape(own.shape)
            np.testing.assert_allclose(found[:, owners == group], expected, atol=1e-9)


def test_duplicates_and_formulas_are_grouped_and_mere_correlation_is_not():
    rng = np.random.default_rng(0)
    a, b, c, d, e = np.column_stack([rng.normal(size=(400, 3)), correlated(400, 2, 0.8, rng)]).T
    level = rng.integers(3, size=400)
    columns = [a, 0.05 * rng.normal(size=400) - a, b, c, b + c, d, e, np.ones(400)]
    matrix = np.column_stack([*columns, np.eye(3)[level], level == 2])
    design = Design(matrix, np.array([*range(8), 8, 8, 8, 9]))
    assert near_duplicates(design).tolist() == [0, 0, 1, 1, 1, 2, 3, 4, 5, 5]


def curved_risk(rows):
    rows = np.nan_to_num(rows, nan=2)
    return expit(rows[:, 0] * rows[:, -1] + rows.mean(axis=1))


def test_shap_values_are_shapleys_by_brute_force():
    rng = np.random.default_rng(0)
    rows, background = rng.normal(size=(2, 4)), rng.normal(size=(7, 4))
    rows[0, 1] = background[2, 0] = np.nan
    expected = np.zeros((2, 4))
    for index, row in enumerate(rows):
        for order in permutations(range(4)):
            mixed = background.copy()
            for column in order:
                before = curved_risk(mixed).mean()
                mixed[:, column] = row[column]
                expected[index, column] += (curved_risk(mixed).mean() - before) / 24
    found = shap_values(curved_risk, rows, background)
    np.testing.assert_allclose(found.values, expected, atol=1e-9)


@pytest.mark.parametrize("variables", [1, 30, 450])
def test_shap_values_add_up_and_follow_the_seed(variables):
    rows = np.random.default_rng(0).normal(size=(5, variables))
    found, again = (shap_values(curved_risk, rows[:2], rows[2:], seed=3) for _ in range(2))
    np.testing.assert_allclose(found.risks, curved_risk(rows[:2]))
    np.testing.assert_array_equal(found.values, again.values)
    assert np.all(found.values != 0)
