"""One study's folder: what was asked, how far it has come, and its result."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import msgspec

from fsdash.archive import Format, write_atomically
from fsdash.cohort.cohort import CohortCard
from fsdash.cohort.reading.options import ReadOptions
from fsdash.studies import ANALYSES
from fsdash.studies.progress import ProgressFolder

STUDY_FORMAT = Format("study", version=1)


@dataclass(frozen=True)
class Source:
    """An uploaded file, named by the digest of its bytes, and how to read it."""

    digest: str
    name: str
    options: ReadOptions


@dataclass(frozen=True)
class Request:
    analysis: str
    source: Source
    cohort: CohortCard
    settings: dict[str, Any]
    created: float
    number: int = 0  # what the Workspace page calls it


@dataclass(frozen=True)
class Study:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @cached_property
    def request(self) -> Request:
        return self._load("request", Request)

    @property
    def settings(self) -> Any:
        settings_type = resolve_name(ANALYSES[self.request.analysis].settings)
        return msgspec.convert(self.request.settings, settings_type)

    @property
    def progress(self) -> ProgressFolder:
        return ProgressFolder(self.folder / "progress")

    @property
    def parts(self) -> Path:
        return self.folder / "parts"

    @property
    def finished(self) -> bool:
        return (self.folder / "result").exists()

    @property
    def why_stopped(self) -> str | None:
        note = self.folder / "stopped"
        return note.read_text(encoding="utf-8") if note.exists() else None

    def result(self) -> Any:
        return self._load("result", resolve_name(ANALYSES[self.request.analysis].result))

    def save_request(self, request: Request) -> None:
        write_atomically(self.folder / "request", STUDY_FORMAT.pack(request))

    def save_result(self, result: object) -> None:
        write_atomically(self.folder / "result", STUDY_FORMAT.pack(result))

    def mark_stopped(self, reason: str) -> None:
        write_atomically(self.folder / "stopped", reason.encode())

    def clear_stop(self) -> None:
        (self.folder / "stopped").unlink(missing_ok=True)

    def _load(self, part: str, into: type[Any]) -> Any:
        return STUDY_FORMAT.unpack((self.folder / part).read_bytes(), into, f"The study's {part}")
