"""Time and memory to read a file, beside pandas, as the file grows. Needs Linux."""

import io
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from benchmarks.table import heading, row

SHAPES = ((50_000, 20), (500_000, 20), (200, 5_000))
READERS = {
    "fsdash": "from fsdash.cohort.reading.files import read_table as read",
    "pandas": "from pandas import read_csv as read",
}
# A process of its own, so that the peak memory is this reading's.
TIMED = """
import resource, sys, time
peak = lambda: int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024
resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[2]),) * 2)
before, start, answer = peak(), time.process_time(), ""
try:
    read(sys.argv[1])
except ValueError as refusal:
    answer = ": " + str(refusal).split(". ")[0]
print(f"{time.process_time() - start:.2f} s, {peak() - before:,.0f} MB{answer}")
"""
MEMORY_CAP = 2 * 2**30


def write_cohort(path: Path, rows: int, columns: int, *, all_distinct: bool) -> None:
    """Lab values, counts, flags and categories; or, the worst case, numbers that never repeat."""
    rng = np.random.default_rng(0)
    makers = (
        lambda: rng.lognormal(3, 1, rows).round(2),
        lambda: rng.integers(18, 95, rows),
        lambda: rng.choice(["no", "yes"], rows),
        lambda: rng.choice(["never", "former", "current", "NA"], rows),
    )
    made = (
        rng.normal(size=rows).round(8) if all_distinct else makers[index % len(makers)]()
        for index in range(columns)
    )
    table = pa.table({f"x{index}": values for index, values in enumerate(made)})
    pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_style="none"))


def _workbook(sheet: bytes, times: int = 1) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", "")
        with archive.open("xl/worksheets/sheet1.xml", "w") as member:
            for _ in range(times):
                member.write(sheet)
    return file.getvalue()


OVERSIZED: dict[str, Callable[[], bytes]] = {
    "20 million rows": lambda: b"1,2\n" * 20_000_000,
    "a million columns": lambda: (b"a," * 999_000 + b"\n") * 3,
    "60 million cells": lambda: (b"1," * 999 + b"1\n") * 60_000,
    "one line of 100 MB": lambda: b"x" * 100_000_000,
    "a workbook that unpacks to 1.1 GB": lambda: _workbook(b" " * 10**6, 1100),
    "a cell in a sheet's far corner": lambda: _workbook(b'<c r="XFD1048576"><v>1</v></c>'),
}


def _measure(reader: str, path: Path, cap: int = -1) -> str:
    command = [sys.executable, "-c", reader + TIMED, str(path), str(cap)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def main() -> None:
    heading("Rows x columns", "Values", "File", *READERS)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "cohort.csv"
        for all_distinct in (False, True):
            for rows, columns in SHAPES:
                write_cohort(path, rows, columns, all_distinct=all_distinct)
                row(
                    f"{rows:,} x {columns:,}",
                    "all different" if all_distinct else "clinical",
                    f"{path.stat().st_size / 1e6:.0f} MB",
                    *(_measure(reader, path) for reader in READERS.values()),
                )
        heading("Oversized file", f"Refusal, under a cap of {MEMORY_CAP // 2**30} GB")
        for name, content in OVERSIZED.items():
            path.write_bytes(content())
            row(name, _measure(READERS["fsdash"], path, MEMORY_CAP))


if __name__ == "__main__":
    main()
