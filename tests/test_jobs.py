import errno
import os
import stat
import time
from pathlib import Path

import psutil
import pytest

from benchmarks.cohorts import sample_cohort
from fsdash import InputError, SearchSettings, SelectSettings
from fsdash.cohort.samples import SAMPLES
from fsdash.hosting import Limits
from fsdash.studies.jobs import JobQueue
from fsdash.studies.storage import erase_idle
from fsdash.studies.workspace import Workspace
from tests.browser.driver import all_gone, wait_until

QUICK = SelectSettings(SearchSettings(evaluations=40), folds=2)
ENDLESS = SelectSettings(SearchSettings(evaluations=1_000_000))
SAMPLE = SAMPLES["pe-severity"]


@pytest.fixture
def workspace(tmp_path):
    opened = Workspace(tmp_path / "visitor")
    opened.add_cohort(SAMPLE.data(), SAMPLE.file, SAMPLE.choices)
    return opened


@pytest.fixture
def make_queue():
    made = []
    yield lambda **limits: made.append(JobQueue(Limits(**{"cores": 1} | limits))) or made[-1]
    for queue in made:
        queue.close()


def add(workspace, settings):
    source = workspace.desk.open_cohort.source
    return workspace.add_study("select", source, sample_cohort("pe-severity").card, settings)


def start(queue, workspace, settings):
    queue.start(workspace, study := add(workspace, settings))
    return study


def ending(queue, study):
    wait_until(lambda: not queue.status(study).active)
    return queue.status(study)


def test_studies_wait_their_turn_and_are_kept_privately(workspace, make_queue):
    queue = make_queue(jobs=1, queue=1)
    first, second, third = (start(queue, workspace, each) for each in (ENDLESS, QUICK, QUICK))
    assert (queue.status(first).state, queue.status(second).place) == ("running", 1)
    assert "queue is full" in queue.status(third).reason
    queue.cancel(first)
    assert "cancelled" in queue.status(first).reason
    assert ending(queue, second).state == "finished"
    assert Workspace(workspace.root).finished_study("select").result().settings == QUICK
    stored = [path for path in workspace.root.rglob("*") if "progress" not in path.parts]
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [workspace.root, *stored])


def test_a_killed_worker_leaves_a_clear_state_and_no_children(workspace, make_queue):
    queue, before = make_queue(cores=2), set(psutil.Process().children())
    study = start(queue, workspace, ENDLESS)
    wait_until(lambda: "Fold 1" in study.progress.snapshot().details)
    (worker,) = set(psutil.Process().children()) - before
    children = worker.children(recursive=True)
    assert children
    worker.kill()
    assert "interrupted" in ending(queue, study).reason
    wait_until(lambda: all_gone(children))


@pytest.mark.parametrize(
    ("limit", "unit"),
    [("job_minutes", "minutes"), ("job_memory_mb", "MB of memory"), ("workspace_mb", "MB of disk")],
)
def test_a_study_past_a_limit_is_stopped_and_told_why(workspace, make_queue, limit, unit):
    queue = make_queue(**{limit: 0.001})
    assert f"limit of 0.001 {unit}" in ending(queue, start(queue, workspace, ENDLESS)).reason


def test_a_full_disk_is_named_and_spoils_nothing(workspace, make_queue, monkeypatch):
    queue, study = make_queue(), add(workspace, QUICK)
    desk = workspace.desk

    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_room)
    with pytest.raises(OSError, match="No space"):
        workspace.add_cohort(b"a,b\n1,2\n", "another.csv")
    assert workspace.desk == desk
    assert not list(workspace.root.rglob(".writing-*"))
    queue.start(workspace, study)
    if not Path("/dev/full").exists():
        pytest.skip("no device that is always full")
    (study.folder / "progress" / "plan").symlink_to("/dev/full")
    assert "disk is full" in ending(queue, study).reason


def test_a_full_workspace_refuses_an_upload(workspace):
    capped = Workspace(workspace.root, Limits(workspace_mb=0.5))
    with pytest.raises(InputError, match=r"may hold 0\.5 MB"):
        capped.add_cohort(bytes(600_000), "large.csv")


def test_only_idle_workspaces_expire(tmp_path):
    for name, age in (("fresh", 10), ("idle", 1000), ("busy", 1000)):
        Workspace(tmp_path / name).folder("cohorts")
        os.utime(tmp_path / name, (time.time() - age,) * 2)
    erase_idle(tmp_path, 100, {tmp_path / "busy"})
    assert {path.name for path in tmp_path.iterdir()} == {"fresh", "busy"}


def test_a_bad_limit_is_named(monkeypatch):
    monkeypatch.setenv("FSDASH_JOBS", "many")
    with pytest.raises(InputError, match="FSDASH_JOBS"):
        Limits.from_environment()


def test_each_cohort_shows_and_starts_from_its_own_studies(workspace):
    first = add(workspace, QUICK)
    first.save_result("done")
    kept = workspace.desk.open_cohort
    workspace.add_cohort(b"a,b\n1,2\n", "another.csv")
    assert (workspace.finished_study("select"), workspace.last_study("select")) == (first, None)
    second = add(workspace, ENDLESS)
    second.save_result("done")
    assert workspace.finished_study("select") == workspace.last_study("select") == second
    workspace.open_cohort(kept)
    assert workspace.finished_study("select") == workspace.last_study("select") == first
    workspace.delete_study(first)
    assert (second.request.number, add(workspace, QUICK).request.number) == (2, 3)
