"""File -> Table. The dashboard, every command and batch scoring read through here."""

import hashlib
import io
from dataclasses import dataclass
from pathlib import Path

import chardet
import numpy as np
import pandas as pd

from fsdash.cohort.cells import to_numbers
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
    cells = _grid(data, name, options)
    if np.isnan(to_numbers(cells.iloc[0])).mean() > 0.5:
        cells.columns = [text or f"Column {at + 1}" for at, text in enumerate(cells.iloc[0])]
        cells = cells.iloc[1:]
    else:
        cells.columns = [f"Column {at + 1}" for at in range(cells.shape[1])]
    if cells.empty:
        raise InputError(f"{name} has a header but no patients.")
    return _typed_table(cells, name, hashlib.sha256(data).hexdigest())


def _grid(data: bytes, name: str, options: ReadOptions) -> pd.DataFrame:
    as_text = {"dtype": str, "keep_default_na": False, "header": None}
    if data.startswith(b"PK"):
        return pd.read_excel(io.BytesIO(data), engine="calamine", **as_text)
    try:
        text = data.decode(options.encoding or _detect_encoding(data, name))
        separator = max(",;\t|", key=text.partition("\n")[0].count)
        return pd.read_csv(io.StringIO(text), sep=separator, **as_text)
    except (pd.errors.ParserError, UnicodeError, LookupError) as error:
        raise InputError(f"{name} cannot be read as a table: {error}") from error


def table_from_frame(frame: pd.DataFrame, name: str = "data frame") -> Table:
    """A data frame, typed by the same rules as a file."""
    return parse_table(frame.to_csv(index=False).encode(), name, ReadOptions(encoding="utf-8"))


def _detect_encoding(data: bytes, name: str) -> str:
    candidates = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1254"]
    encoding = chardet.detect(data, include_encodings=candidates, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise InputError(f"{name} is a binary file, not a table. Save it as CSV and try again.")
    return encoding


def _typed_table(cells: pd.DataFrame, name: str, digest: str) -> Table:
    columns = (typed_column(str(heading).strip(), cells[heading]) for heading in cells)
    return Table(name, digest, {column.variable.name: column for column in columns})
