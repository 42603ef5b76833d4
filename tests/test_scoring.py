import io
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, recall_score, roc_auc_score

from benchmarks.cohorts import public_cohort
from benchmarks.scoring import refused_shares
from fsdash import InputError, save_model, score_patient, score_table
from fsdash.cohort.cohort import CohortChoices, make_cohort
from fsdash.cohort.families import Family
from fsdash.cohort.outcome import Event
from fsdash.cohort.reading.files import parse_table, table_from_frame
from fsdash.cohort.reading.options import ReadOptions
from fsdash.importance.one_patient import explain, leeway
from fsdash.risk.card import cautions
from fsdash.risk.differences import DIFFERENCE, are_training_patients
from fsdash.risk.external import validate_model, validation_verdict
from fsdash.risk.inputs import ModelInput
from fsdash.risk.reliability import Reliability
from fsdash.risk.values import check_patient, check_table
from fsdash.validation.held_out import Estimate, HeldOut
from tests.support import DEMO_FILE, command_error, command_json

D_DIMER, PULSE, SATURATION = "D-dimer (ng/mL)", "Heart rate (/min)", "Oxygen saturation (%)"


@pytest.fixture
def model(demo_result):
    return demo_result.model


@pytest.fixture
def frame():
    return pd.read_csv(DEMO_FILE)


@pytest.fixture
def patient(model, frame):
    return frame[model.names].dropna().iloc[0].to_dict()


@pytest.mark.parametrize(
    ("name", "value", "problem"),
    [
        (D_DIMER, 2.0, "far outside"),
        (D_DIMER, 2e6, "far outside"),
        (D_DIMER, -500, "far outside"),
        (D_DIMER, "1,500", "not a number"),
        (SATURATION, 0, "far outside"),
        (SATURATION, 0.95, "far outside"),
        (PULSE, "fast", "not a number"),
        (PULSE, "inf", "not a number"),
        ("Previous PE", "maybe", "not one of"),
        ("Previous PE", "F", "not one of"),
    ],
)
def test_an_untrustworthy_value_gives_no_risk(model, patient, name, value, problem):
    scored = score_patient(model, patient | {name: value})
    assert np.isnan(scored.risks[0])
    assert problem in scored.problems[0][0]
    assert np.flatnonzero(scored.faults).tolist() == [model.names.index(name)]


def test_a_missing_value_is_named_and_flag_spellings_agree(model, patient):
    patient |= {PULSE: None, "Previous PE": "yes"}
    scored = score_patient(model, patient)
    assert scored.notes[0][0].startswith(f"{PULSE} is missing")
    assert score_patient(model, patient | {"Previous PE": "1.0"}).risks[0] == scored.risks[0]
    assert np.isnan(score_patient(model, dict.fromkeys(patient)).risks[0])


def test_a_cell_is_read_as_it_was_in_training():
    cells = ["<0,01", "0,5", "1,25", "2", "-99", "3,5", "0,75", "1,5"]
    data = "\n".join(["troponin;y", *(f"{c};{n % 2}" for n, c in enumerate(cells))]).encode()
    cohort = make_cohort(parse_table(data, "a", ReadOptions(missing=("-99",))), CohortChoices("y"))
    inputs = [ModelInput.of(cohort.variables[0], cohort.values[:, 0])]
    np.testing.assert_array_equal(check_table(inputs, parse_table(data, "b")).values, cohort.values)
    typed = [check_patient(inputs, {"troponin": cell}).values[0] for cell in cells]
    np.testing.assert_array_equal(typed, cohort.values)


def test_a_point_that_marked_thousands_in_training_misreads_no_number():
    table = parse_table(b"count;y\n1.250,5;0\n2.000;1\n1,234;0\n3,5;1\n800;0", "a")
    known = ModelInput.of(table.column("count").variable, table.column("count").values)
    given = ("1.234", 1.234, known.written(1.234))
    assert [check_patient([known], {"count": v}).values[0, 0] for v in given] == [
        1234,
        1.234,
        1.234,
    ]


