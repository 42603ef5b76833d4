from dataclasses import replace

import numpy as np
import pytest

from benchmarks.cohorts import frame_cohort, sample_cohort
from benchmarks.survival import lung_cancer_patients, planted_survival
from fsdash import InputError, Runner, SearchSettings
from fsdash.cohort.samples import LUNG_TIME, SAMPLES
from fsdash.commands.survival import flags
from fsdash.report.survival import sections
from fsdash.studies.study import STUDY_FORMAT
from fsdash.studies.survival.groups import GRID, risk_groups
from fsdash.studies.survival.result import SurvivalResult
from fsdash.studies.survival.run import run_survival
from fsdash.studies.survival.scores import measure_scores
from fsdash.studies.survival.settings import SurvivalSettings, suggested_horizon, unit_in
from fsdash.studies.survival.verdict import verdict
from fsdash.validation.censoring import Fates
from fsdash.validation.held_out import HeldOut
from sample_data import generate
from tests.support import command_error, command_json

QUICK = SurvivalSettings(1, SearchSettings(evaluations=40), folds=3)


def study(frame, settings=QUICK):
    return run_survival(frame_cohort(frame, follow_up="time"), settings, Runner(1))


def fates_of(frame, horizon=1):
    return Fates.of(frame_cohort(frame, follow_up="time"), frame.time.to_numpy(), horizon)


@pytest.fixture(scope="module")
def lung():
    settings = SurvivalSettings(60, SearchSettings(evaluations=100), folds=4, unit="months")
    return run_survival(sample_cohort("lung-survival"), settings, Runner(1))


def test_fates_at_and_around_the_horizon():
    frame = planted_survival(6, "none")[0].assign(time=[2, 2, 5, 5, 9, 9], y=[1, 0, 1, 0, 1, 0])
    fates = fates_of(frame, 5)
    assert fates.died.tolist() == [True, False, True, False, False, False]
    assert fates.survived.tolist() == [False, False, False, True, True, True]
    assert fates.weights == pytest.approx([1, 0, 1.25, 1.25, 1.25, 1.25])
    assert fates.risk == pytest.approx(1 - 5 / 6 * 3 / 4)


def test_weights_auc_and_curves_agree_with_scikit_survival():
    sksurv = pytest.importorskip("sksurv.metrics")
    from sksurv.nonparametric import kaplan_meier_estimator
    from sksurv.util import Surv

    frame, risks = planted_survival(600, "heavy, at random")
    fates, times, events = fates_of(frame), frame.time.to_numpy(), frame.y.to_numpy() == 1
    held_out = HeldOut(fates.died.astype(int), np.arange(600), np.zeros((1, 600), int))
    scores = measure_scores(held_out, fates, times, risks[None], [times[None]] * 4, 0)
    outcome = Surv.from_arrays(events, times)
    assert not fates.linked
    assert scores.auc.value == pytest.approx(
        sksurv.cumulative_dynamic_auc(outcome, outcome, risks, 1)[1]
    )
    assert scores.brier.value == pytest.approx(
        sksurv.brier_score(outcome, outcome, 1 - risks, 1)[1][0]
    )

    group, rows = risk_groups(risks, times, events, 1)[1], np.argsort(risks)[200:400]
    at, survival, band = kaplan_meier_estimator(events[rows], times[rows], conf_type="log-log")
    step = np.searchsorted(at, GRID[30], "right") - 1
    own = (group.survival[30], group.low[30], group.high[30])
    assert own == pytest.approx((survival[step], *band[:, step]))


@pytest.mark.parametrize(
    "censoring", ["heavy, at random", "tied to a predictor", "tied to year of entry"]
)
def test_risks_match_the_truth_where_leaving_out_the_censored_would_not(censoring):
    frame, truth = planted_survival(3000, censoring)
    result = study(frame)
    errors, fates, half = result.risks[0] - truth, fates_of(frame), frame.x0 > 0
    known = fates.died | fates.survived
    assert fates.died[half & known].mean() > truth[half].mean() + 0.08
    for half in (frame.x0 > 0, frame.x0 <= 0, frame.year > 2010):
        assert abs(errors[half].mean()) < 0.035
    assert result.beats_chance and result.beats_median
    assert 0.75 < result.scores.coverage.value < 0.85


