import io
import json
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from fsdash import InputError, load_model, read_table, save_model, score_patient, score_table
from fsdash.risk.file import model_bytes, parse_model
from tests.support import DEMO_FILE

FIXTURES = Path(__file__).parent / "fixtures"
PATIENT = {
    "D-dimer (ng/mL)": 2000,
    "Heart rate (/min)": 110,
    "Oxygen saturation (%)": 91,
    "Previous PE": "yes",
    "Previous DVT": "no",
    "Long-term prednisone": "no",
}


def edited(data, change):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(out, "w") as target:
        content = json.loads(source.read("content.json"))
        change(content)
        for name in source.namelist():
            target.writestr(
                name, json.dumps(content) if name == "content.json" else source.read(name)
            )
    return out.getvalue()


def test_a_new_process_gives_the_same_risks(demo_result, demo_cohort, tmp_path):
    save_model(demo_result.model, tmp_path / "model")
    command = [sys.executable, "-m", "fsdash", "score", tmp_path / "model", DEMO_FILE, "--json"]
    printed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    fitted = demo_result.model.function.risk(demo_cohort.values[:, demo_result.final_search.panel])
    assert [patient["risk"] for patient in printed["patients"]] == fitted.tolist()


def test_the_form_and_the_file_agree(demo_result):
    table, model = read_table(DEMO_FILE), demo_result.model
    patient = {name: table.column(name).cells[3] for name in model.names}
    assert score_patient(model, patient).risks[0] == pytest.approx(
        score_table(model, table).risks[3]
    )


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: pickle.dumps({}), "pickle"),
        (lambda data: b"age,sex", "not an fsdash model"),
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: data[:200] + bytes(20) + data[220:], "damaged"),
        (lambda data: edited(data, lambda c: c.update(version=99)), "newer format"),
        (lambda data: edited(data, lambda c: c["body"].pop("function")), "inconsistent"),
        (lambda data: edited(data, lambda c: c["body"]["inputs"].pop()), "inconsistent"),
    ],
)
def test_a_bad_model_file_is_refused_by_cause(demo_result, damage, cause):
    with pytest.raises(InputError, match=cause):
        parse_model(damage(model_bytes(demo_result.model)), "upload")


@pytest.mark.parametrize(
    ("name", "value", "problem"),
    [
        ("D-dimer (ng/mL)", 2.0, "far outside"),
        ("D-dimer (ng/mL)", 2e6, "far outside"),
        ("Oxygen saturation (%)", 0, "far outside"),
        ("Heart rate (/min)", "fast", "not a number"),
        ("Previous PE", "maybe", "not one of"),
    ],
)
def test_an_untrustworthy_value_gives_no_risk(demo_result, name, value, problem):
    model = demo_result.model
    scored = score_patient(model, dict.fromkeys(model.names) | PATIENT | {name: value})
    assert np.isnan(scored.risks[0])
    assert problem in scored.problems[0][0]


def test_a_missing_value_is_named_and_flag_spellings_agree(demo_result):
    model = demo_result.model
    patient = dict.fromkeys(model.names) | PATIENT | {"Heart rate (/min)": None}
    scored = score_patient(model, patient)
    assert any("Heart rate (/min) is missing" in note for note in scored.notes[0])
    assert score_patient(model, patient | {"Previous PE": "1.0"}).risks[0] == scored.risks[0]


def test_format_version_1_opens_with_the_same_risk():
    expected = json.loads((FIXTURES / "model_v1.json").read_text())
    scored = score_patient(load_model(FIXTURES / "model_v1.fsmodel"), expected["patient"])
    assert scored.risks[0] == pytest.approx(expected["risk"], abs=1e-9)