def test_a_family_is_rebuilt_and_a_bad_member_costs_only_its_row(model, frame):
    frame = frame.head(3).assign(**{"Previous PE": ["yes", "no", "no"]})
    expected = score_table(model, table_from_frame(frame)).risks
    choices = replace(model.card.cohort.choices, families=(Family("Previous PE", ("a", "b")),))
    card = replace(model.card, cohort=replace(model.card.cohort, choices=choices))
    frame = frame.drop(columns="Previous PE").assign(a=["", "no", "no"], b=["Y", "N", "perhaps"])
    scored = score_table(replace(model, card=card), table_from_frame(frame))
    assert scored.risks[:2] == pytest.approx(expected[:2])
    assert "'perhaps'" in scored.problems[2][0]


def test_a_column_in_another_unit_gives_no_risk_even_where_a_value_looks_possible(model, frame):
    frame = frame.dropna(subset=D_DIMER).head(40)
    frame[D_DIMER] = np.r_[60, frame[D_DIMER][1:] / 1000]
    scored = score_table(model, table_from_frame(frame))
    assert np.isnan(scored.risks).all()
    assert "another unit" in scored.problems[0][0]
    assert f"unit of {D_DIMER}" in scored.warnings[0]


@pytest.mark.parametrize("name", ["sani", "cleveland", "wpbc", "ovarian"])
def test_unseen_patients_pass_and_wrong_units_do_not(real_cohorts, name):
    refused, slips = refused_shares(public_cohort(name))
    assert refused < 0.001
    assert min(slips[0], slips[-1]) > 0.9


def test_the_command_keeps_ids_and_order_whatever_the_columns(capsys, model, frame, tmp_path):
    expected = score_table(model, table_from_frame(frame)).risks[:4]
    new = frame.head(4).astype(object).assign(**{"Patient ID": ["007", "=1+1", "003", "001"]})
    new.loc[2, PULSE] = "pending"
    new.iloc[:, ::-1].rename(columns=str.upper).to_csv(tmp_path / "new.csv", index=False)
    save_model(model, tmp_path / "model")
    files = (tmp_path / "model", tmp_path / "new.csv")
    patients = command_json(capsys, "score", *files, "--out", tmp_path / "out")["patients"]
    assert [each["id"] for each in patients] == ["007", "=1+1", "003", "001"]
    assert [each["risk"] for each in patients] == pytest.approx([*expected[:2], None, expected[3]])
    assert (patients[2]["flagged"], "pending" in patients[2]["problem"]) == (None, True)
    written = pd.read_csv(io.BytesIO((tmp_path / "out").read_bytes()), dtype=str)
    assert written["id"].tolist() == ["007", "'=1+1", "003", "001"]

    new.drop(columns=D_DIMER).to_csv(tmp_path / "new.csv", index=False)
    assert D_DIMER in command_error(capsys, "score", *files)


def test_external_validation_agrees_with_scikit_learn(capsys, model, frame, tmp_path):
    frame = frame[frame[PULSE] > 85].astype({"PE": object}).reset_index(drop=True)
    frame["PE"] = (frame["PE"] == "yes").astype(int).astype(object)
    frame.loc[0, "PE"], frame.loc[1, D_DIMER] = None, 1
    frame.to_csv(tmp_path / "new.csv", index=False)
    save_model(model, tmp_path / "model")
    printed = command_json(
        capsys, "score", tmp_path / "model", tmp_path / "new.csv", "--outcome", "pe"
    )
    found, outcome = printed["validation"], frame["PE"][2:].astype(int)
    risks = np.array([each["risk"] for each in printed["patients"][2:]])
    slope = LogisticRegression(C=1e9, tol=1e-8).fit(logit(risks)[:, None], outcome).coef_[0, 0]
    assert (found["rows"], found["training_file"]) == (len(outcome), False)
    assert found["auc"] == pytest.approx(roc_auc_score(outcome, risks))
    assert found["brier"] == pytest.approx(brier_score_loss(outcome, risks))
    assert found["calibration_slope"] == pytest.approx(slope, abs=1e-3)
    assert found["sensitivity"] == pytest.approx(recall_score(outcome, risks >= model.threshold))
    assert max(found["differences"], key=lambda each: abs(each["standardised"]))["name"] == PULSE


def test_the_training_file_is_no_validation(model):
    found = validate_model(model, parse_table(DEMO_FILE.read_bytes(), "copy.csv"), "PE")
    assert "no validation" in validation_verdict(found).headline
    assert not found.differences[DIFFERENCE].any()


