"""The time and memory of a cluster study, and the time of one scheme beside scikit-learn.

python -m benchmarks.clusters_speed
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from benchmarks.cohorts import sample_cohort
from benchmarks.table import heading, row
from fsdash.arrays import Floats, Indices
from fsdash.cohort.cohort import Cohort
from fsdash.subgroups.enrichment import Enrichment
from fsdash.subgroups.fitting import SchemeFitter, Subset
from fsdash.subgroups.settings import SchemeSettings
from sample_data.generate import as_csv, hospital_admissions

SIZES = (46_639, 466_390)
SUBSETS = 12
PUBLISHED = (
    "Age (years)",
    "Sex",
    "BMI (kg/m²)",
    "Past PE",
    "Past DVT",
    "Past pneumonia",
    "Atrial fibrillation",
    "Mental disorder",
    "Coagulopathy",
)


def per_scheme(name: str, cohort: Cohort, subsets: list[Subset]) -> None:
    """Both sides fit K = 2 to 5 to every row, label every row and count each cluster's events."""
    fitter = SchemeFitter(cohort, Enrichment("evidence", 20, cohort.outcome))
    standard, settings = scale(cohort.values), SchemeSettings(weigh_cases=False)
    own = peer = 0.0
    fits, inertias = 0, []
    for subset in subsets:
        points, before = np.ascontiguousarray(standard[:, subset]), fitter.schemes_fitted
        started = time.process_time()
        found = fitter.best(subset, settings)
        own += time.process_time() - started
        assert found is not None
        for count in range(2, 2 + fitter.schemes_fitted - before):
            started = time.process_time()
            labels = KMeans(count, n_init=1, random_state=0).fit(points).labels_
            np.bincount(labels, cohort.outcome)
            peer += time.process_time() - started
            fits += 1
            if count == len(found.scheme.centres):
                ours = _inertia(points, found.scheme.labels(cohort))
                inertias.append((ours, _inertia(points, labels)))
    ours, theirs = np.sum(inertias, axis=0)
    times = (f"{1000 * each / fits:.2f} ms" for each in (own, peer))
    row(name, *times, f"{peer / own:.0f}×", f"{ours / theirs:.2f}")


def _inertia(points: Floats, labels: Indices) -> float:
    clusters = (points[labels == label] for label in np.unique(labels))
    return sum(len(each) * each.var(axis=0).sum() for each in clusters)


def whole_command(file: Path, rows: int) -> None:
    command = [sys.executable, "-m", "fsdash", "clusters", str(file), "--outcome", "PE", "--json"]
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    elapsed, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    row(f"{rows:,}", f"{elapsed:.1f} s", f"{cpu:.1f} s", f"{megabytes:,.0f} MB")


def main() -> None:
    heading("Rows", "`fsdash clusters`, start to end", "CPU", "Peak memory")
    with tempfile.TemporaryDirectory() as folder:
        for rows in SIZES:
            file = Path(folder) / "admissions.csv"
            file.write_bytes(as_csv(hospital_admissions(rows)))
            whole_command(file, rows)

    cohort, rng = sample_cohort("admissions"), np.random.default_rng(0)
    heading("Variables", "fsdash, a scheme", "scikit-learn", "Ratio", "Inertia, ours over theirs")
    with threadpool_limits(1):
        for size in (2, 3, 5, 9):
            draws = (rng.choice(len(cohort.names), size, replace=False) for _ in range(SUBSETS))
            per_scheme(f"{size} at random", cohort, [tuple(sorted(each)) for each in draws])
        per_scheme("the published 9", cohort, [tuple(map(cohort.names.index, PUBLISHED))] * 3)


if __name__ == "__main__":
    main()
