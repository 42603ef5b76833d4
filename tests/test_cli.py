import pandas as pd
import pytest

from benchmarks.honesty import planted_frame
from fsdash.spreadsheet import csv_bytes
from tests.support import DEMO_FILE, command_error, command_json

QUICK = ("--folds", 3, "--evaluations", 60, "--jobs", 1)


def test_select_and_score_follow_the_contract(capsys, tmp_path):
    model, out = tmp_path / "m.fsmodel", tmp_path / "risks.csv"
    options = ("--outcome", "pe", "--exclude", "Previous PE", "--model", model, *QUICK)
    study = command_json(capsys, "select", DEMO_FILE, *options)
    assert "D-dimer (ng/mL)" in study["panel"]
    assert len(study["frequency"]) == 21
    held_out = study["held_out"]
    assert 0.5 < held_out["auc_low"] < held_out["auc"] < held_out["auc_high"] < 1
    assert 0.5 < held_out["accuracy"] < 1
    assert 0 < study["subsets_scored"] <= 4 * 61
    assert study["search_seconds"] > 0

    patients = pd.read_csv(DEMO_FILE, dtype=str).head(3)
    patients.loc[1, "D-dimer (ng/mL)"] = "pending"
    patients.iloc[:, ::-1].rename(columns=str.upper).to_csv(tmp_path / "new.csv", index=False)
    scored = command_json(capsys, "score", model, tmp_path / "new.csv", "--out", out)
    assert [patient["risk"] is None for patient in scored["patients"]] == [False, True, False]
    assert pd.read_csv(out).risk[0] == pytest.approx(scored["patients"][0]["risk"])


def table(frame):
    return frame.to_csv(index=False).encode()


GOOD = planted_frame(60, 3)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (b"", (), "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, (), "binary"),
        (table(GOOD.drop(columns="y")), (), "no column 'y'"),
        (table(GOOD.assign(y=1)), (), "only one value"),
        (table(GOOD.assign(y=["A", "B"] * 30)), (), "Choose the positive value"),
        (table(GOOD), ("--positive", "7"), "No patient has '7'"),
        (table(GOOD.assign(y=[1] * 6 + [0] * 54)), (), "Too few events for 10 folds"),
        (table(GOOD.assign(x0=1, x1=2, x2=3)), (), "No usable variable"),
        (table(GOOD), ("--folds", 1), "'folds' must be"),
        (table(GOOD), ("--classifier", "knn", "--model", "m"), "--with-patient-data"),
        (table(GOOD), ("--model", "cohort.csv"), "overwrite an input"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause(capsys, tmp_path, monkeypatch, data, options, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cohort.csv").write_bytes(data)
    assert cause in command_error(capsys, "select", "cohort.csv", "--outcome", "y", *options)


def test_text_stays_text_in_a_spreadsheet():
    frame = pd.DataFrame({"=name": ["=1+1", "@x", "-2", "safe"], "value": [-1.5, 2, 3, 4]})
    lines = csv_bytes(frame).decode("utf-8-sig").split()
    assert lines == ["'=name,value", "'=1+1,-1.5", "'@x,2.0", "-2,3.0", "safe,4.0"]
