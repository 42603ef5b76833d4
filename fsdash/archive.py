"""The data-only container of every stored file: a zip of JSON and NumPy arrays, never a pickle."""

import io
import json
import lzma
import os
import tempfile
import zipfile
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np

from fsdash.errors import InputError

T = TypeVar("T")

CONTENT = "content.json"
PICKLE_MARK = b"\x80"
UNREADABLE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, OSError)


@dataclass(frozen=True)
class Format:
    """Raise `version` when old readers would misread new files, and migrate the old ones."""

    name: str
    version: int
    most_bytes: int = 2_000_000_000

    def pack(self, value: object) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:

            def store(array: object) -> object:
                if isinstance(array, np.generic):
                    return array.item()
                name = f"arrays/{len(archive.namelist())}.npy"
                with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
                    np.save(member, np.asarray(array), allow_pickle=False)
                return name

            body = msgspec.to_builtins(value, enc_hook=store)
            content = {"format": f"fsdash {self.name}", "version": self.version, "body": body}
            archive.writestr(zipfile.ZipInfo(CONTENT), json.dumps(content, indent=1))
        return buffer.getvalue()

    def unpack(self, data: bytes, into: type[T], source: str) -> T:
        """`source` names the file in messages."""
        if data.startswith(PICKLE_MARK):
            raise InputError(f"{source} is a pickle. Opening one can run code, so it is refused.")
        if not data.startswith(b"PK"):
            raise InputError(f"{source} is not an fsdash {self.name} file.")
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                return self._read(archive, into, source)
        except InputError:
            raise
        except UNREADABLE as error:
            raise InputError(f"{source} is damaged or cut short: {error}.") from error
        except (KeyError, TypeError, ValueError, OverflowError, MemoryError) as error:
            raise InputError(f"{source} is damaged: it is inconsistent ({error}).") from error

    def _read(self, archive: zipfile.ZipFile, into: type[T], source: str) -> T:
        if sum(member.file_size for member in archive.infolist()) > self.most_bytes:
            limit = self.most_bytes // 10**6
            raise InputError(f"{source} is too large: a {self.name} may unpack to {limit:,} MB.")
        content = json.loads(archive.read(CONTENT)) if CONTENT in archive.namelist() else None
        if not isinstance(content, dict) or content.get("format") != f"fsdash {self.name}":
            raise InputError(f"{source} is not an fsdash {self.name} file.")
        if content["version"] > self.version:
            raise InputError(
                f"{source} was saved in a newer format (version {content['version']}). "
                "Update fsdash to open it."
            )

        @cache  # so that naming one array many times cannot fill the memory
        def load(name: str) -> object:
            return np.load(io.BytesIO(archive.read(name)), allow_pickle=False)

        return msgspec.convert(
            content["body"], into, str_keys=True, dec_hook=lambda _, name: load(name)
        )


def write_atomically(path: Path, data: bytes) -> None:
    """The file is readable by its owner alone, and is never seen half written."""
    handle, scratch = tempfile.mkstemp(dir=path.parent, prefix=".writing-")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        Path(scratch).replace(path)
    finally:
        Path(scratch).unlink(missing_ok=True)
