"""Runs studies in worker processes, in turn, so that they outlive any page."""

import os
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from fsdash.errors import DISK_FULL, InputError, explain
from fsdash.hosting import Limits
from fsdash.studies.process import DISK_FULL_EXIT, WorkerProcess
from fsdash.studies.storage import megabytes_in
from fsdash.studies.study import Study
from fsdash.studies.workspace import Workspace

State = Literal["queued", "running", "finished", "stopped"]

POLL_SECONDS = 0.25
MOST_JOBS_A_VISITOR = 3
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
    stop_for: str | None = None
    over: threading.Event = field(default_factory=threading.Event)


class JobQueue:
    """With no `limits`, two studies run at once, and nothing else is capped."""

    def __init__(self, limits: Limits | None = None) -> None:
        self._limits = limits
        self._slots = limits.jobs if limits else 2
        self._cores = limits.cores if limits else os.cpu_count() or 1
        self._jobs: dict[Path, _Job] = {}  # in order of arrival; the first `slots` run
        self._unwritten_reasons: dict[Path, str] = {}
        self._changed = threading.Condition()
        self._standby: WorkerProcess | None = None

    def warm(self) -> None:
        """While idle, have a worker load its libraries, so that the next study starts at once."""
        with self._changed:
            if not self._jobs and (self._standby is None or self._standby.exit_code is not None):
                self._standby = WorkerProcess(self._cores)

    def start(self, workspace: Workspace, study: Study) -> None:
        """Also starts a stopped study again. A full queue stops the study, with that reason."""
        with self._changed:
            if study.folder in self._jobs:
                return
            self._unwritten_reasons.pop(study.folder, None)
            try:
                self._check_room(workspace)
                study.clear_stop()
                study.progress.reset()
            except (InputError, OSError) as error:
                self._note(study, explain(error))
                return
            job = self._jobs[study.folder] = _Job(workspace, study)
        threading.Thread(target=self._see_through, args=(job,), daemon=True).start()

    def cancel(self, study: Study) -> None:
        """Returns once the study's worker is gone."""
        self._stop([study.folder], CANCELLED)

    def close(self) -> None:
        self._stop(list(self._jobs), INTERRUPTED)
        if self._standby is not None:
            self._standby.end()
            self._standby = None

    def status(self, study: Study) -> Status:
        with self._changed:
            place = self._place(study) if study.folder in self._jobs else None
        if study.finished:
            return Status("finished")
        if place is None:
            reason = study.why_stopped or self._unwritten_reasons.get(study.folder, INTERRUPTED)
            return Status("stopped", reason=reason)
        return Status("queued", place) if place > 0 else Status("running")

    def busy_workspaces(self) -> set[Path]:
        with self._changed:
            return {job.workspace.root for job in self._jobs.values()}

    def _check_room(self, workspace: Workspace) -> None:
        if self._limits is None:
            return
        if len(self._jobs) >= self._slots + self._limits.queue:
            raise InputError("The server's queue is full. Try again in a few minutes.")
        if sum(job.workspace == workspace for job in self._jobs.values()) >= MOST_JOBS_A_VISITOR:
            raise InputError(f"You may have {MOST_JOBS_A_VISITOR} studies under way at once.")

    def _stop(self, folders: list[Path], reason: str) -> None:
        with self._changed:
            jobs = [self._jobs[folder] for folder in folders if folder in self._jobs]
            for job in jobs:
                job.stop_for = reason
            self._changed.notify_all()
        for job in jobs:
            job.over.wait()

    def _place(self, study: Study) -> int:
        return list(self._jobs).index(study.folder) + 1 - self._slots

    def _see_through(self, job: _Job) -> None:
        try:
            with self._changed:
                self._changed.wait_for(lambda: self._place(job.study) <= 0 or job.stop_for)
            if reason := job.stop_for or self._run(job):
                self._note(job.study, reason)
        except OSError as error:
            self._note(job.study, explain(error))
        finally:
            with self._changed:
                del self._jobs[job.study.folder]
                self._changed.notify_all()
            job.over.set()

    def _note(self, study: Study, reason: str) -> None:
        """On a full disk the reason is kept in memory."""
        self._unwritten_reasons[study.folder] = reason
        with suppress(OSError):
            study.mark_stopped(reason)
            del self._unwritten_reasons[study.folder]

    def _run(self, job: _Job) -> str | None:
        """Returns the reason, if the job had to be stopped."""
        with self._changed:
            worker, self._standby = self._standby, None
            cores = max(1, self._cores // min(len(self._jobs), self._slots))
        if worker is None or worker.exit_code is not None:
            worker = WorkerProcess(cores)
        started = time.monotonic()
        try:
            worker.give(job.workspace.root, job.study.folder)
            while worker.exit_code is None and not job.study.finished:
                minutes = (time.monotonic() - started) / 60
                if reason := job.stop_for or self._past_limit(job, minutes, worker.megabytes()):
                    return reason
                time.sleep(POLL_SECONDS)
            return DISK_FULL if worker.exit_code == DISK_FULL_EXIT else None
        finally:
            worker.end()

    def _past_limit(self, job: _Job, minutes: float, megabytes: float) -> str | None:
        if self._limits is None:
            return None
        for used, limit, unit in (
            (minutes, self._limits.job_minutes, "minutes"),
            (megabytes, self._limits.job_memory_mb, "MB of memory"),
            (megabytes_in(job.workspace.root), self._limits.workspace_mb, "MB of disk"),
        ):
            if used > limit:
                return f"It passed this server's limit of {limit:,g} {unit}."
        return None
