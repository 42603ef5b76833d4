import pytest

from benchmarks.cohorts import frame_cohort
from benchmarks.honesty import planted_frame
from fsdash import Runner
from fsdash.report.imbalance import sections
from fsdash.studies.imbalance.result import ImbalanceResult
from fsdash.studies.imbalance.run import run_imbalance
from fsdash.studies.imbalance.settings import ImbalanceSettings
from fsdash.studies.imbalance.wording import verdict
from fsdash.studies.study import STUDY_FORMAT


def compare(frame):
    return run_imbalance(frame_cohort(frame), ImbalanceSettings(folds=2), Runner(1))


def test_both_methods_find_a_rare_outcome_in_the_same_unbalanced_patients():
    frame = planted_frame(3000, 4, (1.2, 0.8), intercept=-3.8)
    result = STUDY_FORMAT.unpack(STUDY_FORMAT.pack(compare(frame)), ImbalanceResult, "The result")
    cases, prevalence = frame.y.sum(), frame.y.mean()
    plain, balanced = result.methods.values()
    assert plain.threshold == pytest.approx(cases / (3000 - cases), rel=1e-3)
    assert balanced.threshold == pytest.approx(prevalence, rel=1e-3)
    for method in (plain, balanced):
        counts = method.counts
        assert counts.true_positives + counts.false_negatives == cases
        assert counts.false_positives + counts.true_negatives == 3000 - cases
        assert counts.metrics["geometric_mean"].value > 0.65
        assert method.mean_risk == pytest.approx(prevalence, rel=0.25)
        flagged = counts.true_positives + counts.false_positives
        assert method.flagged_per_case.value == pytest.approx(flagged / counts.true_positives)
    ppv = [method.counts.metrics["ppv"].value for method in (plain, balanced)]
    assert result.gains["ppv"].value == pytest.approx(ppv[1] - ppv[0])
    assert f"{plain.threshold:.2%}" in sections(result)[0].paragraphs[0]


def test_noise_is_called_chance_and_a_common_outcome_is_cut_at_its_prevalence():
    frame = planted_frame(300, 4, intercept=0.5)
    result = compare(frame)
    assert "Neither method is clearly better than chance" in verdict(result).headline
    assert result.methods["forest"].threshold == pytest.approx(frame.y.mean(), rel=1e-2)
