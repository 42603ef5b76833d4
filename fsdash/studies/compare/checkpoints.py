"""Keeps a grid's cells as their folds finish, so that a stopped grid shows them, and resumes."""

import hashlib
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import msgspec

from fsdash.archive import Format, write_atomically
from fsdash.cohort.cohort import Cohort
from fsdash.errors import InputError
from fsdash.studies.compare.result import Cell
from fsdash.studies.compare.settings import CompareSettings, Pair

CELL_FORMAT = Format("comparison cell", version=1)


class Checkpoints:
    """A cell's file is named by all that decides its scores, so no other run can take it up.

    Without a folder, nothing is kept.
    """

    def __init__(self, folder: Path | None, cohort: Cohort, settings: CompareSettings) -> None:
        self._files: dict[Pair, Path] = {}
        if folder is None:
            return
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        data = hashlib.sha256(msgspec.json.encode([version("fsdash"), cohort.variables]))
        for array in (cohort.values, cohort.outcome, cohort.patients):
            data.update(array.tobytes())
        for pair in settings.pairs:
            asked = msgspec.json.encode([pair, settings.select(pair)])
            self._files[pair] = folder / f"{hashlib.sha256(data.digest() + asked).hexdigest()}.cell"

    def load(self, pair: Pair) -> Cell | None:
        return _read(self._files[pair]) if self._files else None

    def save(self, cell: Cell) -> None:
        if self._files:
            write_atomically(self._files[cell.pair], CELL_FORMAT.pack(cell))

    def discard(self) -> None:
        for file in self._files.values():
            file.unlink(missing_ok=True)


def kept_cells(folder: Path) -> list[Cell]:
    """The cells in one study's own folder, finished or not."""
    oldest_first = sorted(folder.glob("*.cell"), key=lambda file: file.stat().st_mtime_ns)
    return list({cell.pair: cell for file in oldest_first if (cell := _read(file))}.values())


def _read(file: Path) -> Cell | None:
    """A damaged cell is worked out again."""
    with suppress(FileNotFoundError, InputError):
        return CELL_FORMAT.unpack(file.read_bytes(), Cell, file.name)
    return None