def test_the_training_file_is_recognised_when_sorted_and_saved_again(model, frame):
    copy = frame.sort_values(PULSE)[["PE", *model.names]].to_csv(index=False, sep=";", decimal=",")
    verdict = validation_verdict(validate_model(model, parse_table(copy.encode(), "x.csv"), "PE"))
    assert "no validation" in verdict.headline


def test_as_many_other_patients_are_not_taken_for_the_training_file(model, frame):
    others = frame.sample(frac=1, replace=True, random_state=0)
    assert not validate_model(model, table_from_frame(others), "PE").is_training_file


def test_one_equal_share_is_no_sign_of_the_training_file(model, frame):
    values = check_table(model.inputs, table_from_frame(frame)).values
    at = [model.names.index("Previous PE")]
    assert are_training_patients(model, values)
    assert not are_training_patients(replace(model, inputs=(model.inputs[at[0]],)), values[:, at])


def test_an_event_coded_0_in_training_is_never_flipped(model, frame):
    cohort = replace(model.card.cohort, event=Event("Healthy", ("0",)))
    model = replace(model, card=replace(model.card, cohort=cohort))
    table = table_from_frame(frame.assign(Healthy=(frame["PE"] == "no").astype(int)))
    assert validate_model(model, table, "Healthy").performance.auc.value > 0.7
    with pytest.raises(InputError, match="Choose the positive value"):
        validate_model(model, table, "PE")


def test_a_model_no_better_than_chance_says_so(model):
    held_out = replace(model.card.held_out, auc=Estimate(0.56, 0.49, 0.63))
    assert "chance" in cautions(replace(model, card=replace(model.card, held_out=held_out)))[0]
    assert "chance" not in " ".join(cautions(model))


def test_an_explanation_leads_from_the_prevalence_to_the_risk(model, patient):
    scored = score_patient(model, patient | {D_DIMER: 9000, PULSE: None})
    explanation = explain(model, scored.values[0])
    assert explanation.risks[0] == pytest.approx(scored.risks[0], abs=1e-9)
    assert explanation.base == pytest.approx(model.card.cohort.prevalence)
    assert model.names[explanation.values.argmax()] == D_DIMER


def test_the_range_for_missing_values_matches_trying_them_all(model, patient):
    unknown = [SATURATION, "Previous PE", "Previous DVT"]
    values = score_patient(model, patient | dict.fromkeys(unknown)).values[0]
    choices = [
        k.plausible if np.isnan(v) else [v] for k, v in zip(model.inputs, values, strict=True)
    ]
    risks = model.function.risk(np.array(list(product(*choices))))
    room = leeway(model, values)
    assert room.together == pytest.approx((risks.min(), risks.max()), abs=0.002)
    assert set(room.by_variable) == set(unknown)


def reliability(seed, rows=600, repeats=1):
    """Of risks that are twice as extreme as the truth."""
    rng = np.random.default_rng(seed)
    odds = rng.normal(-1, 1, rows)
    outcome = (rng.random(rows) < expit(odds)).astype(int)
    held_out = HeldOut(outcome, np.arange(rows), np.zeros((repeats, rows), int))
    return Reliability.of(held_out, np.tile(expit(2 * odds), (repeats, 1)))


def test_the_interval_centres_on_the_true_rate_of_a_miscalibrated_model():
    odds = np.array([-2.5, -1, 0.5])
    bands = np.array([reliability(seed).rates(expit(2 * odds)) for seed in range(100)])
    centre, low, _ = logit(bands).transpose(1, 0, 2)
    assert centre.mean(axis=0) == pytest.approx(odds, abs=0.06)
    # The model is fixed here, so the curve's scatter is one of the interval's two errors.
    assert (centre - low).mean(axis=0) == pytest.approx(1.96 * 2**0.5 * centre.std(axis=0), rel=0.2)


def test_more_patients_narrow_the_interval_and_repeats_do_not():
    once, repeated, large = (
        each.at(0.2) for each in (reliability(0), reliability(0, repeats=5), reliability(0, 9600))
    )
    assert (repeated.low, repeated.high) == pytest.approx((once.low, once.high), abs=0.002)
    assert large.high - large.low == pytest.approx((once.high - once.low) / 4, rel=0.2)
