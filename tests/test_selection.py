import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from benchmarks.honesty import planted_frame
from fsdash import InputError, SwarmSelector
from fsdash.cohort.encoding import Design
from fsdash.learners import make_learner
from fsdash.selection.fitness import brier_fitness, rescaled_brier_fitness
from fsdash.selection.masks import PanelSpace
from fsdash.selection.search import search_panel
from fsdash.selection.settings import PRESETS, SearchSettings
from fsdash.swarm import OPTIMIZERS

X = planted_frame(300, 12, (2, -2, 1.5))
Y = X.pop("y")
RARE = planted_frame(1000, 4, (1.0,), intercept=-5.1)
WIDE = Design(np.random.default_rng(0).normal(size=(40, 5000)), np.arange(5000))
WIDE_OPTIONS = {"classifier": "naive-bayes", "evaluations": 70, "max_variables": 10}


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("optimizer", ["ssacs", "stssa", "pso", "ga"])
def test_finds_planted_variables(optimizer, preset):
    selector = SwarmSelector(optimizer, preset=preset, evaluations=300).fit(X, Y)
    assert {"x0", "x1", "x2"} <= set(selector.get_feature_names_out())
    assert np.all(np.diff(selector.search_.trace.fitness) <= 0)
    assert selector.search_.trace.evaluations[-1] == 300


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("preset", PRESETS)
def test_every_optimizer_takes_awkward_cohorts(optimizer, preset):
    def panel(frame, **options):
        selector = SwarmSelector(optimizer, "naive-bayes", preset=preset, evaluations=90, **options)
        return selector.fit(frame.iloc[:, :-1].to_numpy(), frame.y).support_

    assert panel(planted_frame(60, 1)).all()
    assert panel(planted_frame(60, 2)).any()
    assert panel(RARE).any()
    if preset == "paper" or optimizer in ("ssacs", "ga"):  # a ranked start leaves 100 variables
        assert 1 <= search_wide(SearchSettings(preset, optimizer, **WIDE_OPTIONS)).size <= 10


def search_wide(settings):
    learner, rows, nothing = make_learner("naive-bayes"), np.arange(40), np.zeros(5000, bool)
    return search_panel(learner, WIDE, rows % 2, rows, nothing, settings, 0)


def test_a_noisy_classifier_is_not_rewarded_for_saying_nothing():
    outcome = np.arange(400) % 2
    bold = (outcome + np.random.default_rng(0).normal(0, 2, 400) > 0.5).astype(float)
    estimates, sizes = np.array([bold, np.full(400, 0.5), 1 - bold]), np.zeros(3)
    assert brier_fitness(estimates, outcome, sizes, 1).argmin() == 1
    explained = np.corrcoef(bold, outcome)[0, 1] ** 2
    rescaled = rescaled_brier_fitness(estimates, outcome, sizes, 1)
    assert rescaled == pytest.approx([1 - explained, 1, 1])


def test_finds_an_interaction_that_no_single_variable_shows():
    values = planted_frame(600, 10).drop(columns="y")
    assert SwarmSelector().fit(values, values.x3 * values.x7 > 0).support_[[3, 7]].all()


@pytest.mark.parametrize("preset", PRESETS)
def test_locks_and_cap_hold(preset):
    selector = SwarmSelector(preset=preset, locked=["x9"], max_variables=3, evaluations=300)
    assert {"x9"} < set(selector.fit(X, Y).get_feature_names_out()) < {"x0", "x1", "x2", "x9"}
    selector.set_params(max_variables=1)
    assert list(selector.fit(X, Y).get_feature_names_out()) == ["x9"]


def test_impossible_locks_are_named():
    with pytest.raises(InputError, match="Cannot lock 'pulse'"):
        SwarmSelector(locked=["pulse"]).fit(X, Y)
    with pytest.raises(InputError, match="2 variables are locked"):
        SwarmSelector(locked=[0, 1], max_variables=1).fit(X, Y)


def test_masks_follow_the_s_shaped_rule_and_are_never_empty():
    space, rng = PanelSpace(np.arange(3), np.zeros(3, bool), 3), np.random.default_rng(0)
    drawn = space.draw(np.tile([-1.0, 0.5, 9.0], (20_000, 1)), rng)
    assert drawn.mean(axis=0) == pytest.approx([1 / (1 + np.e**2), 1 / (1 + np.e**-1), 1], abs=0.01)
    assert space.draw(np.full((50, 3), -3.0), rng).any(axis=1).all()


def test_works_in_a_pipeline():
    pipeline = make_pipeline(SwarmSelector(evaluations=100), LogisticRegression())
    assert cross_val_score(pipeline, X, Y, scoring="roc_auc", cv=3).mean() > 0.85


@pytest.mark.filterwarnings("ignore")
def test_follows_scikit_learn_conventions():
    check_estimator(SwarmSelector(evaluations=30))
