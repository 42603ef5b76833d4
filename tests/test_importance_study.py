import argparse
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.cohorts import frame_cohort
from benchmarks.honesty import planted_frame
from benchmarks.importance_honesty import fixed_panel, nulls
from fsdash import InputError, Runner, load_model
from fsdash.charts import cohort_shap, importance
from fsdash.commands import importance as command
from fsdash.importance import forest_ranks
from fsdash.learners import CLASSIFIERS
from fsdash.report.importance import sections
from fsdash.risk.fitting import fit_panel
from fsdash.selection.settings import SearchSettings
from fsdash.studies.importance import refit
from fsdash.studies.importance.result import ImportanceResult, descending
from fsdash.studies.importance.run import run_importance
from fsdash.studies.importance.settings import ImportanceSettings
from fsdash.studies.importance.verdict import verdict
from fsdash.studies.study import STUDY_FORMAT
from tests.support import command_error, command_json, two_processes

ONE = Runner(1)
TEST_ONLY = ImportanceSettings(("conditional",))
QUICK_SEARCH = SearchSettings(evaluations=40)


@pytest.fixture(autouse=True, scope="module")
def small_forests():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(forest_ranks, "TREES", 15)
        yield


@pytest.fixture(scope="module")
def frame():
    """x0, its copy in other units, x1 and the ward matter. x1 has gaps."""
    frame = planted_frame(400, 6, (1.5, -1.2))
    rng = np.random.default_rng(1)
    frame["ward"] = rng.choice(["a", "b", "c"], 400)
    frame.loc[(frame.ward == "c") & (rng.random(400) < 0.7), "y"] = 1
    frame.loc[::9, "x1"] = np.nan
    return frame.assign(copy=18 * frame.x0 + 0.3 * rng.normal(size=400))


@pytest.fixture(scope="module")
def result(frame, small_forests):
    settings = ImportanceSettings(
        classifiers=("kelm", "logistic"), search=QUICK_SEARCH, folds=3, refit=True
    )
    return run_importance(frame_cohort(frame), settings, ONE)


def test_every_method_finds_what_was_planted(result):
    for name in result.findings:
        found = {result.group_names[group] for group in result.significant(name)}
        assert found == {"x0 + copy", "x1", "ward"}
    for method in ("conditional", "shap", "forest", "ablation"):
        top = {result.names[place] for place in descending(result.scores()[method])[:4]}
        assert top == {"x0", "copy", "x1", "ward"}, method
    assert result.frequency[1] == 1
    assert result.of().ablation["geometric_mean"].losses[0].low > 0


def test_near_duplicates_hide_each_other_unless_grouped(frame):
    apart = run_importance(frame_cohort(frame), replace(TEST_ONLY, group_above=1), ONE)
    assert {apart.names[group] for group in apart.significant()} == {"x1", "ward"}


def test_the_significant_variables_make_a_model(result):
    made = result.of().refit
    assert made.model.names == ["x0", "x1", "ward", "copy"]
    assert made.model.card.held_out.auc.low > 0.75
    assert abs(made.comparison.auc_gain.value) < 0.03


def test_the_test_inside_a_fold_never_sees_that_folds_outcomes(frame):
    cohort, rows = frame_cohort(frame), np.arange(0, 400, 4)
    flipped = cohort.outcome.copy()
    flipped[rows] ^= 1
    first, second = (
        refit.refit_fold(each, rows, replace(TEST_ONLY, folds=3), 0, lambda done: None)["kelm"]
        for each in (cohort, replace(cohort, outcome=flipped))
    )
    np.testing.assert_array_equal(first.risks, second.risks)


def test_a_panel_chosen_from_noise_is_not_flattered():
    cohorts = [frame_cohort(planted_frame(100, 80, seed=seed)) for seed in range(5)]
    settings = replace(TEST_ONLY, on_panel=True, search=QUICK_SEARCH)
    honest = np.concatenate([run_importance(c, settings, ONE).of().test.p for c in cohorts])
    flattered = np.concatenate([nulls(fixed_panel(c), "conditional")[0] for c in cohorts])
    assert np.mean(honest < 0.05) <= 0.05 < 0.15 < np.mean(flattered < 0.05)


