"""A comparison must name no better method on pure noise, and must find a clearly worse one.

python -m benchmarks.compare [COHORTS]
"""

import sys
from dataclasses import replace
from statistics import mean

import numpy as np

from benchmarks.cohorts import frame_cohort
from benchmarks.honesty import planted_frame
from benchmarks.table import heading, row
from fsdash.selection.settings import SearchSettings
from fsdash.studies.compare.run import run_compare
from fsdash.studies.compare.settings import CompareSettings, Pair
from fsdash.studies.compare.verdict import verdict
from fsdash.studies.runner import Runner
from fsdash.validation.rank_tests import ALPHA, friedman

GRID = CompareSettings(("ssacs", "random"), ("kelm", "naive-bayes"), SearchSettings(evaluations=60))


def main(cohorts: int = 40) -> None:
    frames = (planted_frame(142, 15, seed=seed) for seed in range(cohorts))
    results = [run_compare(frame_cohort(frame), GRID, Runner(1)) for frame in frames]
    heading(f"{cohorts} cohorts of noise, 142 × 15; {GRID}", "Found")
    for finding, found in {
        "Friedman p < 0.05, folds taken as independent": lambda r: friedman(r.fold_aucs).p < ALPHA,
        "Friedman p < 0.05, as reported": lambda r: r.ranks.p < ALPHA,
        "Some method called clearly behind": lambda r: len(r.contenders) < len(r.cells),
        "The winner called better than chance": lambda r: verdict(r).useful,
    }.items():
        row(finding, f"{sum(map(found, results))} of {cohorts}")
    for name, aucs in {
        "Mean AUC of all methods": [mean(cell.auc for cell in r.cells) for r in results],
        "Mean AUC of the winner": [r.leader.auc for r in results],
        "The winner's expected AUC, as reported": [r.winner_expected_auc for r in results],
    }.items():
        row(name, f"{np.mean(aucs):.3f} ± {np.std(aucs, ddof=1) / cohorts**0.5:.3f}")

    heading("10 cohorts of 400 × 15, with 4 linear effects; 4 methods", "Found")
    unequal = replace(GRID, optimizers=("ssacs",), classifiers=("logistic", "cart"))
    frames = (planted_frame(400, 15, (1, -1, 0.8, 0.8), seed) for seed in range(10))
    results = [run_compare(frame_cohort(frame), unequal, Runner(1)) for frame in frames]
    gaps = [result.gaps[Pair("ssacs", "cart")] for result in results]
    row("CART's mean AUC minus the leader's", f"{np.mean([gap.auc.value for gap in gaps]):.3f}")
    row("CART called clearly behind", f"{sum(gap.clear for gap in gaps)} of 10")
    row("Friedman p < 0.05, as reported", f"{sum(r.ranks.p < ALPHA for r in results)} of 10")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
