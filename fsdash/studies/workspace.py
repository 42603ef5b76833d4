"""One user's cohorts, studies and models on disk."""

import hashlib
import os
import secrets
import shutil
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from fsdash.archive import Format, write_atomically
from fsdash.cohort.cohort import CohortCard, CohortChoices
from fsdash.cohort.reading.files import parse_table
from fsdash.cohort.reading.options import ReadOptions
from fsdash.cohort.table import Table
from fsdash.errors import InputError
from fsdash.hosting import Limits
from fsdash.studies.storage import megabytes_in
from fsdash.studies.study import Request, Source, Study

DESK_FORMAT = Format("workspace", version=1)
# Two tabs of one user may change the desk at once.
_DESK_LOCK = threading.Lock()


@dataclass(frozen=True)
class KeptCohort:
    source: Source
    choices: CohortChoices | None = None


@dataclass(frozen=True)
class Desk:
    """What is kept and what is open. `cohorts` is by digest; `open_studies` is by analysis."""

    cohorts: dict[str, KeptCohort] = field(default_factory=dict)
    open_digest: str | None = None
    open_studies: dict[str, str] = field(default_factory=dict)

    @property
    def open_cohort(self) -> KeptCohort | None:
        return self.cohorts.get(self.open_digest or "")


@dataclass(frozen=True)
class Workspace:
    """`limits` caps a visitor's workspace, and its parent folder of all visitors."""

    root: Path
    limits: Limits | None = None

    def folder(self, name: str) -> Path:
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.root / name).mkdir(mode=0o700, exist_ok=True)
        return self.root / name

    def check_room(self, more_bytes: int = 0) -> None:
        if self.limits is None:
            return
        if megabytes_in(self.root) + more_bytes / 1e6 > self.limits.workspace_mb:
            raise InputError(
                f"Your workspace may hold {self.limits.workspace_mb:,g} MB on this server. "
                "Delete a cohort or study on the Workspace page."
            )
        if megabytes_in(self.root.parent) + more_bytes / 1e6 > self.limits.disk_mb:
            raise InputError("This server's storage is full. Try again later.")

    def mark_used(self) -> None:
        with suppress(FileNotFoundError):
            os.utime(self.root)

    @property
    def desk(self) -> Desk:
        file = self.root / "desk"
        return DESK_FORMAT.unpack(file.read_bytes(), Desk, "The desk") if file.exists() else Desk()

    def add_cohort(self, data: bytes, name: str, choices: CohortChoices | None = None) -> None:
        """Keeps the file and opens it. A file seen before keeps the choices made for it."""
        self.check_room(len(data))
        digest = hashlib.sha256(data).hexdigest()
        write_atomically(self.folder("cohorts") / digest, data)
        kept = self.desk.cohorts.get(digest, KeptCohort(Source(digest, name, ReadOptions())))
        self.open_cohort(KeptCohort(replace(kept.source, name=name), kept.choices or choices))

    def open_cohort(self, kept: KeptCohort) -> None:
        """Also records changes to its reading options and choices."""
        digest = kept.source.digest
        with _DESK_LOCK:
            self._change_desk(cohorts=self.desk.cohorts | {digest: kept}, open_digest=digest)

    def delete_cohort(self, digest: str) -> None:
        with _DESK_LOCK:
            # The file goes first, which makes room to write the desk on a full disk.
            (self.root / "cohorts" / digest).unlink(missing_ok=True)
            self._change_desk(
                cohorts={d: kept for d, kept in self.desk.cohorts.items() if d != digest}
            )

    def cohort_bytes(self, source: Source) -> bytes:
        return (self.root / "cohorts" / source.digest).read_bytes()

    def table(self, source: Source) -> Table:
        return parse_table(self.cohort_bytes(source), source.name, source.options)

    def add_study(self, analysis: str, source: Source, cohort: CohortCard, settings: Any) -> Study:
        """Records the request and opens the study. It does not start it."""
        self.check_room()
        number = 1 + max((each.request.number for each in self.studies()), default=0)
        study = Study(self.folder("studies") / secrets.token_hex(8))
        study.folder.mkdir(mode=0o700)
        study.save_request(
            Request(analysis, source, cohort, msgspec.to_builtins(settings), time.time(), number)
        )
        self.open_study(study)
        return study

    def open_study(self, study: Study) -> None:
        with _DESK_LOCK:
            opened = self.desk.open_studies | {study.request.analysis: study.id}
            self._change_desk(open_studies=opened)

    def studies(self, analysis: str | None = None) -> list[Study]:
        """Newest first."""
        found = (Study(request.parent) for request in self.root.glob("studies/*/request"))
        chosen = (study for study in found if analysis in (None, study.request.analysis))
        return sorted(chosen, key=lambda study: study.request.created, reverse=True)

    def current_study(self, analysis: str) -> Study | None:
        """The study last started or reopened, in whatever state."""
        study = Study(self.root / "studies" / self.desk.open_studies.get(analysis, "none"))
        return study if study.folder.exists() else None

    def finished_study(self, analysis: str) -> Study | None:
        """The one to show: the open cohort's own if it has one, else another's."""
        finished = [study for study in self._latest_first(analysis) if study.finished]
        return self._own(finished) or next(iter(finished), None)

    def last_study(self, analysis: str) -> Study | None:
        """The open cohort's, in whatever state. A form starts from its settings."""
        return self._own(self._latest_first(analysis))

    def _latest_first(self, analysis: str) -> list[Study]:
        current = self.current_study(analysis)
        return sorted(self.studies(analysis), key=lambda study: study != current)

    def _own(self, studies: list[Study]) -> Study | None:
        digest = self.desk.open_digest
        return next((study for study in studies if study.request.source.digest == digest), None)

    def delete_study(self, study: Study) -> None:
        shutil.rmtree(study.folder)

    def erase(self) -> None:
        shutil.rmtree(self.folder(""))

    def _change_desk(self, **changes: Any) -> None:
        write_atomically(self.folder("") / "desk", DESK_FORMAT.pack(replace(self.desk, **changes)))
