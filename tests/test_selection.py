import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from benchmarks.honesty import planted_frame
from fsdash import InputError, SwarmSelector
from fsdash.selection.masks import PanelSpace
from fsdash.selection.settings import PRESETS

X = planted_frame(300, 12, (2, -2, 1.5))
Y = X.pop("y")


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("optimizer", ["ssacs", "ssa", "cs", "pso"])
def test_finds_planted_variables(optimizer, preset):
    selector = SwarmSelector(optimizer, preset=preset, evaluations=300).fit(X, Y)
    assert {"x0", "x1", "x2"} <= set(selector.get_feature_names_out())
    assert np.all(np.diff(selector.search_.trace.fitness) <= 0)
    assert selector.search_.trace.evaluations[-1] == 300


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
