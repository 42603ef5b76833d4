"""A workspace's models: those saved or imported, those of its studies, and the demonstrations."""

import secrets
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import chain, count
from pathlib import Path
from typing import Literal

from fsdash.archive import Format, write_atomically
from fsdash.errors import InputError
from fsdash.risk.file import MODEL_FORMAT, MODEL_SUFFIX
from fsdash.risk.model import RiskModel
from fsdash.studies.demos import DEMOS, demo_file
from fsdash.studies.study import Study
from fsdash.studies.workspace import Workspace

SHELF_FORMAT = Format("model list", version=1)
LONGEST_NAME = 120


@dataclass(frozen=True)
class Listed:
    """A model in the library. One `id` always means the same risks."""

    id: str
    name: str
    origin: Literal["saved", "study", "demo"]
    created: float = 0.0


@dataclass(frozen=True)
class Shelf:
    """`dropped` holds the studies whose models were deleted from the library."""

    saved: dict[str, Listed] = field(default_factory=dict)
    dropped: tuple[str, ...] = ()


@dataclass(frozen=True)
class Library:
    workspace: Workspace

    def models(self) -> list[Listed]:
        """The user's own, newest first, and then the demonstrations. No two share a name."""
        shelf = self._shelf
        studies = [
            Listed(study.id, _study_name(study), "study", study.request.created)
            for study in self.workspace.studies("select")
            if study.finished and study.id not in (*shelf.saved, *shelf.dropped)
        ]
        own = sorted([*shelf.saved.values(), *studies], key=lambda each: each.created)
        demos = [Listed(sample, name, "demo") for sample, name in reversed(DEMOS.items())]
        return _named_apart(demos + own)[::-1]

    def load(self, listed: Listed) -> RiskModel:
        if listed.origin == "study":
            model = Study(self.workspace.folder("studies") / listed.id).result().model
        else:
            file = demo_file(listed.id) if listed.origin == "demo" else self._file(listed)
            model = MODEL_FORMAT.unpack(file.read_bytes(), RiskModel, listed.name)
        return replace(model, name=listed.name)

    def add(self, model: RiskModel, name: str) -> Listed:
        listed = Listed(secrets.token_hex(8), _tidy(name), "saved", datetime.now().timestamp())
        return self._keep(listed, model)

    def rename(self, listed: Listed, name: str) -> Listed:
        """A study's model becomes a saved one, which outlives the study."""
        return self._keep(replace(listed, name=_tidy(name), origin="saved"), self.load(listed))

    def delete(self, listed: Listed) -> None:
        """A study keeps its results."""
        shelf = self._shelf
        kept = {key: each for key, each in shelf.saved.items() if key != listed.id}
        self._write(Shelf(kept, (*shelf.dropped, listed.id)))
        self._file(listed).unlink(missing_ok=True)

    def _keep(self, listed: Listed, model: RiskModel) -> Listed:
        data = MODEL_FORMAT.pack(model)
        self.workspace.check_room(len(data))
        write_atomically(self._file(listed), data)
        shelf = self._shelf
        self._write(replace(shelf, saved=shelf.saved | {listed.id: listed}))
        return listed

    def _file(self, listed: Listed) -> Path:
        return self.workspace.folder("models") / f"{listed.id}{MODEL_SUFFIX}"

    @property
    def _shelf(self) -> Shelf:
        file = self.workspace.root / "models" / "list"
        if not file.exists():
            return Shelf()
        return SHELF_FORMAT.unpack(file.read_bytes(), Shelf, "The list of models")

    def _write(self, shelf: Shelf) -> None:
        write_atomically(self.workspace.folder("models") / "list", SHELF_FORMAT.pack(shelf))


def _named_apart(models: list[Listed]) -> list[Listed]:
    named: dict[str, Listed] = {}
    for each in models:
        names = chain([each.name], (f"{each.name} ({number})" for number in count(2)))
        name = next(name for name in names if name not in named)
        named[name] = replace(each, name=name)
    return list(named.values())


def _study_name(study: Study) -> str:
    cohort, made = study.request.cohort, datetime.fromtimestamp(study.request.created)
    return f"{cohort.event}, from {cohort.name} ({made:%d %b %H:%M}, {study.settings.search})"


def _tidy(name: str) -> str:
    if not name.strip():
        raise InputError("Give the model a name.")
    return " ".join(name.split())[:LONGEST_NAME]
