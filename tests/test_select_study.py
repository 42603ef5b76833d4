from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from benchmarks.cohorts import frame_cohort, sample_cohort
from benchmarks.honesty import planted_frame
from fsdash import Runner, SearchSettings, SelectSettings, run_select
from fsdash.cohort.samples import SAMPLES
from fsdash.risk.card import cautions
from fsdash.risk.file import model_bytes, parse_model
from fsdash.risk.fitting import search_and_fit
from fsdash.selection.settings import PRESETS
from fsdash.studies.runner import Progress
from fsdash.studies.select.run import _fold_task
from fsdash.studies.select.verdict import verdict
from sample_data import generate
from tests.support import two_processes

QUICK = SelectSettings(SearchSettings(evaluations=120), folds=3)


def study(cohort, settings=QUICK, jobs=1):
    return run_select(cohort, settings, Runner(1) if jobs == 1 else two_processes())


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("suspected-pe", (758, 22, 145)),
        ("pe-severity", (142, 29, 69)),
        ("coronary", (443, 34, 219)),
        ("admissions", (46_639, 18, 1942)),
        ("wisconsin", (569, 30, 212)),
    ],
)
def test_samples_have_their_stated_shape(name, shape):
    cohort = sample_cohort(name)
    assert (*cohort.values.shape, cohort.card.events) == shape
    assert cohort.card.synthetic == (name != "wisconsin")
    if make := generate.COHORTS.get(SAMPLES[name].file):
        assert generate.as_csv(make()) == SAMPLES[name].data()


def test_demo_recovers_its_planted_truth(demo_result):
    planted = {"Previous PE", "Previous DVT", "D-dimer (ng/mL)", "Long-term prednisone"}
    planted |= {"Heart rate (/min)", "Oxygen saturation (%)"}
    frequency = demo_result.frequency
    assert set(sorted(frequency, key=frequency.get)[-6:]) == planted
    assert verdict(demo_result).useful
    slope = demo_result.performance.calibration_slope
    assert slope.low < 1 < slope.high


@pytest.mark.parametrize("preset", PRESETS)
def test_noise_scores_as_chance_although_the_search_is_pleased(preset):
    settings = replace(QUICK, search=SearchSettings(preset, evaluations=200))
    results = [study(frame_cohort(planted_frame(100, 60, seed=s)), settings) for s in range(4)]
    assert np.mean([each.performance.auc.value for each in results]) == pytest.approx(0.5, abs=0.07)
    assert np.mean([each.search_auc for each in results]) > 0.6
    assert np.mean([each.risks.std() for each in results]) < 0.15
    assert (
        "no better than chance"
        in verdict(min(results, key=lambda r: r.performance.auc.low)).headline
    )


def test_a_fold_learns_nothing_from_its_test_patients():
    cohort, test = frame_cohort(planted_frame(120, 6, (1, 1))), np.arange(30)
    outcome, values = cohort.outcome.copy(), cohort.values.copy()
    outcome[test] = 1 - outcome[test]
    values[1:30] = 1e6
    before, after = (
        _fold_task(each, test, QUICK.search, 0, lambda *_: None)
        for each in (cohort, replace(cohort, outcome=outcome, values=values))
    )
    assert before.risks[0] == after.risks[0]
    assert before.fold.threshold == after.fold.threshold
    for name, baseline in before.baselines.items():
        assert baseline.predictions[0] == after.baselines[name].predictions[0]


def test_repeated_patients_cannot_be_memorised():
    noise = planted_frame(80, 5).assign(patient_id=range(80))
    cohort = frame_cohort(pd.concat([noise] * 4))
    result = study(cohort, replace(QUICK, search=SearchSettings("paper", "cs", "knn", 10, 40)))
    assert result.performance.auc.value < 0.7
    assert result.baselines["forest"].comparison.auc.value < 0.7


def test_risks_are_close_to_the_planted_ones():
    frame = planted_frame(3000, 8, (1.2, -0.8), intercept=-2)
    _, fitted = search_and_fit(frame_cohort(frame), SearchSettings(evaluations=100), 0)
    new = planted_frame(2000, 8, seed=9).to_numpy()[:, :8]
    true = expit(-2 + 1.2 * new[:, 0] - 0.8 * new[:, 1])
    errors = fitted.function.risk(new[:, fitted.panel]) - true
    assert np.abs(errors).mean() < 0.02
    assert abs(errors[true > 0.6].mean()) < 0.08
    assert abs(errors[true < 0.03].mean()) < 0.01


def test_same_seed_same_answer_for_any_number_of_workers():
    cohort = sample_cohort("pe-severity")
    alone, spread = study(cohort), study(cohort, jobs=2)
    assert np.array_equal(alone.risks, spread.risks)
    assert (alone.performance, alone.panel) == (spread.performance, spread.panel)
    assert not np.array_equal(alone.risks, study(cohort, replace(QUICK, seed=1)).risks)


def test_refit_at_a_size_lands_on_the_size_curve():
    cohort = sample_cohort("pe-severity")
    refit = study(cohort, replace(QUICK, search=replace(QUICK.search, panel_size=2)))
    assert len(refit.panel) == 2
    assert refit.performance.auc.value == pytest.approx(
        study(cohort).auc_by_size[2].value, abs=0.01
    )


def test_a_better_existing_score_is_said_to_be_better_whichever_way_it_runs():
    frame = planted_frame(300, 4, (3, 1.2)).rename(columns={"x0": "rule"})
    result = study(frame_cohort(frame.assign(rule=-frame.rule), existing_score="rule"))
    assert "rule" not in result.variables
    assert "worse than the existing score (rule)" in str(verdict(result))


def test_repeats_predict_everyone_and_report_every_task():
    class Heard(Progress):
        def __init__(self):
            self.finished = []

        def report(self, task, done, detail=None):
            self.finished += [task] * (done == 1)

    heard, cohort = Heard(), frame_cohort(planted_frame(60, 1, (2,)))
    result = run_select(cohort, replace(QUICK, repeats=2), Runner(1, heard))
    assert result.risks.shape == (2, 60)
    assert len(heard.finished) == 7


@pytest.mark.parametrize(("leak", "noise"), [("days to discharge", 0.6), ("marker", 0.1)])
def test_a_panel_with_a_suspected_leak_says_so_wherever_its_model_goes(leak, noise):
    frame = planted_frame(300, 4)
    frame[leak] = frame.y + noise * frame.pop("x3")
    result = study(frame_cohort(frame))
    said = verdict(result)
    assert f"'{leak}' may give the outcome away" in said.headline and not said.useful
    assert leak in cautions(parse_model(model_bytes(result.model), "exported"))[0]


def test_an_honest_panel_has_no_suspects(demo_result):
    assert demo_result.model.suspects == () and verdict(demo_result).useful
