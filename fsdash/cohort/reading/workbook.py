"""Excel workbooks: their size, their sheets and their rows."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from fsdash.cohort.reading import limits
from fsdash.cohort.reading.grid import Grid, NumberedRow, batched, gather
from fsdash.cohort.table import Layout, find_name
from fsdash.errors import InputError
from fsdash.words import listing

XLSX_MARK, XLS_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
BLOCK_BYTES = 4_000_000
# Cells that are only formatted close themselves, and take no room.
FILLED_CELL = re.compile(rb"""\br=["']([A-Z]+)(\d+)["'][^>/]*>""")
SHARED_TEXT = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
# A cover sheet or a list of codes is passed over for a sheet this many times its size.
MUCH_LARGER = 5


def is_workbook(data: bytes) -> bool:
    return data.startswith((XLSX_MARK, XLS_MARK))


def sheet_names(data: bytes, name: str) -> list[str]:
    with _opened(data, name) as book:
        return book.sheet_names


def sheet_grid(data: bytes, name: str, wanted: str | None) -> tuple[Grid, Layout]:
    with _opened(data, name) as book:
        title = _main_sheet(book) if wanted is None else find_name(wanted, book.sheet_names)
        if title is None:
            raise InputError(
                f"There is no sheet '{wanted}' in {name}. "
                f"Its sheets are: {listing(book.sheet_names)}."
            )
        rows = _rows(_sheet(book, title))
        grid = gather(batched(rows), f"The sheet '{title}' of {name}")
    return grid, Layout(sheet=title)


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[CalamineWorkbook]:
    try:
        if data.startswith(XLSX_MARK):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                _check_size(archive, name)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            yield book
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"{name} is damaged, cut short or protected by a password. Save a new copy of it."
        ) from error


def _check_size(archive: zipfile.ZipFile, name: str) -> None:
    """Calamine sets aside every cell of a sheet's rectangle, and copies shared text into each."""
    members = archive.infolist()
    unpacked = sum(member.file_size for member in members)
    limits.UNPACKED_MEGABYTES.check(unpacked / 1e6, name)
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError(f"{name} is not an xlsx workbook. Save the table as xlsx or CSV.")
    shared = b"".join(archive.read(m) for m in members if "sharedstrings" in m.filename.lower())
    ends = np.fromiter((match.end() for match in re.finditer(rb"</(\w+:)?si>", shared)), int)
    text_sizes = np.append(np.diff(ends, prepend=0), 0)
    for member in members:
        if not re.search(r"sheets/[^/]*\.xml$", member.filename, re.IGNORECASE):
            continue
        height = width = 0
        for block in _blocks(archive.open(member)):
            if places := FILLED_CELL.findall(block):
                letters, numbers = zip(*places, strict=True)
                width = max(width, *map(_column_number, set(letters)))
                height = max(height, *(int(number[:12]) for number in set(numbers)))
            limits.CELLS.check(height * width, name)
            used = np.array(SHARED_TEXT.findall(block), "S9").astype(int)
            unpacked += text_sizes[np.minimum(used, len(ends))].sum()
            limits.UNPACKED_MEGABYTES.check(unpacked / 1e6, name)


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    """They overlap, so that no tag is lost between two."""
    tail = b""
    while block := file.read(BLOCK_BYTES):
        yield tail + block
        tail = block[-200:]


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[:7][::-1]))


def _sheet(book: CalamineWorkbook, title: str) -> CalamineSheet:
    return book.get_sheet_by_name(title, load_merged_cells=False)


def _main_sheet(book: CalamineWorkbook) -> str:
    shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    titles = shown or book.sheet_names
    if not titles:
        raise CalamineError("no sheets")
    if len(titles) == 1:
        return titles[0]
    sizes = [max(s.height - 1, 0) * s.width for s in (_sheet(book, t) for t in titles)]
    return next(t for t, n in zip(titles, sizes, strict=True) if n * MUCH_LARGER >= max(sizes))


def _rows(sheet: CalamineSheet) -> Iterator[NumberedRow]:
    if sheet.start is not None:
        # Rows start at the top of the sheet, so they are numbered as Excel numbers them.
        for number, row in enumerate(sheet.iter_rows(), 1):
            yield number, [f"{c:.15g}" if type(c) is float else str(c) for c in row]