def test_a_variable_that_only_predicts_censoring_predicts_nothing():
    result = study(planted_survival(1500, "tied to year of entry", effects=())[0])
    assert result.flow.linked == ["year"] and result.flow.unfollowed
    assert abs(result.scores.auc.value - 0.5) < 0.06 and not verdict(result).useful
    assert result.risks.max() < 0.6
    assert "no better than always predicting the median" in str(verdict(result))
    low, high = (
        {name: value for name in result.model.names if name != "year"} for value in (-1, 1)
    )
    times = [result.prognosis(each | {"year": 2005}).time for each in (low, high)]
    # The median of an exponential time with rate 0.5, given that it is under 1.
    assert times[0] == times[1] == pytest.approx(-2 * np.log((1 + np.exp(-0.5)) / 2), abs=0.06)


def test_stage_two_finds_a_variable_that_tells_only_of_the_timing():
    frame = planted_survival(600, "none")[0]
    early = frame.time <= 1
    frame.loc[early, "time"] = 1 / (1 + np.exp(-frame.x5[early]))
    result = study(frame, replace(QUICK, search=SearchSettings(evaluations=40, max_variables=4)))
    assert "x5" in result.model.names and len(result.model.names) <= 4
    assert result.scores.mae.value < 0.2 * result.scores.baseline_mae.value


def test_lung_sample_recovers_its_planted_truth(lung):
    assert generate.as_csv(generate.lung_survival()) == SAMPLES["lung-survival"].data()
    assert (len(lung.frequency), lung.cohort.events) == (
        20,
        643,
    ) and LUNG_TIME not in lung.frequency
    assert {"Stage", "EGFR mutation", "LDH (U/L)"} <= set(lung.panel)
    observed = [group.observed_risk.value for group in lung.groups]
    assert observed == pytest.approx([group.mean_risk for group in lung.groups], abs=0.06)
    unknown = dict.fromkeys(lung.model.names)
    early, late = (lung.prognosis(unknown | {"Stage": stage}) for stage in ("I", "IV"))
    assert early.risk < late.risk and 0 < late.earliest < late.time < early.time < early.latest < 60
    assert any("LDH" in note for note in early.notes)
    with pytest.raises(InputError, match="'V' is not one of"):
        lung.prognosis(unknown | {"Stage": "V"})


def test_result_is_stored_and_reported(lung):
    loaded = STUDY_FORMAT.unpack(STUDY_FORMAT.pack(lung), SurvivalResult, "result")
    patient = dict.fromkeys(lung.model.names) | {"Stage": "II"}
    assert loaded.prognosis(patient) == lung.prognosis(patient)
    assert "Died = yes within 60 months" in sections(loaded)[0].paragraphs[0]


def test_command_and_its_refusals(capsys, tmp_path):
    frame = planted_survival(200, "none")[0]
    frame.loc[:4, "time"] = np.nan
    frame.assign(back=frame.x0 + frame.x1, weeks=(52 * frame.time).round()).to_csv(
        file := tmp_path / "cohort.csv", index=False
    )
    asked = ("survival", file, "--outcome", "y", "--jobs", 1, "--time")
    data = command_json(capsys, *asked, "time", *flags(QUICK))
    died = frame.time[(frame.y == 1) & (frame.time <= 1)]
    assert data["at_horizon"]["without_time"] == 5 and data["at_horizon"]["died"] == len(died)
    assert data["baseline_mae"] == pytest.approx((died - died.median()).abs().mean(), rel=0.06)
    assert data["at_horizon"]["copies_of_time"] == ["weeks"] and 0.7 < data["auc"] < 0.95
    for time, horizon, cause in (
        ("time", 60, "Choose an earlier horizon"),
        ("time", 0.0001, "Choose a later horizon"),
        ("time", 0, "above 0"),
        ("time", "nan", "above 0"),
        ("back", 1, "negative"),
        ("y", 1, "not a follow-up time"),
    ):
        assert cause in command_error(capsys, *asked, time, "--horizon", horizon)


def test_unit_and_horizon_are_suggested():
    assert [unit_in(name) for name in (LUNG_TIME, "os_days", "d.time", "Monday")] == [
        "months",
        "days",
        "",
        "",
    ]
    assert suggested_horizon(np.arange(100.0), "months") == 60
    assert suggested_horizon(np.arange(30.0), "months") == 24
    assert suggested_horizon(np.arange(1, 248.0), "") == 120


def test_lung_cancer_patients_of_support(real_cohorts):
    result = run_survival(lung_cancer_patients(), replace(QUICK, horizon=365), Runner(1))
    assert (result.flow.died, result.flow.survived, result.flow.censored) == (716, 187, 5)
    assert 0.68 < result.scores.auc.value < 0.82 and result.beats_median
