"""Time and memory to read a file, beside pandas, as the file grows."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from benchmarks.table import heading, row

SHAPES = ((50_000, 20), (500_000, 20), (200, 5_000))
READERS = {
    "fsdash": "from fsdash.cohort.reading import read_table as read",
    "pandas": "from pandas import read_csv as read",
}
# A process of its own, so that the peak memory is this reading's.
TIMED = """
import resource, sys, time
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
before, start = peak(), time.process_time()
read(sys.argv[1])
print(f"{time.process_time() - start:.2f} s, {peak() - before:,.0f} MB")
"""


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


def _measure(reader: str, path: Path) -> str:
    command = [sys.executable, "-c", reader + TIMED, str(path)]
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


if __name__ == "__main__":
    main()
