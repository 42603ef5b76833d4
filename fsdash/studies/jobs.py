"""Runs studies in worker processes, in turn, so that they outlive any page."""

import contextlib
import json
import os
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import psutil

import fsdash
from fsdash.studies.study import Study
from fsdash.studies.workspace import Workspace

State = Literal["queued", "running", "finished", "stopped"]

POLL_SECONDS = 0.2
CANCELLED = "It was cancelled."
INTERRUPTED = "It was interrupted: its worker, or the server, was stopped."


@dataclass(frozen=True)
class Status:
    state: State
    place: int = 0  # in the queue, from 1
    reason: str = ""  # why it stopped

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")


@dataclass
class _Job:
    workspace: Workspace
    study: Study
    cancelled: threading.Event = field(default_factory=threading.Event)
    over: threading.Event = field(default_factory=threading.Event)


class JobQueue:
    """Runs `slots` studies at once, each on `cores` processes (-1: all)."""

    def __init__(self, slots: int = 2, cores: int = -1) -> None:
        self._slots, self._cores = slots, cores
        self._jobs: dict[Path, _Job] = {}  # in order of arrival; the first `slots` run
        self._changed = threading.Condition()
        self._standby: subprocess.Popen[bytes] | None = None

    def warm(self) -> None:
        """Have a worker load its libraries now, so that the next study starts at once."""
        with self._changed:
            if self._standby is None or self._standby.poll() is not None:
                self._standby = _spawn_worker(self._cores)

    def start(self, workspace: Workspace, study: Study) -> None:
        """Also starts a stopped study again."""
        with self._changed:
            if study.folder in self._jobs:
                return
            study.clear_stop()
            study.progress.reset()
            job = self._jobs[study.folder] = _Job(workspace, study)
        threading.Thread(target=self._see_through, args=(job,), daemon=True).start()

    def cancel(self, study: Study) -> None:
        """Returns once the study's processes are gone."""
        with self._changed:
            job = self._jobs.get(study.folder)
            if job is None:
                return
            job.cancelled.set()
            self._changed.notify_all()
        job.over.wait()

    def status(self, study: Study) -> Status:
        with self._changed:
            place = self._place(study) if study.folder in self._jobs else None
        if study.finished:
            return Status("finished")
        if place is None:
            return Status("stopped", reason=study.why_stopped or INTERRUPTED)
        return Status("queued", place) if place > 0 else Status("running")

    def _place(self, study: Study) -> int:
        return list(self._jobs).index(study.folder) + 1 - self._slots

    def _see_through(self, job: _Job) -> None:
        try:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._place(job.study) <= 0 or job.cancelled.is_set()
                )
            reason = CANCELLED if job.cancelled.is_set() else self._run(job)
            if reason:
                job.study.mark_stopped(reason)
        finally:
            with self._changed:
                del self._jobs[job.study.folder]
                self._changed.notify_all()
            job.over.set()

    def _run(self, job: _Job) -> str | None:
        """Returns the reason, if the job had to be stopped."""
        with self._changed:
            self.warm()
            worker, self._standby = self._standby, None
        assert worker is not None and worker.stdin is not None
        order = {"workspace": str(job.workspace.root), "study": str(job.study.folder)}
        leader = psutil.Process(worker.pid)
        # Remembered as they appear: once the worker is killed, its children cannot be found.
        family = {leader}
        with worker:
            try:
                worker.stdin.write(json.dumps(order).encode() + b"\n")
                while worker.poll() is None and not job.study.finished:
                    if job.cancelled.wait(POLL_SECONDS):
                        return CANCELLED
                    family |= _children(leader)
            finally:
                _end(family | _children(leader))
        return None


def _spawn_worker(cores: int) -> "subprocess.Popen[bytes]":
    # -P and this path make the worker run the server's own copy, from any working directory.
    paths = [str(Path(fsdash.__file__).parent.parent), os.environ.get("PYTHONPATH", "")]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "fsdash.studies.worker", str(cores)],
        stdin=subprocess.PIPE,
        bufsize=0,
        env=os.environ
        | {
            "PYTHONPATH": os.pathsep.join(filter(None, paths)),
            "PYTHONWARNINGS": "ignore:resource_tracker",
        },
    )


def _children(process: psutil.Process) -> set[psutil.Process]:
    try:
        return set(process.children(recursive=True))
    except psutil.NoSuchProcess:
        return set()


def _end(processes: set[psutil.Process]) -> None:
    """joblib's resource trackers ignore this signal, clean up, and then leave by themselves."""
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.terminate()