def test_a_panel_is_the_selection_studys_own(demo_cohort, demo_result):
    found = run_importance(demo_cohort, replace(TEST_ONLY, on_panel=True), ONE)
    assert set(found.names) == set(demo_result.panel)
    assert found.frequency.tolist() == [demo_result.frequency[name] for name in found.names]
    assert found.group_names[found.significant()[0]].startswith("D-dimer")


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_every_classifier_is_tested_and_explained(frame, name):
    cohort = frame_cohort(frame.loc[:119, ["x0", "x2", "ward", "y"]])
    settings = ImportanceSettings(("conditional", "shap"), (name,), folds=2)
    found = run_importance(cohort, settings, ONE).of()
    assert found.test.importance[0] > found.test.importance[1]
    function = fit_panel(cohort, np.ones(3, bool), settings.fitting(name), 0).function
    np.testing.assert_allclose(found.shap.explanation.risks, function.risk(found.shap.values))


@pytest.mark.parametrize("columns", [["x0"], ["x0", "constant", "rare", "sparse"]])
def test_a_tiny_awkward_cohort_has_no_nan_in_any_chart(columns):
    frame = planted_frame(16, 1).assign(y=[1] * 5 + [0] * 11, rare=["a"] * 8 + ["b"] * 7 + ["c"])
    cohort = frame_cohort(frame.assign(constant=frame.x0**2, sparse=frame.x0**3)[[*columns, "y"]])
    cohort.values[:, 1:2], cohort.values[1:, 3:] = 7, np.nan
    found = run_importance(cohort, ImportanceSettings(search=QUICK_SEARCH, refit=True), ONE)
    assert verdict(found).headline.startswith("None of")
    assert found.of().refit.model is None
    shap = found.of().shap
    for chart in (
        *(chart for section in sections(found) for chart in section.figures.values()),
        *(importance.ablation_chart(found, measure) for measure in found.of().ablation),
        *(cohort_shap.dependence_chart(shap, found.variables, i) for i in range(len(columns))),
        cohort_shap.beeswarm_chart(shap, found.variables),
    ):
        for trace in chart.data:
            assert all(
                np.isfinite(trace[a]).all() for a in "xyz" if a in trace and trace[a] is not None
            )
        assert "null" not in chart.to_json()


def test_too_few_events_are_refused():
    cohort = frame_cohort(planted_frame(30, 2).assign(y=[1] * 3 + [0] * 27))
    with pytest.raises(InputError, match="Too few events"):
        run_importance(cohort)


def test_a_stored_result_gives_the_same_report(result):
    loaded = STUDY_FORMAT.unpack(STUDY_FORMAT.pack(result), ImportanceResult, "file")
    for before, after in zip(sections(result), sections(loaded), strict=True):
        assert before.paragraphs == after.paragraphs
        assert all(table.equals(after.tables[name]) for name, table in before.tables.items())
    assert "over 3 stratified folds" in sections(loaded)[0].paragraphs[0]


def test_flags_give_back_the_settings():
    search = SearchSettings("paper", "pso", "knn", locked=("-a",))
    settings = ImportanceSettings(
        ("shap", "plain"), ("dnn", "svm"), True, search, 3, 50, 0.1, 1, True, 7
    )
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    args = parser.parse_args(["file", "--outcome", "y", *command.flags(settings)])
    assert command.importance_settings(args) == settings


def test_the_command_keeps_its_keys_under_every_method(frame, tmp_path, capsys):
    frame.drop(columns="copy").to_csv(tmp_path / "c.csv", index=False)
    start = ("importance", tmp_path / "c.csv", "--outcome", "y", "--jobs", 1, "--folds", 3)
    for method in ("conditional", "plain", "shap", "forest", "ablation"):
        variables = command_json(capsys, *start, "--method", method)["variables"]
        assert len(variables) == 7
        assert {each["name"] for each in variables[:3]} >= {"x0", "x1"}
        assert variables[0]["importance"] > variables[-1]["importance"]
        assert (variables[0]["p"] is None) == (method in ("shap", "forest", "ablation"))
        assert (variables[0]["p_adjusted"] or 0) < 0.001
    command_json(capsys, *start, "--model", tmp_path / "m")
    assert load_model(tmp_path / "m").names == ["x0", "x1", "ward"]
    assert "not both" in command_error(capsys, *start, "--method=plain", "--method=conditional")
    assert "patients' rows" in command_error(capsys, *start, "--classifier=knn", "--model=m")


def test_the_number_of_workers_changes_nothing(frame):
    one, two = (
        run_importance(frame_cohort(frame), TEST_ONLY, each)
        for each in (Runner(1), two_processes())
    )
    np.testing.assert_array_equal(one.of().test.p, two.of().test.p)
