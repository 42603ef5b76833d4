"""File -> Table. The dashboard, every command and batch scoring read through here."""

import hashlib
import io
from dataclasses import dataclass
from pathlib import Path

import chardet
import pandas as pd

from fsdash.cohort.kinds import typed_column
from fsdash.cohort.table import Table
from fsdash.errors import InputError


@dataclass(frozen=True)
class ReadOptions:
    """The user's corrections to how a file is read."""

    encoding: str | None = None


def read_table(path: str | Path, options: ReadOptions | None = None) -> Table:
    return parse_table(read_bytes(path), Path(path).name, options)


def read_bytes(path: str | Path) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from error


def parse_table(data: bytes, name: str, options: ReadOptions | None = None) -> Table:
    options = options or ReadOptions()
    if not data.strip():
        raise InputError(f"{name} is empty.")
    encoding = options.encoding or _detect_encoding(data, name)
    try:
        cells = pd.read_csv(
            io.BytesIO(data), encoding=encoding, dtype=str, keep_default_na=False, index_col=False
        )
    except (pd.errors.ParserError, UnicodeError, LookupError) as error:
        raise InputError(f"{name} cannot be read as a table: {error}") from error
    if cells.empty:
        raise InputError(f"{name} has a header but no patients.")
    return _typed_table(cells, name, hashlib.sha256(data).hexdigest())


def table_from_frame(frame: pd.DataFrame, name: str = "data frame") -> Table:
    """A data frame, typed by the same rules as a file."""
    return parse_table(frame.to_csv(index=False).encode(), name, ReadOptions(encoding="utf-8"))


def _detect_encoding(data: bytes, name: str) -> str:
    candidates = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
    encoding = chardet.detect(data, include_encodings=candidates, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise InputError(f"{name} is a binary file, not a table. Save it as CSV and try again.")
    return encoding


def _typed_table(cells: pd.DataFrame, name: str, digest: str) -> Table:
    columns = (typed_column(str(heading).strip(), cells[heading]) for heading in cells)
    return Table(name, digest, {column.variable.name: column for column in columns})
