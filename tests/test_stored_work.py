"""What users stored opens whole in every later release. Never rebuild the fixture."""

import json
import zipfile
from pathlib import Path
from pkgutil import resolve_name

import msgspec
import pytest

from fsdash import make_cohort
from fsdash.studies import ANALYSES
from fsdash.studies.clusters.library import kept_schemes
from fsdash.studies.library import Library
from fsdash.studies.workspace import Workspace
from fsdash.subgroups.saved import load_scheme

FIXTURE = Path(__file__).parent / "fixtures" / "workspace_v1.zip"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    root = tmp_path_factory.mktemp("stored")
    zipfile.ZipFile(FIXTURE).extractall(root)
    return Workspace(root)


def holds(loaded, stored):
    """Whether all that was stored is there. A later release may add fields."""
    if isinstance(stored, dict):
        loaded = {str(key): value for key, value in loaded.items()}
        return all(key in loaded and holds(loaded[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(loaded) == len(stored) and all(map(holds, loaded, stored))
    return loaded == stored or stored != stored or str(stored).startswith("arrays/")


@pytest.mark.parametrize(
    "analysis", ["select", "importance", "clusters", "imbalance", "compare", "survival"]
)
def test_a_version_1_study_opens_whole(workspace, analysis):
    (study,) = workspace.studies(analysis)
    result, request = study.result(), study.request
    stored = json.loads(zipfile.ZipFile(study.folder / "result").read("content.json"))["body"]
    assert holds(msgspec.to_builtins(result, enc_hook=lambda array: None), stored)
    assert result.settings == study.settings
    assert (
        make_cohort(workspace.table(request.source), request.cohort.choices).card == request.cohort
    )
    assert resolve_name(ANALYSES[analysis].sections)(result)


def test_a_version_1_desk_library_and_scheme_open(workspace):
    assert workspace.desk.open_cohort.choices.outcome == "Died"
    library = Library(workspace)
    (saved,) = (listed for listed in library.models() if listed.origin == "saved")
    assert (saved.name, library.load(saved).card.cohort.rows) == ("Ward model", 150)
    assert [load_scheme(path).cohort.rows for path in kept_schemes(workspace)] == [150]
