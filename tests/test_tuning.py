"""Joint tuning, budgets, and each classifier's way from a search to a saved model."""

import argparse

import numpy as np
import pytest

from benchmarks.cohorts import frame_cohort
from benchmarks.honesty import planted_frame
from fsdash.archive import Format
from fsdash.commands import select
from fsdash.commands.search import search_settings
from fsdash.learners import CLASSIFIERS
from fsdash.risk.fitting import fit_panel, search_and_fit
from fsdash.risk.function import RiskFunction
from fsdash.selection.duration import expected_seconds, select_seconds
from fsdash.selection.settings import SearchSettings
from fsdash.studies.select.settings import SelectSettings
from fsdash.validation.ranking import auc
from tests.support import DEMO_FILE, command_error, command_json

BOTH = frame_cohort(planted_frame(2300, 6, (2.0, -1.5), intercept=-1))
TRAIN, TEST = BOTH.take(np.arange(300)), BOTH.take(np.arange(300, 2300))


@pytest.mark.parametrize("classifier", [name for name in CLASSIFIERS if name != "dnn"])
def test_each_classifier_gives_calibrated_risks_that_survive_saving(classifier):
    settings = SearchSettings("recommended", "stssa", classifier, population=4, evaluations=14)
    search, fitted = search_and_fit(TRAIN, settings, 0)
    assert search.panel[:2].all()
    stored = Format("test", 1)
    function = stored.unpack(stored.pack(fitted.function), RiskFunction, "test")
    risks = function.risk(TEST.values[:, search.panel])
    assert np.array_equal(risks, fitted.function.risk(TEST.values[:, search.panel]))
    assert auc(risks, TEST.outcome) > 0.8
    for half in (risks < 0.3, risks >= 0.3):
        assert risks[half].mean() == pytest.approx(TEST.outcome[half].mean(), abs=0.1)


@pytest.mark.parametrize("optimizer", ["stssa", "ga"])
def test_tuning_finds_the_narrow_kernel_that_stripes_need(optimizer):
    frame = planted_frame(160, 2)
    frame["x0"] = np.linspace(-1, 1, 160)
    stripes = frame_cohort(frame.assign(y=np.sin(14 * frame.x0) > 0))

    def run(tune):
        settings = SearchSettings("paper", optimizer, evaluations=200, tune=tune)
        return search_and_fit(stripes, settings, 0)

    (tuned, fitted), (plain, _) = run(True), run(False)
    assert tuned.own_accuracy > 0.9 > 0.75 > plain.own_accuracy
    assert not plain.tuned
    assert fitted.learner.get_params() == tuned.tuned
    assert fitted.function.weights["gamma"] == tuned.tuned["gamma"] > 4


def test_tuned_values_are_not_replaced_by_the_usual_grid():
    search, fitted = search_and_fit(TRAIN, SearchSettings(optimizer="stssa", evaluations=100), 0)
    assert {"C": fitted.learner.C, "gamma": fitted.learner.gamma} == search.tuned


def test_a_tree_that_branches_on_noise_still_gives_flat_risks():
    for seed in range(40):
        noise = frame_cohort(planted_frame(100, 3, seed=seed).assign(y=np.arange(100) % 4 == 0))
        fitted = fit_panel(noise, np.ones(3, bool), SearchSettings(classifier="reptree"), seed)
        assert np.abs(fitted.function.risk(noise.values) - 0.25).max() < 0.25


@pytest.mark.parametrize(
    "classifier", [name for name in CLASSIFIERS if "forest" not in name and name != "dnn"]
)
@pytest.mark.parametrize("preset", ["paper", "recommended"])
def test_one_flag_and_three_events_give_risks_near_the_prevalence(classifier, preset):
    rows = np.arange(300)
    frame = planted_frame(300, 1).assign(x0=rows % 3 == 0, y=np.isin(rows, range(6)))
    rare = frame_cohort(frame).take(rows[3:])
    settings = SearchSettings(preset, "ga", classifier, population=4, evaluations=8)
    risks = search_and_fit(rare, settings, 0)[1].function.risk(rare.values)
    assert 0.002 < risks.min() <= risks.max() < 0.04


def test_only_stssa_tunes_unless_asked():
    assert SearchSettings(optimizer="stssa").tunes == "C and gamma"
    assert SearchSettings(classifier="logistic", tune=True).tunes == "C"
    assert not SearchSettings().tunes
    assert not SearchSettings(optimizer="stssa", classifier="cart").tunes


def test_slow_classifiers_get_a_smaller_budget_and_a_longer_estimate():
    quick, slow = SearchSettings(), SearchSettings(classifier="forest")
    assert slow.budget < quick.budget == 600
    assert SearchSettings(classifier="forest", evaluations=999).budget == 999
    assert select_seconds(slow, TRAIN, 10) > 5 * select_seconds(quick, TRAIN, 10)
    assert expected_seconds(slow, BOTH, 1) > 2 * expected_seconds(slow, TRAIN, 1)


@pytest.mark.parametrize(
    "search",
    [SearchSettings(), SearchSettings("paper", "stssa", "svm", 8, 50, ("-a", "b c"), 5, 4, False)],
)
def test_flags_reproduce_the_settings(search):
    parser, settings = argparse.ArgumentParser(), SelectSettings(search, 4, 2, 7)
    select.add_arguments(parser)
    args = parser.parse_args(["file", "--outcome", "y", *select.flags(settings)])
    assert SelectSettings(search_settings(args), args.folds, args.repeats, args.seed) == settings


def test_the_command_tunes_and_writes_a_report(capsys, tmp_path):
    planted_frame(80, 3, (2.0,)).to_csv(tmp_path / "in.csv", index=False)
    options = ["--outcome=y", "--folds=2", "--evaluations=30", "--jobs=1", "--tune"]
    report = tmp_path / "out.html"
    data = command_json(capsys, "select", tmp_path / "in.csv", *options, "--report", report)
    assert set(data["tuned"]) == {"C", "gamma"}
    assert "--tune" in report.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--tune", "--classifier=cart"], "no C or gamma"),
        (["--subgroup=Sex"], "needs --report"),
        (["--report", DEMO_FILE], "overwrite an input"),
    ],
)
def test_the_command_refuses_before_the_run(capsys, options, cause):
    assert cause in command_error(capsys, "select", DEMO_FILE, "--outcome=PE", *options)
