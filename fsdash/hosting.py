"""How this server is run: for one person, or for visitors under limits."""

import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import platformdirs

from fsdash.errors import InputError


@dataclass(frozen=True)
class Limits:
    """For a hosted server. Each is set by FSDASH_ and its name in capitals."""

    jobs: int = 2
    cores: int = os.cpu_count() or 1
    queue: int = 50
    job_minutes: float = 60
    job_memory_mb: float = 4000
    workspace_mb: float = 1000
    disk_mb: float = 20_000
    idle_minutes: float = 120

    @classmethod
    def from_environment(cls) -> "Limits":
        given: dict[str, Any] = {}
        for field in fields(cls):
            name = f"FSDASH_{field.name.upper()}"
            if name not in os.environ:
                continue
            try:
                given[field.name] = (int if field.type is int else float)(os.environ[name])
            except ValueError:
                given[field.name] = 0
            if not given[field.name] > 0:
                raise InputError(f"{name} must be a number above 0, not '{os.environ[name]}'.")
        return cls(**given)


@dataclass
class Server:
    """Only the `fsdash` launcher sets `token`, and only in its own process.

    No setting can, so no other way of starting the app ever serves the personal workspace.
    """

    token: str | None = None

    @property
    def personal(self) -> bool:
        return self.token is not None


SERVER = Server()


def demo_only() -> bool:
    return os.environ.get("FSDASH_DEMO", "").casefold() not in ("", "0", "false", "no")


def personal_folder() -> Path:
    return _home(platformdirs.user_data_path("fsdash", appauthor=False)) / "workspace"


def visitors_folder() -> Path:
    return _home(platformdirs.user_cache_path("fsdash", appauthor=False)) / "visitors"


def _home(default: Path) -> Path:
    return Path(os.environ.get("FSDASH_HOME") or default).resolve()
