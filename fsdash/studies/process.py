"""The server's handle on one worker process and its children."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

import fsdash
from fsdash.studies.pool import ONE_THREAD

# A worker that has no room even for its note says why it stopped by this exit code.
DISK_FULL_EXIT = 3


class WorkerProcess:
    """Starts loading its libraries at once, and runs one study when given it."""

    def __init__(self, cores: int) -> None:
        # -P and this path make the worker run the server's own copy, from any working directory.
        paths = [str(Path(fsdash.__file__).parent.parent), os.environ.get("PYTHONPATH", "")]
        settings = {
            "PYTHONPATH": os.pathsep.join(filter(None, paths)),
            "PYTHONWARNINGS": "ignore:resource_tracker",
        }
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "fsdash.studies.worker", str(cores)],
            stdin=subprocess.PIPE,
            bufsize=0,
            env=os.environ | ONE_THREAD | settings,
            # Ctrl-C is for the server, which then ends its workers. A new session would do that
            # too, but Linux shares the cores equally between sessions, whatever their priority.
            process_group=0,
        )
        self._leader = psutil.Process(self._process.pid)
        self._family = {self._leader}
        # Low priority, so that pages keep answering while studies run.
        self._leader.nice(
            getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", max(10, self._leader.nice()))
        )

    @property
    def exit_code(self) -> int | None:
        return self._process.poll()

    def give(self, workspace: Path, study: Path) -> None:
        assert self._process.stdin is not None
        order = {"workspace": str(workspace), "study": str(study)}
        self._process.stdin.write(json.dumps(order).encode() + b"\n")

    def megabytes(self) -> float:
        total = 0
        for process in self._members():
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
        return total / 1e6

    def end(self) -> None:
        """joblib's resource trackers ignore this signal, clean up, and leave by themselves."""
        for process in self._members():
            with suppress(psutil.NoSuchProcess):
                process.terminate()
        self._process.communicate()
        if sys.platform != "win32":
            # Also reaches a child that was born too lately to have been seen.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGTERM)

    def _members(self) -> set[psutil.Process]:
        """Remembered as they appear: once the worker is killed, its children cannot be found."""
        with suppress(psutil.NoSuchProcess):
            self._family |= set(self._leader.children(recursive=True))
        return self._family
