from itertools import product

import numpy as np
import pytest
from scipy.special import expit
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from benchmarks.honesty import planted_frame
from fsdash import InputError
from fsdash.learners import CLASSIFIERS, TUNABLE, make_learner
from fsdash.learners.cost import COSTS
from fsdash.learners.exact_kelm import ExactKELM
from fsdash.learners.reduced_kelm import kelm_features
from fsdash.learners.ridge import fit_logistic_ridge, fit_ridge
from fsdash.validation.folds import InnerFolds

RNG = np.random.default_rng(0)
X = RNG.normal(size=(90, 6))
Y = (X[:, 0] - X[:, 1] + RNG.normal(size=90) > 0.4).astype(int)
NEW = RNG.normal(size=(30, 6))
MASKS = np.array([[1, 1, 1, 1, 1, 1], [1, 0, 0, 1, 1, 0], [0, 1, 1, 0, 0, 0]], bool)
FOLDS = InnerFolds.of(Y, np.arange(90), 0)
REFITTING = ("knn", "fknn", "svm", "mlp", "cart", "reptree", "naive-bayes", "logistic")


@pytest.mark.parametrize(
    ("name", "preset"),
    [("kelm", "paper")]
    + [(name, preset) for name in REFITTING for preset in ("paper", "recommended")],
)
def test_fast_scorer_agrees_with_refitting(name, preset):
    learner = make_learner(name, preset)
    refitted = [learner.refitted_scores(X[:, mask], Y, FOLDS) for mask in MASKS]
    np.testing.assert_allclose(learner.subset_scorer(X, Y, FOLDS)(MASKS), refitted, atol=3e-3)


