"""How much the workspaces hold, and when a visitor's is erased."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path


def megabytes_in(folder: Path) -> float:
    total = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):
            total += path.stat().st_size
    return total / 1e6


def erase_idle(visitors: Path, idle_seconds: float, busy: set[Path]) -> None:
    """A workspace's own modification time is its last use. A running study counts as use."""
    for workspace in visitors.glob("*"):
        if workspace in busy:
            os.utime(workspace)
        elif time.time() - workspace.stat().st_mtime > idle_seconds:
            shutil.rmtree(workspace, ignore_errors=True)
