"""A file's rows as text, before anything is known of headings or kinds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fsdash.arrays import Indices
from fsdash.cohort.reading import limits
from fsdash.cohort.texts import Texts, as_texts, lengths, trimmed
from fsdash.errors import InputError

T = TypeVar("T")

CELLS_IN_A_BATCH = 20_000
NumberedRow = tuple[int, list[str]]
Batch = tuple[Sequence[int], pa.ListArray]  # some rows' lines, and their cells


@dataclass(frozen=True)
class Grid:
    """Rows of any length, laid end to end in `cells`, whose last entry is a spare blank.

    For each row: where it starts, its count of cells, that count up to the last filled cell, and
    its line in the file.
    """

    cells: Texts
    starts: Indices
    widths: Indices
    reaches: Indices
    lines: Indices

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: np.ndarray | slice) -> "Grid":
        kept = (each[rows] for each in (self.starts, self.widths, self.reaches, self.lines))
        return Grid(self.cells, *kept)

    def row(self, index: int, most: int = limits.COLUMNS.most) -> list[str]:
        return self.cells.slice(self.starts[index], min(self.widths[index], most)).to_pylist()

    def column(self, index: int) -> Texts:
        blank = len(self.cells) - 1
        return self.cells.take(np.where(index < self.widths, self.starts + index, blank))


def gather(batches: Iterable[Batch], name: str) -> Grid:
    parts, widths, reaches, lines = [], [], [], []
    total = 0
    for numbers, listed in batches:
        cells, edges = trimmed(listed.flatten()), listed.offsets.to_numpy()
        width, total = np.diff(edges), total + len(cells)
        limits.COLUMNS.check(width.max(), f"Line {numbers[width.argmax()]:,} of {name}")
        limits.CELLS.check(total, name)
        if len(cells) and lengths(cells).max() > limits.CELL_LENGTH.most:
            sizes = pc.utf8_length(cells).to_numpy()
            line = numbers[edges.searchsorted(sizes.argmax(), "right") - 1]
            limits.CELL_LENGTH.check(sizes.max(), f"Line {line:,} of {name}")
        filled = np.concatenate([[0], np.flatnonzero(lengths(cells)) + 1])
        last_filled = filled[filled.searchsorted(edges[1:], "right") - 1]
        parts.append(cells)
        widths.append(width)
        reaches.append(np.maximum(last_filled - edges[:-1], 0))
        lines.append(np.array(numbers))
    if not any(reach.any() for reach in reaches):
        raise InputError(f"{name} is empty.")
    width = np.concatenate(widths).astype(int)
    cells = pa.concat_arrays([*parts, as_texts([""])])
    return Grid(cells, width.cumsum() - width, width, *map(np.concatenate, (reaches, lines)))


def batched(rows: Iterable[NumberedRow]) -> Iterator[Batch]:
    """Few Python strings are alive at once, so memory stays near the file's own size."""
    for batch in in_batches(rows, lambda row: len(row[1]) + 1, CELLS_IN_A_BATCH):
        numbers, cells = zip(*batch, strict=True)
        yield numbers, pa.array(cells, pa.list_(pa.large_string()))


def in_batches(items: Iterable[T], size: Callable[[T], int], most: int) -> Iterator[list[T]]:
    batch, held = [], 0
    for item in items:
        batch.append(item)
        held += size(item)
        if held >= most:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch
