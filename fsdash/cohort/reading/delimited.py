"""Text files: their encoding, their separator and their rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, filterfalse, islice

import chardet
import pyarrow as pa
import pyarrow.compute as pc

from fsdash.cohort.reading import limits
from fsdash.cohort.reading.grid import Batch, Grid, NumberedRow, batched, gather, in_batches
from fsdash.cohort.reading.options import SEPARATORS, ReadOptions
from fsdash.cohort.table import Layout
from fsdash.errors import InputError
from fsdash.words import listing

# Left to choose among all encodings, chardet reads "µmol/L" as Chinese.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1254", "gb18030", "cp932", "cp949"),
)
SAMPLE_LINES, SAMPLE_CHARACTERS = 100, 500_000
EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
ONE_CELL = re.compile(r"[^,;|\t]*(, [^,;|\t]*)?|[<> +-]*[\d. ]+(,\d{3})*(,\d+|\.\d+)?%?")
LONE_NUMBER = re.compile(r"[<>+-]?[\d.]+,\d+%?\s*|[^,]*")


def text_grid(data: bytes, name: str, options: ReadOptions) -> tuple[Grid, Layout]:
    limits.ROWS.check(max(data.count(b"\n"), data.count(b"\r")) - 1, name)
    encoding = options.encoding or _detect_encoding(data, name)
    if options.separator not in (None, *SEPARATORS):
        raise InputError(f"The separator must be one of {listing(list(SEPARATORS))}.")
    try:
        separator = options.separator or _detect_separator(_lines(data, encoding, name))
        mark = SEPARATORS[separator]
        if separator != "space":
            limits.CELLS.check(data.count(mark.encode()), name)
        grid = gather(_batches(_lines(data, encoding, name), mark, name), name)
    except LookupError as error:
        raise InputError(f"There is no text encoding called '{encoding}'.") from error
    except UnicodeError as error:
        raise InputError(
            f"{name} is not valid {encoding} text. Choose its encoding, or save it as CSV UTF-8."
        ) from error
    return grid, Layout(encoding, separator)


def _detect_encoding(data: bytes, name: str) -> str:
    found = chardet.detect(_evidence(data), include_encodings=ENCODINGS, compat_names=False)
    if found["encoding"] is None:
        raise InputError(f"{name} is a binary file, not a table. Save it as CSV or xlsx.")
    return found["encoding"]


def _evidence(data: bytes) -> bytes:
    """The words that are not ASCII. Among a table's numbers, chardet loses sight of them."""
    if b"\0" in data[:SAMPLE_CHARACTERS]:
        return data  # UTF-16, or not text
    lines = islice(filterfalse(bytes.isascii, io.BytesIO(data)), 10_000)
    words = (
        word for line in lines for word in re.split(rb"[\0-/;]", line[: limits.LINE_LENGTH.most])
    )
    return b"".join(word + b" " for word in dict.fromkeys(filterfalse(bytes.isascii, words)))


def _lines(data: bytes, encoding: str, name: str) -> Iterator[str]:
    stream = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    most = limits.LINE_LENGTH.most
    line = stream.readline(most + 1).removeprefix("\ufeff")
    while line:
        if len(line) >= most:
            raise limits.LINE_LENGTH.refusal(name)
        yield line
        line = stream.readline(most)


def _detect_separator(lines: Iterator[str]) -> str:
    """The one that splits the most lines alike. A tie goes against the comma, as in 1,5;2,5."""
    sample, size = [], 0
    for line in islice(filter(str.strip, lines), SAMPLE_LINES):
        sample.append(line)
        size += len(line)
        if size > SAMPLE_CHARACTERS and len(sample) > 5:
            break
    hint = EXCEL_HINT.fullmatch(sample[0]) if sample else None
    for separator, mark in SEPARATORS.items():
        if hint and hint[1] == mark:
            return separator
    scores = {name: _agreement(sample, mark) for name, mark in SEPARATORS.items()}
    if sample and "," not in sample[0] and all(map(LONE_NUMBER.fullmatch, sample[1:])):
        scores["comma"] = -1  # one column, of decimal commas
    spaced = scores.pop("space") > len(sample) > 2 and re.search(r"\d\s+-?\d", sample[-1])
    best = max(scores, key=scores.__getitem__)
    if scores[best]:
        return best
    return "space" if spaced else "semicolon" if scores["comma"] < 0 else "comma"


def _agreement(sample: list[str], mark: str) -> float:
    """Counts the lines that it splits into the usual number of cells, and others at a half.

    Cells that still hold separators count against it.
    """
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(csv.reader(sample, delimiter=mark, skipinitialspace=True))
    # A tab that only pads a cell of a CSV has a separator or nothing beside it.
    split = [
        row
        for row in rows
        if sum(map(bool, row)) > 1 and not (mark == "\t" and all(map(_pads, row[:-1], row[1:])))
    ]
    usual = max(Counter(map(len, split)).values(), default=0)
    cells = [cell.strip() for row in split[-10:] for cell in row[:50]]
    whole = sum(bool(ONE_CELL.fullmatch(cell)) for cell in cells) / max(len(cells), 1)
    return (usual + len(split)) / 2 * (whole + 0.1)


def _pads(before: str, after: str) -> bool:
    return not before or not after or before[-1] in ",;|" or after[0] in ',;|"'


def _batches(lines: Iterator[str], mark: str, name: str) -> Iterator[Batch]:
    start = 1
    for batch in in_batches(lines, len, SAMPLE_CHARACTERS):
        if mark == " " or '"' in "".join(batch):
            # A quoted cell may run on past the batch's last line.
            rows, start = _parsed(chain(batch, lines), range(start, start + len(batch)), mark, name)
            yield from batched(rows)
        else:
            # Several times quicker than a CSV parser, and the same without quotation marks.
            cells = pc.split_pattern(pa.array(batch, pa.large_string()), mark)
            yield range(start, start + len(batch)), cells
            start += len(batch)


def _parsed(
    lines: Iterator[str], span: range, mark: str, name: str
) -> tuple[list[NumberedRow], int]:
    """The rows that start in a span of lines, and the number of the next line."""
    record: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            record.append(line)
            yield line

    reader = csv.reader(remembered(), delimiter=mark, skipinitialspace=True)
    rows, number = [], span.start
    try:
        while number < span.stop:
            rows.append((number, row := next(reader)))
            if len(record) > 1:
                _check_quotes(record, row, mark)
            number += len(record)
            record.clear()
    except csv.Error as error:
        place = f"Line {number:,} of {name}"
        if "field limit" in str(error):
            raise limits.CELL_LENGTH.refusal(place) from error
        raise InputError(f"{place} opens a quotation mark that is not closed.") from error
    return rows, number


def _check_quotes(record: list[str], row: list[str], mark: str) -> None:
    """A cell may span lines, but a stray quotation mark must not swallow the next patients."""
    next(csv.reader(record, delimiter=mark, skipinitialspace=True, strict=True))
    counts = {line.count(mark) for line in record}
    if len(row) > 2 and counts == {len(row) - 1}:
        raise csv.Error("each line is a whole row")
