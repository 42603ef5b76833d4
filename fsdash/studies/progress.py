"""Progress as files, written by a job's processes and read by any page."""

import json
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from fsdash.studies.runner import Progress

SECONDS_BETWEEN_REPORTS = 0.25
# A task's log starts afresh past this size; only its last line matters.
LOG_BYTES = 1_000_000


@dataclass(frozen=True)
class Snapshot:
    """`details` holds each task's latest report, by task name."""

    done: float
    seconds_left: float | None
    details: dict[str, Any]


class ProgressFolder(Progress):
    """One log for each task, so that no two processes write to one file."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._last_report: dict[str, float] = {}

    def reset(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(mode=0o700)

    def plan(self, tasks: int) -> None:
        self._append("plan", {"tasks": tasks, "started": time.time()})

    def report(self, task: str, done: float, detail: object = None) -> None:
        now = time.monotonic()
        if done < 1 and now - self._last_report.get(task, -1e9) < SECONDS_BETWEEN_REPORTS:
            return
        if detail is not None:
            self._last_report[task] = now
        self._append(f"{quote(task, safe='')}.task", {"task": task, "done": done, "detail": detail})

    def snapshot(self) -> Snapshot:
        plan = _last_record(self._folder / "plan")
        if plan is None:
            return Snapshot(0, None, {})
        records = [record for log in self._folder.glob("*.task") if (record := _last_record(log))]
        done = min(1.0, sum(record["done"] for record in records) / plan["tasks"])
        elapsed = time.time() - plan["started"]
        return Snapshot(
            done,
            elapsed * (1 - done) / done if done > 0.01 and elapsed > 1 else None,
            {record["task"]: record["detail"] for record in records if record["detail"]},
        )

    def _append(self, name: str, record: dict[str, object]) -> None:
        log = self._folder / name
        full = log.exists() and log.stat().st_size > LOG_BYTES
        with log.open("wb" if full else "ab") as file:
            file.write(msgspec.json.encode(record) + b"\n")


def _last_record(log: Path) -> dict[str, Any] | None:
    """A line that is still being written has no newline yet, and is passed over."""
    lines = log.read_bytes().rsplit(b"\n", 2)[:-1] if log.exists() else []
    return json.loads(lines[-1]) if lines else None