@pytest.mark.parametrize("patients", [np.arange(90), np.arange(90) // 3])
def test_reduced_kelm_scorer_agrees_with_refitted_ridge(patients):
    learner, folds = make_learner("kelm"), InnerFolds.of(Y, patients, 0)
    splitter = PredefinedSplit(folds.fold) if folds.patients_repeat else LeaveOneOut()
    for mask, fast in zip(MASKS, learner.subset_scorer(X, Y, folds)(MASKS), strict=True):
        features = kelm_features(X[:, mask], learner.place_centres(X)[:, mask], learner.gamma).T
        slow = cross_val_predict(Ridge(1 / learner.C), features, 2 * Y - 1, cv=splitter)
        np.testing.assert_allclose(fast, slow, atol=1e-4)


def test_reduced_kelms_final_form_is_a_penalised_logistic_fit():
    learner = make_learner("kelm").final_form().fit(X, Y)
    features = kelm_features(X, learner.weights_["centres"], learner.gamma).T
    reference = LogisticRegression(C=learner.C / Y.var(), tol=1e-9, max_iter=999).fit(features, Y)
    np.testing.assert_allclose(
        learner.fitted_scores(X), reference.decision_function(features), atol=1e-4
    )


def test_exact_kelm_is_kernel_ridge():
    expected = KernelRidge(alpha=0.25, kernel="rbf", gamma=2 / 6).fit(X, 2 * Y - 1).predict(NEW)
    np.testing.assert_allclose(ExactKELM(C=4, gamma=2).fit(X, Y).fitted_scores(NEW), expected)


@pytest.mark.parametrize(("name", "rows"), [("kelm", 5001), ("svm", 10_001)])
def test_exact_kernel_methods_refuse_a_large_cohort(name, rows):
    with pytest.raises(InputError, match="KELM with the recommended preset"):
        make_learner(name, "paper").fit(np.zeros((rows, 1)), np.arange(rows) % 2)


@pytest.mark.parametrize("gamma", [8, 1024])
def test_rounding_does_not_leak_the_outcome_through_a_narrow_kernel(gamma):
    for C in 2 ** np.arange(-10, 10.1, 0.5):
        scores = ExactKELM(C, gamma).subset_scorer(50 * X, Y, FOLDS)(MASKS[:1])
        assert not scores.any()


def test_elm_is_ridge_on_sigmoid_units_and_its_scorer_leaves_one_out():
    learner = make_learner("elm").fit(X, Y)
    layer = learner.weights_["layer"]
    units, new_units = (expit(rows @ layer[:, 1:].T + layer[:, 0]) for rows in (X, NEW))
    ridge = Ridge(1 / learner.C)
    expected = ridge.fit(units, 2 * Y - 1).predict(new_units)
    np.testing.assert_allclose(learner.fitted_scores(NEW), expected)
    left_out = cross_val_predict(ridge, units, 2 * Y - 1, cv=LeaveOneOut())
    np.testing.assert_allclose(learner.subset_scorer(X, Y, FOLDS)(MASKS)[0], left_out, atol=1e-4)


def test_svm_agrees_with_scikit_learn():
    learner = make_learner("svm").fit(X, Y)
    reference = SVC(C=learner.C, gamma=learner.gamma / 6, class_weight="balanced").fit(X, Y)
    np.testing.assert_allclose(learner.fitted_scores(NEW), reference.decision_function(NEW))


def test_fuzzy_knn_weighs_by_inverse_squared_distance():
    learner = make_learner("fknn", "paper").fit(X, Y)
    reference = KNeighborsClassifier(5, weights=lambda distances: distances**-2).fit(X, Y)
    memberships = learner.estimate(learner.fitted_scores(NEW))
    np.testing.assert_allclose(memberships, reference.predict_proba(NEW)[:, 1], atol=1e-12)
    np.testing.assert_allclose(learner.estimate(learner.fitted_scores(X)), Y, atol=1e-9)


@pytest.mark.parametrize("name", TUNABLE)
@pytest.mark.parametrize("preset", ["paper", "recommended"])
def test_a_scorer_follows_the_tunable_settings_to_the_ends_of_their_ranges(name, preset):
    learner = make_learner(name, preset)
    assert " and ".join(learner.tunable) == TUNABLE[name]
    scorer = learner.subset_scorer(X, Y, FOLDS)
    for powers in product(*learner.tunable.values()):
        learner.set_params(**dict(zip(learner.tunable, 2.0 ** np.array(powers), strict=True)))
        expected = learner.subset_scorer(X, Y, FOLDS)(MASKS[1:2])[0]
        if isinstance(learner, ExactKELM):
            expected = learner.refitted_scores(X[:, MASKS[1]], Y, FOLDS)
        np.testing.assert_allclose(scorer(MASKS[1:2])[0], expected, atol=1e-3)


@pytest.mark.parametrize("name", [name for name in CLASSIFIERS if name != "dnn"])
@pytest.mark.parametrize("preset", ["paper", "recommended"])
def test_says_truly_whether_it_keeps_rows_and_scores_each_row_alone(name, preset):
    learner = make_learner(name, preset).final_form()
    weights = learner.train(X, Y)
    stored = np.concatenate([array.ravel() for array in weights.values()]).astype(np.float32)
    assert np.isin(X.astype(np.float32), stored).all(axis=1).any() == learner.keeps_patient_rows
    alone = [learner.scores(weights, row[None])[0] for row in NEW[:3]]
    np.testing.assert_allclose(alone, learner.scores(weights, NEW)[:3], atol=1e-9)


@pytest.mark.parametrize("name", ["kelm", "logistic", "svm", "cart", "mlp"])
def test_predict_finds_the_cases_of_a_rare_outcome(name):
    frame = planted_frame(1500, 3, (1.2,), intercept=-4)
    outcome = frame.pop("y")
    flagged = make_learner(name).fit(frame, outcome).predict(frame)
    assert flagged[outcome == 1].mean() > 0.5 > flagged[outcome == 0].mean()


def test_every_classifier_has_been_timed():
    assert set(CLASSIFIERS) <= set(COSTS)


def test_knn_agrees_with_scikit_learn_where_nothing_ties():
    learner = make_learner("knn").fit(X, Y)
    expected = KNeighborsClassifier(15).fit(X, Y).predict_proba(NEW)[:, 1]
    np.testing.assert_allclose(learner.estimate(learner.fitted_scores(NEW)), expected)


def test_knn_lets_all_tied_patients_vote():
    flag = (X[:, :1] > 0).astype(float)
    learner = make_learner("knn").fit(flag, Y)
    share = learner.estimate(learner.fitted_scores([[1.0]]))
    assert share == pytest.approx(Y[flag[:, 0] == 1].mean())


def test_naive_bayes_agrees_with_scikit_learn():
    learner = make_learner("naive-bayes", "paper").fit(X, Y)
    reference = GaussianNB(var_smoothing=learner.smoothing / X.var(axis=0).max()).fit(X, Y)
    estimates = learner.estimate(learner.fitted_scores(NEW))
    np.testing.assert_allclose(estimates, reference.predict_proba(NEW)[:, 1])


def test_a_rare_flag_moves_naive_bayes_odds_by_at_most_twenty():
    flag = np.zeros((len(Y), 1))
    flag[np.flatnonzero(Y)[:3]] = 6
    (score,) = make_learner("naive-bayes").fit(flag, Y).fitted_scores([[6.0]])
    assert np.exp(score) / (Y.mean() / (1 - Y.mean())) == pytest.approx(20, rel=0.01)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [name for name in CLASSIFIERS if name != "dnn"])
def test_follows_scikit_learn_conventions(name):
    learner = make_learner(name)
    quicker = {"trees": 4, "steps": 20}
    check_estimator(learner.set_params(**{k: v for k, v in quicker.items() if k in vars(learner)}))


@pytest.mark.parametrize("width", [5, 200])
def test_linear_fits_are_scikit_learns_with_few_columns_or_more_than_rows(width):
    values = planted_frame(40, width, (1.5,)).to_numpy()
    inputs, outcome = values[:, :-1] + 1, values[:, -1].astype(int)
    logistic = LogisticRegression(C=0.1, solver="newton-cholesky", tol=1e-9).fit(inputs, outcome)
    for (coefficients, intercept), peer in (
        (fit_ridge(inputs.T.copy(), outcome, 10), Ridge(10).fit(inputs, outcome)),
        (fit_logistic_ridge(inputs.T.copy(), outcome, 10), logistic),
        (make_learner("logistic").train(inputs, outcome).values(), logistic),
    ):
        np.testing.assert_allclose(coefficients, peer.coef_.ravel(), atol=1e-4)
        np.testing.assert_allclose(intercept, peer.intercept_, atol=1e-4)
    learner, folds = make_learner("logistic"), InnerFolds.of(outcome, np.arange(40), 0)
    fast = learner.subset_scorer(inputs, outcome, folds)(np.ones((1, width), bool))[0]
    np.testing.assert_allclose(fast, learner.refitted_scores(inputs, outcome, folds), atol=0.01)


@pytest.mark.parametrize("seed", range(4))
def test_the_logistic_fit_converges_where_a_rare_level_has_a_high_risk(seed):
    rng = np.random.default_rng(seed)
    rare = rng.random(4000) < 0.02
    outcome = (rng.random(4000) < np.where(rare, 0.7, 0.02)).astype(int)
    features = np.array([6 * rare, 3 * rare + rng.normal(size=4000)])
    peer = LogisticRegression(C=1, solver="newton-cholesky", tol=1e-9).fit(features.T, outcome)
    fast = make_learner("logistic").set_params(C=1)
    folds = InnerFolds.of(outcome, np.arange(4000), 0)
    held_out = fast.subset_scorer(features.T, outcome, folds)(np.ones((1, 2), bool))[0]
    np.testing.assert_allclose(
        held_out, fast.refitted_scores(features.T, outcome, folds), atol=0.02
    )
    coefficients, intercept = fit_logistic_ridge(features, outcome, 1)
    np.testing.assert_allclose(
        np.r_[coefficients, intercept], np.r_[peer.coef_[0], peer.intercept_], atol=1e-4
    )
