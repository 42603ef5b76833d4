"""Planted groups must be found, and shuffled outcomes must confirm nothing.

python -m benchmarks.clusters_honesty [SHUFFLES]
"""

import sys
from dataclasses import replace

import numpy as np

from benchmarks.cohorts import PUBLIC, frame_cohort, public_folder, sample_cohort
from benchmarks.planted_groups import GROUPS, overlap, planted_group
from benchmarks.table import heading, row
from fsdash.arrays import Mask
from fsdash.cohort.cohort import Cohort, make_cohort
from fsdash.cohort.reading.files import read_table
from fsdash.studies.clusters.run import run_clusters
from fsdash.studies.clusters.settings import ClustersSettings
from fsdash.studies.clusters.verdict import verdict
from fsdash.studies.imbalance import wording
from fsdash.studies.imbalance.run import run_imbalance
from fsdash.subgroups.settings import SchemeSettings

PLANTED_ROWS = 20_000
VARIANTS = {
    "default": SchemeSettings(),
    "--unweighted": SchemeSettings(weigh_cases=False),
    "--objective rate": SchemeSettings(objective="rate"),
}
QUICK_RUNS = 10  # for each run of the default search


def shuffled(cohort: Cohort, seed: int) -> Cohort:
    return replace(cohort, outcome=np.random.default_rng(seed).permutation(cohort.outcome))


def recovery(name: str, cohort: Cohort, planted: Mask) -> None:
    for variant, search in VARIANTS.items():
        findings = run_clusters(cohort, ClustersSettings(search)).findings
        scheme, lead, single = findings.schemes[0].scheme, findings.headline, findings.single
        assert single is not None
        row(
            name,
            variant,
            scheme,
            f"{overlap(scheme.labels(cohort) == 0, planted):.2f}",
            lead.rate.compact(".1%"),
            f"{lead.captured.value:.0%}",
            "yes" if lead.confirmed else "no",
            f"{single.group.rate.value:.1%}",
        )


def false_alarms(name: str, cohort: Cohort, search: SchemeSettings, runs: int) -> None:
    headlines = anything = 0
    for seed in range(runs):
        findings = run_clusters(
            shuffled(cohort, seed), ClustersSettings(search, seed=seed)
        ).findings
        headlines += findings.headline.confirmed
        anything += any(group.confirmed for group in findings.groups)
    row(name, runs, headlines, f"{anything} ({anything / runs:.1%})")


def stroke_trial() -> Cohort | None:
    """PE within 14 days, from what was known at randomisation."""
    if (folder := public_folder()) is None:
        return None
    trial = replace(PUBLIC["ist"], outcome="PE14")
    table = read_table(folder / trial.file)
    return make_cohort(table, trial.choices(table))


def main(shuffles: int = 40) -> None:
    admissions = sample_cohort("admissions")
    columns = ("Overlap", "Held-out rate", "Cases captured", "Confirmed", "One-variable rule")
    heading("Planted group", "Search", "Scheme", *columns)
    recovery("past PE", admissions, admissions.values[:, admissions.names.index("Past PE")] == 1)
    for name in GROUPS:
        frame, inside = planted_group(name, PLANTED_ROWS)
        recovery(name, frame_cohort(frame), inside)

    heading("Shuffled outcomes", "Runs", "Headline confirmed", "Anything confirmed")
    false_alarms("admissions, default search", admissions, SchemeSettings(), shuffles)
    small, quick = admissions.take(np.arange(5000)), SchemeSettings(evaluations=60)
    false_alarms("admissions, 60 subsets", admissions, quick, QUICK_RUNS * shuffles)
    false_alarms("its first 5,000 rows, 60 subsets", small, quick, QUICK_RUNS * shuffles)

    trial = stroke_trial()
    if trial:
        print(f"\n{trial.card}\n{verdict(run_clusters(trial).findings)}")
    for cohort in filter(None, (admissions, trial)):
        compared = run_imbalance(cohort)
        table = wording.comparison_table(compared).drop(columns="Meaning")
        print(f"\n{cohort.card}\n{wording.verdict(compared)}")
        heading(*table.columns)
        for cells in table.itertuples(index=False):
            row(*cells)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
