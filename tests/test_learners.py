import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.estimator_checks import check_estimator

from fsdash import InputError
from fsdash.learners import make_learner
from fsdash.learners.exact_kelm import ExactKELM
from fsdash.learners.reduced_kelm import kelm_features
from fsdash.validation.folds import InnerFolds

RNG = np.random.default_rng(0)
X = RNG.normal(size=(90, 6))
Y = (X[:, 0] - X[:, 1] + RNG.normal(size=90) > 0.4).astype(int)
NEW = RNG.normal(size=(30, 6))
MASKS = np.array([[1, 1, 1, 1, 1, 1], [1, 0, 0, 1, 1, 0], [0, 1, 1, 0, 0, 0]], bool)
FOLDS = InnerFolds.of(Y, np.arange(90), 0)


@pytest.mark.parametrize(
    ("name", "preset"),
    [("kelm", "paper")]
    + [(n, p) for n in ("knn", "naive-bayes", "logistic") for p in ("paper", "recommended")],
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
        learner.decision_function(X), reference.decision_function(features), atol=1e-4
    )


def test_exact_kelm_is_kernel_ridge():
    expected = KernelRidge(alpha=0.25, kernel="rbf", gamma=2 / 6).fit(X, 2 * Y - 1).predict(NEW)
    np.testing.assert_allclose(ExactKELM(C=4, gamma=2).fit(X, Y).decision_function(NEW), expected)


def test_exact_kelm_refuses_a_large_cohort():
    with pytest.raises(InputError, match="recommended preset"):
        ExactKELM().fit(np.zeros((6000, 1)), np.arange(6000) % 2)


def test_knn_agrees_with_scikit_learn_where_nothing_ties():
    learner = make_learner("knn").fit(X, Y)
    expected = KNeighborsClassifier(15).fit(X, Y).predict_proba(NEW)[:, 1]
    np.testing.assert_allclose(learner.estimate(learner.decision_function(NEW)), expected)


def test_knn_lets_all_tied_patients_vote():
    flag = (X[:, :1] > 0).astype(float)
    learner = make_learner("knn").fit(flag, Y)
    share = learner.estimate(learner.decision_function([[1.0]]))
    assert share == pytest.approx(Y[flag[:, 0] == 1].mean())


def test_naive_bayes_agrees_with_scikit_learn():
    learner = make_learner("naive-bayes").fit(X, Y)
    reference = GaussianNB(var_smoothing=learner.smoothing / X.var(axis=0).max()).fit(X, Y)
    estimates = learner.estimate(learner.decision_function(NEW))
    np.testing.assert_allclose(estimates, reference.predict_proba(NEW)[:, 1])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["kelm", "knn", "naive-bayes", "logistic"])
def test_follows_scikit_learn_conventions(name):
    check_estimator(make_learner(name))
