"""A default study with each classifier, and its CPU time beside the estimate shown before the run.

python -m benchmarks.classifier_studies [--cohort NAME] [--folds N] [CLASSIFIER]...
"""

import argparse
import time

from benchmarks.cohorts import PUBLIC, public_cohort, sample_cohort
from benchmarks.table import heading, row
from fsdash.learners import CLASSIFIERS
from fsdash.selection.duration import select_seconds
from fsdash.selection.settings import SearchSettings
from fsdash.studies.runner import Runner
from fsdash.studies.select.run import run_select
from fsdash.studies.select.settings import SelectSettings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("classifiers", nargs="*")
    parser.add_argument("--cohort", default="sani", help="a public cohort or a sample")
    parser.add_argument("--folds", type=int, default=3)
    args = parser.parse_args()
    cohort = (public_cohort if args.cohort in PUBLIC else sample_cohort)(args.cohort)
    if cohort is None:
        parser.error("set FSDASH_COHORTS to the folder of public cohorts")
    heading("Classifier", "Held-out AUC", "Calibration slope", "Variables", "Estimate, s", "Took")
    for name in args.classifiers or CLASSIFIERS:
        search, started = SearchSettings(classifier=name), time.process_time()
        result = run_select(cohort, SelectSettings(search, args.folds), Runner(1))
        row(
            name,
            f"{result.performance.auc.value:.3f}",
            f"{result.performance.calibration_slope.value:.2f}",
            f"{result.fold_panels.sum(axis=1).mean():.1f}",
            f"{select_seconds(search, cohort, args.folds):.1f}",
            f"{time.process_time() - started:.1f}",
        )


if __name__ == "__main__":
    main()
