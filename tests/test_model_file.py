import io
import json
import pickle
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial import KDTree

from benchmarks.cohorts import frame_cohort
from benchmarks.honesty import planted_frame
from fsdash import InputError, load_model, read_table, save_model, score_patient, score_table
from fsdash.cohort.reading.files import parse_table
from fsdash.cohort.reading.options import ReadOptions
from fsdash.cohort.samples import SAMPLES
from fsdash.learners import CLASSIFIERS
from fsdash.risk.file import MODEL_FORMAT, model_bytes, parse_model
from fsdash.risk.fitting import fit_panel
from fsdash.risk.model import RiskModel
from fsdash.selection.settings import SearchSettings
from fsdash.studies.demos import DEMOS, demo_file
from fsdash.studies.library import Library
from fsdash.studies.study import Source
from fsdash.studies.workspace import Workspace
from tests.support import DEMO_FILE

FIXTURES = Path(__file__).parent / "fixtures"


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


def set_to(path, value):
    def change(content):
        *parents, last = (int(key) if key.isdigit() else key for key in path.split("/"))
        reduce(getitem, parents, content["body"])[last] = value

    return change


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
        (lambda data: edited(data, set_to("function/classifier", "oracle")), "Update fsdash"),
        (lambda data: edited(data, set_to("function/weights", {})), "its weights"),
        (lambda data: edited(data, set_to("card/cohort/rows", 0)), "its card"),
        (lambda data: edited(data, set_to("threshold", 2)), "its card"),
        (lambda data: edited(data, set_to("inputs/0/variable/levels", ["a"])), "its variables"),
        (lambda data: edited(data, set_to("reliability/error", "arrays/0.npy")), "its summaries"),
    ],
)
def test_a_bad_model_file_is_refused_by_cause(demo_result, damage, cause):
    with pytest.raises(InputError, match=cause):
        parse_model(damage(model_bytes(demo_result.model)), "upload")


def test_an_oversized_file_is_refused_unread(demo_result):
    with pytest.raises(InputError, match="too large"):
        replace(MODEL_FORMAT, most_bytes=5000).unpack(
            model_bytes(demo_result.model), RiskModel, "m"
        )


def test_a_pickled_array_inside_the_file_is_refused(demo_result):
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}], object))
    data = io.BytesIO(edited(model_bytes(demo_result.model), set_to("correlation", "other.npy")))
    with zipfile.ZipFile(data, "a") as archive:
        archive.writestr("other.npy", pickled.getvalue())
    with pytest.raises(InputError, match="pickle"):
        parse_model(data.getvalue(), "upload")


def holds_a_row(data, *tables):
    """Whether any array in the file has some patient's values side by side."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        arrays = [np.load(archive.open(n)) for n in archive.namelist() if n.endswith(".npy")]
        text = re.findall(rb"-?\d+\.\d+", archive.read("content.json"))
    runs = [array.ravel(order) for array in arrays for order in "CF"]
    numbers = np.concatenate([*runs, np.array(text, float)])
    windows = KDTree(sliding_window_view(np.nan_to_num(numbers, posinf=0), tables[0].shape[1]))
    return any(windows.query(rows)[0].min() < 1e-5 for rows in tables)


@pytest.mark.parametrize(
    ("classifier", "preset"), [*((name, "recommended") for name in CLASSIFIERS), ("kelm", "paper")]
)
def test_every_classifier_round_trips_and_exports_no_patient(demo_result, classifier, preset):
    cohort = frame_cohort(planted_frame(60, 3))
    search = SearchSettings(preset, classifier=classifier)
    fitted = fit_panel(cohort, np.ones(3, bool), search, seed=0)
    card = replace(demo_result.model.card, search=search)
    model = RiskModel.of(cohort, fitted.function, card, demo_result.held_out, demo_result.risks)
    data = model_bytes(model, with_patient_data=True)
    risks = parse_model(data, "upload").function.risk(cohort.values)
    assert risks.tolist() == fitted.function.risk(cohort.values).tolist()

    has_rows = holds_a_row(data, cohort.values, fitted.design.matrix)
    assert has_rows == model.function.keeps_patient_rows
    if has_rows:
        with pytest.raises(InputError, match="patients' rows"):
            model_bytes(model)
    else:
        assert model_bytes(model) == data


@pytest.mark.parametrize("sample", DEMOS)
def test_a_demo_model_is_marked_and_scores_its_sample(sample):
    model = load_model(demo_file(sample))
    table = parse_table(SAMPLES[sample].data(), SAMPLES[sample].file)
    assert model.demonstration and model.beats_chance and model.reliability
    assert score_table(model, table).risks.mean() == pytest.approx(model.threshold, abs=0.03)


def test_the_library_lists_names_and_deletes(demo_result, tmp_path):
    workspace = Workspace(tmp_path)
    library = Library(workspace)
    source = Source("digest", "file.csv", ReadOptions())
    studies = [
        workspace.add_study("select", source, demo_result.cohort, demo_result.settings)
        for _ in range(3)
    ]
    for study in studies[:2]:
        study.save_result(demo_result)
    second, first, *demos = library.models()
    assert [first.id, second.id] == [study.id for study in studies[:2]]
    assert first.name != second.name
    assert [demo.name for demo in demos] == list(DEMOS.values())

    library.rename(first, "  Ward 4 ")
    workspace.delete_study(studies[0])
    library.delete(second)
    added = library.add(demo_result.model, "Ward 4")
    assert [each.name for each in library.models()[:-3]] == ["Ward 4 (2)", "Ward 4"]
    library.delete(added)
    assert library.load(library.models()[0]).names == demo_result.model.names
    assert len(list(workspace.folder("models").glob("*.fsmodel"))) == 1
    with pytest.raises(InputError, match="name"):
        library.rename(first, " ")


def test_format_version_1_opens_with_the_same_risk():
    expected = json.loads((FIXTURES / "model_v1.json").read_text())
    scored = score_patient(load_model(FIXTURES / "model_v1.fsmodel"), expected["patient"])
    assert scored.risks[0] == pytest.approx(expected["risk"], abs=1e-9)
