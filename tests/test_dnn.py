import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.neural_network import MLPClassifier
from sklearn.utils.estimator_checks import check_estimator

from fsdash.archive import Format
from fsdash.learners import make_learner
from fsdash.learners.dnn import StableDNN, StableDNNRegressor
from fsdash.learners.dnn_bag import best_count
from fsdash.learners.dnn_stack import Stack, outputs, starting_parameters

RNG = np.random.default_rng(0)
X = RNG.normal(size=(700, 6))
Y = (3 * X[:, 0] * X[:, 1] + RNG.logistic(size=700) > 0).astype(int)
WIDTHS = (6, 8, 5, 1)
TABLE = np.column_stack([X[:40], np.ones(40)]).astype(np.float32)


def stack_after(steps, l1):
    start = 5 * starting_parameters(3, WIDTHS, np.random.default_rng(1))
    stack = Stack(start, WIDTHS, 40, 0.01, l1)
    for _ in range(steps):
        stack.learn(TABLE.T[None], Y[:40].astype(np.float32), binary=True)
    return stack


@pytest.mark.filterwarnings("ignore")
def test_each_net_of_a_stack_learns_as_scikit_learns_does():
    learnt = expit(outputs(stack_after(25, 0).layers, TABLE))
    for net in range(3):
        peer = MLPClassifier(WIDTHS[1:-1], alpha=0, learning_rate_init=0.01)
        peer.partial_fit(X[:40], Y[:40], classes=[0, 1])
        del peer._optimizer
        layers = [layer[net].astype(float) for layer in stack_after(0, 0).layers]
        peer.coefs_ = [layer[:, :-1].T.copy() for layer in layers]
        peer.intercepts_ = [layer[:, -1].copy() for layer in layers]
        for _ in range(25):
            peer.partial_fit(X[:40], Y[:40])
        np.testing.assert_allclose(learnt[net], peer.predict_proba(X[:40])[:, 1], atol=2e-3)


def test_l1_is_a_fixed_step_that_spares_the_biases():
    for free, pulled in zip(stack_after(1, 0).layers, stack_after(1, 1e-3).layers, strict=True):
        expected = 1e-3 * np.sign(free)
        expected[..., -1] = 0
        np.testing.assert_allclose(free - pulled, expected, atol=1e-7)


def test_filtering_keeps_the_good_nets_and_at_least_ten():
    target = RNG.normal(size=400)
    good, bad = target + RNG.normal(size=(14, 400)), RNG.normal(5, size=(6, 400))
    assert best_count(np.vstack([good, bad]), target, binary=False) == 14
    assert best_count(np.vstack([good[:3], bad, bad]), target, binary=False) == 10
    assert best_count(np.zeros((12, 400)), target, binary=False) == 12


def test_it_learns_an_interaction_and_its_weights_survive_a_file():
    learner = StableDNN(nets=12).fit(X[:500], Y[:500])
    scores = learner.fitted_scores(X[500:])
    assert roc_auc_score(Y[500:], scores) > 0.8
    stored = Format("test", 1)
    loaded = stored.unpack(stored.pack(learner.weights_), dict[str, np.ndarray], "file")
    np.testing.assert_array_equal(make_learner("dnn").scores(loaded, X[500:]), scores)


def test_early_stopping_keeps_it_from_learning_noise():
    learner = StableDNN(nets=4, l1=0).fit(X[:200], RNG.permutation(Y[:200]))
    assert expit(learner.fitted_scores(X[200:])).std() < 0.1


def test_a_large_cohort_with_a_rare_outcome_keeps_its_prevalence():
    inputs = RNG.normal(size=(20_000, 3))
    outcome = (0.7 * inputs[:, 0] - 4.5 + RNG.logistic(size=20_000) > 0).astype(int)
    risks = expit(StableDNN(nets=3).fit(inputs, outcome).fitted_scores(inputs))
    assert risks.mean() == pytest.approx(outcome.mean(), rel=0.3)
    assert roc_auc_score(outcome, risks) > 0.65


def test_the_regressor_answers_in_the_outcomes_units():
    target = 500 + 40 * X[:, 0] ** 2
    inputs = np.column_stack([1000 * X + 1e6, np.ones(700)])
    model = StableDNNRegressor(nets=3, epochs=60).fit(inputs[:500], target[:500])
    assert r2_score(target[500:], model.predict(inputs[500:])) > 0.9


def test_the_search_gets_a_small_bag_and_the_model_a_full_one():
    learner = make_learner("dnn", "paper").set_params(epochs=1, filtered=False)
    assert len(learner.train(X[:60], Y[:60])["nets"]) == 2
    assert len(learner.final_form().train(X[:60], Y[:60])["nets"]) == 100


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [make_learner("dnn"), StableDNNRegressor(2, 30)])
def test_follows_scikit_learn_conventions(estimator):
    check_estimator(estimator)
