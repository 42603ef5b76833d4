"""Finds the row of headings, and the rows around the patients that are not patients."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from fsdash.arrays import Indices, Mask
from fsdash.cohort.cells import MISSING, to_numbers, yes_or_no
from fsdash.cohort.dates import DATE
from fsdash.cohort.numbers import Numerals
from fsdash.cohort.reading.grid import Grid
from fsdash.cohort.texts import as_mask, as_texts, matches

SAMPLE_ROWS, SAMPLE_COLUMNS = 100, 200
UNIT = re.compile(
    r"[(\[].*[)\]]|\S*[/%°]\S*( ?m[2²])?|[kmµμnp]?(g|l|m|s|mol)|cm|fl|mm ?hg|kpa|bpm|i?u|lbs?"
    r"|y(ea)?rs?|months?|weeks?|days?|hours?|min(utes)?|units?|points?",
    re.IGNORECASE,
)
SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum(me)?|mean|average|median|sd|gesamt|合计|总计)\W*", re.IGNORECASE
)


@dataclass(frozen=True)
class Top:
    """The file's first rows, each cell judged by what its column holds further down.

    A cell `fits` if it is a number or date among those, or an answer that other rows give. It
    `stands_out` if it is a word above numbers, or a word of its own above repeated answers.
    """

    cells: np.ndarray
    filled: Mask
    numeric: Mask
    measured: Mask  # for each column: whether it holds numbers or dates
    fits: Mask
    stands_out: Mask

    @classmethod
    def of(cls, grid: Grid) -> "Top":
        rows = [grid.row(index, SAMPLE_COLUMNS) for index in range(min(len(grid), SAMPLE_ROWS))]
        width = max(map(len, rows))
        cells = np.array([row + [""] * (width - len(row)) for row in rows], object)
        texts = as_texts(cells.ravel())
        present = ~matches(texts, MISSING).reshape(cells.shape)
        numeric = (Numerals(texts).readable | matches(texts, DATE)).reshape(cells.shape)
        lower = slice(len(rows) // 2, None)
        answers = present[lower].sum(axis=0)
        measured = 2 * numeric[lower].sum(axis=0) >= np.maximum(answers, 1)
        repeated = np.column_stack([_repeated(column) for column in cells.T]) & present
        grouped = repeated[lower].sum(axis=0) > 0.8 * answers
        fits = np.where(measured, numeric, repeated)
        stands_out = present & ~numeric & ~fits & (measured | grouped)
        return cls(cells, cells != "", numeric, measured, fits, stands_out)

    def header(self) -> tuple[int | None, int]:
        """The index of the header row, if there is one, and of the row where the data starts."""
        filled, fitting, odd = (m.sum(axis=1) for m in (self.filled, self.fits, self.stands_out))
        usual = np.median(filled[len(filled) // 2 :])
        is_data = (fitting > odd) & ((filled > 0.75 * usual) | (odd == 0))
        # A line such as "Exported, 2024-01-05" can look like data, but headings then follow it.
        is_header = (fitting == 0) & (odd >= 2) & (filled >= usual)
        if is_header.any():
            above = slice(int(is_header.argmax()))
            is_data[above] &= filled[above] > max(2, usual / 2)
        start = int(is_data.argmax()) if is_data.any() else max(len(filled) - 1, 1)
        if start < len(filled) and self._numbered_headings(start):
            return start, start + 1
        wide = [row for row in range(start) if 2 * filled[row] >= usual or filled[row] > 2]
        if not wide:
            return None, start
        best = max(wide, key=self._naming)
        return best, best + 1

    def _naming(self, row: int) -> int:
        """Headings differ from each other, unlike units and the names of groups of columns."""
        return len(set(self.cells[row, self.filled[row] & ~self.fits[row]]))

    def _numbered_headings(self, row: int) -> bool:
        """Such as 0, 1, 2 or years: numbers that rise along this row, and along none below."""

        def rises(index: int) -> bool:
            steps = np.diff(to_numbers(self.cells[index, self.numeric[row]]))
            even = len(steps) >= 2 and self.stands_out[row].any() and (steps == 1).all()
            return bool(even or (len(steps) >= 5 and (steps > 0).all()))

        below = range(row + 1, min(row + 6, len(self.cells)))
        return bool(below) and rises(row) and not any(map(rises, below))

    def is_units(self, row: int) -> bool:
        """Whether a row holds units, or longer labels, for the headings above it."""
        if row + 1 >= len(self.cells) or self.numeric[row].any() or self.fits[row].any():
            return False
        # Dashes stand for "no unit" or underline the headings, unless patients have them too.
        dashes = [{text.strip("-") for text in each if text} for each in self.cells[row:]]
        if dashes[0] == {""} and len(dashes) > 5 and not any("" in each for each in dashes[1:]):
            return True
        words = self.cells[row, self.stands_out[row] & self.measured]
        units = sum(bool(UNIT.fullmatch(word)) for word in words)
        return len(set(words)) >= 3 or 0 < len(words) <= 2 * units


def _repeated(column: np.ndarray) -> Mask:
    counts = Counter(text.casefold() for text in column)
    flags = {key for key in counts if len(key) > 1 and yes_or_no(key) is not None}
    return np.array([counts[text.casefold()] > 1 or text.casefold() in flags for text in column])


def footer_rows(body: Grid) -> int:
    """How many of the last rows are totals or remarks, such as "Source: registry"."""
    leading = body.take(slice(min(len(body) // 2, SAMPLE_ROWS))).column(0).to_pylist()
    wordy = any(" " in text or SUMMARY.fullmatch(text) for text in leading)
    for count in range(min(len(body) - 1, 10)):
        row = body.row(len(body) - 1 - count)
        label = next(filter(None, row))
        alone = body.reaches[-1 - count] == 1 and body.widths[0] > 2
        remark = alone and (label == "```" or (" " in label and not wordy))
        if not remark and not (SUMMARY.fullmatch(label) and not _is_answer(body, row, label)):
            return count
    return 0


def _is_answer(body: Grid, row: list[str], label: str) -> bool:
    """ "Total" is also a kind of hip replacement, and "average" a build."""
    column = body.column(row.index(label))
    others = column.filter(~matches(column, MISSING))
    answers = others.unique()
    few = len(answers) <= 20 and Numerals(answers).readable.mean() < 0.5
    return (few and 2 * len(answers) <= len(others) + 2) or others.to_pylist().count(label) > 1


def repeats_of(header: list[str], body: Grid) -> Indices:
    """Rows that repeat the headings, as where two exports were joined."""
    rows = np.arange(len(body))
    for index, heading in enumerate(header):
        if heading and len(rows):
            rows = rows[as_mask(pc.equal(body.take(rows).column(index), heading))]
    return rows
