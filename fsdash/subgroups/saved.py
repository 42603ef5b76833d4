"""A scheme as a file, and the cluster of a new patient."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fsdash.archive import Format, write_atomically
from fsdash.cohort.cohort import CohortCard
from fsdash.cohort.reading.files import read_bytes
from fsdash.errors import InputError
from fsdash.risk.inputs import ModelInput
from fsdash.risk.values import Patient, check_patient
from fsdash.subgroups.confirmation import Group
from fsdash.subgroups.scheme import Scheme

SCHEME_FORMAT = Format("scheme", version=1, most_bytes=20_000_000)
SCHEME_SUFFIX = ".fsscheme"


@dataclass(frozen=True)
class Placement:
    """A patient with a problem has no cluster. A note is a caution."""

    cluster: int | None
    problems: list[str]
    notes: list[str]


@dataclass(frozen=True)
class SavedScheme:
    """`prevalence` is that of the held-out patients, from whom the clusters' rates come."""

    cohort: CohortCard
    scheme: Scheme
    inputs: tuple[ModelInput, ...]
    clusters: list[Group]
    descriptions: list[str]
    prevalence: float

    def place(self, patient: Patient) -> Placement:
        """`patient` maps each of the scheme's variables to a value, or to None for unknown."""
        checked = check_patient(self.inputs, patient)
        if checked.problems:
            return Placement(None, checked.problems[0], [])
        return Placement(int(self.scheme.assign(checked.values)[0]), [], checked.notes.get(0, []))


def save_scheme(saved: SavedScheme, path: str | Path) -> None:
    write_atomically(Path(path), SCHEME_FORMAT.pack(saved))


def load_scheme(path: str | Path) -> SavedScheme:
    return parse_scheme(read_bytes(path), Path(path).name)


def parse_scheme(data: bytes, name: str) -> SavedScheme:
    saved = SCHEME_FORMAT.unpack(data, SavedScheme, name)
    try:
        sound = _places_patients(saved)
    except (IndexError, TypeError, ValueError):
        sound = False
    if not sound:
        raise InputError(f"{name} is damaged: its parts are inconsistent, and place no patient.")
    return saved


def _places_patients(saved: SavedScheme) -> bool:
    scheme = saved.scheme
    scheme.assign(np.full((1, len(saved.inputs)), np.nan))
    codes = [
        (axis.size, len(known.variable.levels) or len(axis.edges) + 1)
        for axis, known in zip(scheme.axes, saved.inputs, strict=True)
    ]
    numbers = [scheme.centres, *(axis.points for axis in scheme.axes)]
    return (
        len(scheme.centres) == len(saved.clusters) == len(saved.descriptions)
        and all(size == known + 1 for size, known in codes)
        and all(np.isfinite(each).all() for each in numbers)
    )
