import numpy as np
import pytest
from scipy.special import expit
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier

from benchmarks.honesty import planted_frame
from fsdash.cohort.encoding import Encoder
from fsdash.learners import make_learner
from fsdash.learners.cart import pruning_rows
from fsdash.learners.trees import SMALLEST_LEAF, mean_risk
from fsdash.validation.baselines import fit_baselines
from fsdash.validation.folds import InnerFolds, derived_seed
from fsdash.validation.ranking import auc


def cohort(rows, effects=(1.5, -1.0), **options):
    values = planted_frame(rows, 5, effects, **options).to_numpy()
    return values[:, :-1], values[:, -1].astype(int)


X, Y = cohort(300, intercept=-1)
NEW = cohort(5000, seed=1)[0]


def forest_votes(learner, inputs):
    """Each tree's risks by scikit-learn's own walk, and the rows that the tree drew."""
    sets = learner.row_sets(Y)
    for place, rows in enumerate(sets):
        forest = RandomForestRegressor(
            round(learner.trees / len(sets)),
            min_samples_leaf=SMALLEST_LEAF,
            max_features="sqrt",
            random_state=derived_seed(0, place),
        ).fit(X[rows], Y[rows])
        for tree, drawn in zip(forest, forest.estimators_samples_, strict=True):
            size = tree.tree_.weighted_n_node_samples[tree.apply(inputs)]
            yield (tree.predict(inputs) * size + Y[rows].mean()) / (size + 1), rows[drawn]


def test_cart_has_scikit_learns_leaves():
    learner = make_learner("cart").fit(X, Y)
    reference = DecisionTreeClassifier(min_samples_leaf=17, random_state=0).fit(X, Y)
    size = reference.tree_.n_node_samples[reference.apply(NEW)]
    expected = (reference.predict_proba(NEW)[:, 1] * size + 1) / (size + 1 / Y.mean())
    np.testing.assert_allclose(expit(learner.fitted_scores(NEW)), expected)


@pytest.mark.parametrize("name", ["forest", "balanced-forest"])
def test_forest_arrays_and_out_of_bag_scores_agree_with_scikit_learns_trees(name):
    learner = make_learner(name).set_params(trees=24).fit(X, Y)
    expected = np.mean([risks for risks, _ in forest_votes(learner, NEW)], axis=0)
    np.testing.assert_allclose(mean_risk(learner.weights_, NEW), expected)

    votes = [
        np.where(np.isin(np.arange(300), drawn), np.nan, risks)
        for risks, drawn in forest_votes(learner, X)
    ]
    fast = learner.subset_scorer(X, Y, InnerFolds.of(Y, np.arange(300), 0))(np.ones((1, 5), bool))
    np.testing.assert_allclose(expit(fast[0] - learner.weights_["offset"]), np.nanmean(votes, 0))


def test_a_forest_search_cannot_recognise_a_repeated_patient():
    inputs, outcome = (np.repeat(part, 6, axis=0) for part in cohort(60, ()))
    folds = InnerFolds.of(outcome, np.arange(360) // 6, 0)
    scorer = make_learner("forest").set_params(trees=10).subset_scorer(inputs, outcome, folds)
    assert auc(scorer(np.ones((1, 5), bool))[0], outcome) < 0.7


@pytest.mark.parametrize("flipped", [False, True])
def test_balanced_sets_are_disjoint_and_risks_return_to_the_prevalence(flipped):
    inputs, rare = cohort(6000, (1.0,), intercept=-4.7)
    outcome = 1 - rare if flipped else rare
    learner = make_learner("balanced-forest").fit(inputs, outcome)
    sets = learner.row_sets(outcome)
    assert np.array_equal(np.bincount(np.concatenate(sets)), np.where(rare, len(sets), 1))
    assert all(abs(rare[rows].mean() - 0.5) < 0.01 for rows in sets)
    assert len(learner.weights_["roots"]) < 150
    risks = expit(learner.fitted_scores(NEW))
    assert abs(flipped - risks).mean() == pytest.approx(rare.mean(), rel=0.3)


def test_reptree_is_the_best_pruning_of_its_tree_and_counts_every_row():
    learner = make_learner("reptree", "paper").fit(X, Y)
    aside = pruning_rows(Y, rng := np.random.RandomState(0))
    full = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=5, random_state=rng)
    tree, paths = full.fit(X[~aside], Y[~aside]).tree_, full.decision_path(X).toarray() > 0

    def pruned(node):
        """Errors among the rows set aside, and the leaves."""
        errors = (Y[paths[:, node] & aside] != tree.value[node].argmax()).sum()
        if tree.children_left[node] < 0:
            return errors, [node]
        left, right = pruned(tree.children_left[node]), pruned(tree.children_right[node])
        below = left[0] + right[0], left[1] + right[1]
        return (errors, [node]) if errors <= below[0] else below

    leaves = paths[:, pruned(0)[1]]
    assert 1 < leaves.shape[1] < full.get_n_leaves()
    assert len(learner.weights_["risks"]) == 2 * leaves.shape[1] - 1
    expected = leaves @ ((Y @ leaves + 1) / (leaves.sum(axis=0) + 1 / Y.mean()))
    np.testing.assert_allclose(expit(learner.fitted_scores(X)), expected)


@pytest.mark.parametrize("name", ["cart", "reptree", "forest", "balanced-forest"])
def test_no_leaf_describes_just_a_few_patients(name):
    weights = make_learner(name, "paper").train(X, Y)
    count = len(weights["risks"])
    numbered = weights | {"risks": np.arange(1, count + 1) / (count + 1)}
    for root in weights["roots"][:5]:
        leaves = mean_risk(numbered | {"roots": np.array([root])}, X)
        assert np.unique(leaves, return_counts=True)[1].min() >= SMALLEST_LEAF


@pytest.mark.parametrize(
    ("part", "value"),
    [("children", 0), ("children", 10**6), ("children", -1), ("columns", 5), ("risks", 1)],
)
def test_a_fault_anywhere_in_the_arrays_is_refused_at_once(part, value):
    learner = make_learner("cart")
    weights = learner.train(X, Y)
    weights[part][-1] = value
    with pytest.raises(ValueError, match="do not form decision trees"):
        learner.scores(weights, X[:1])


def test_the_baseline_forest_is_scikit_learns(demo_cohort):
    train, test = demo_cohort.take(np.arange(600)), demo_cohort.take(np.arange(600, 758))
    encoder = Encoder.fit(train.variables, train.values, "standard")
    peer = RandomForestRegressor(150, min_samples_leaf=3, max_features="sqrt", random_state=7)
    peer.fit(encoder.apply(train.values).matrix, train.outcome)
    expected = peer.predict(encoder.apply(test.values).matrix)
    np.testing.assert_allclose(fit_baselines(train, test, 7)["forest"].predictions, expected)
