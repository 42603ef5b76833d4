"""Power and type-I error of PermFIT on the simulation of Mi et al., beside their table.

python -m benchmarks.importance_power [--repeats N] [--outcomes NAME...] [--correlations R...]
"""

import argparse
from collections import defaultdict
from collections.abc import Callable

import numpy as np
import pandas as pd

from benchmarks.cohorts import frame_cohort
from benchmarks.mi_simulation import NULL_BESIDE_TRUE, OTHER_NULL, TRUE, simulate
from benchmarks.table import heading, row
from fsdash.arrays import Floats
from fsdash.importance.estimators import Predict, permfit_fitted, predictor
from fsdash.importance.permfit import log_loss, squared_error
from fsdash.learners.dnn import StableDNN, StableDNNRegressor
from fsdash.learners.reduced_kelm import ReducedKELM, kelm_features
from fsdash.learners.ridge import fit_ridge
from fsdash.studies.importance.run import run_importance
from fsdash.studies.importance.settings import TESTS, ImportanceSettings
from fsdash.studies.runner import Runner

CORRELATIONS = (0, 0.2, 0.5, 0.8)
# Their Table 2: continuous, 300 rows.
PUBLISHED = {
    0: {"DNN": (98, 86, 96, 54, 46, 5.0, 5.5), "forest": (99, 97, 100, 9, 9, 5.3, 5.4)},
    0.5: {"DNN": (97, 96, 97, 67, 65, 9.1, 6.6), "forest": (94, 98, 99, 13, 9, 8.7, 4.7)},
}
# Smaller than the default bag, to keep the benchmark short.
CONTINUOUS_NETS, BINARY_NETS = 20, 10

PValues = dict[tuple[str, str], Floats]


def _both_tests(
    name: str, fit: Callable[[Floats, Floats], Predict], values: Floats, target: Floats, seed: int
) -> PValues:
    fold = np.arange(len(target)) % 5
    predictors = [fit(values[fold != each], target[fold != each]) for each in range(5)]
    loss = squared_error if target.dtype == float else log_loss
    return {
        (name, test): permfit_fitted(
            predictors, values, target, fold, loss, test == "conditional", seed=seed
        ).p
        for test in TESTS
    }


def _kelm_regression(inputs: Floats, target: Floats) -> Predict:
    kelm = ReducedKELM(centres=48)
    centres = kelm.place_centres(inputs)
    slopes, intercept = fit_ridge(kelm_features(inputs, centres, kelm.gamma), target, 1 / kelm.C)
    centres, slopes = centres.astype(np.float32), slopes.astype(np.float32)
    return lambda rows: slopes @ kelm_features(rows, centres, kelm.gamma) + intercept


def continuous(correlation: float, seed: int) -> PValues:
    values, target = simulate(300, correlation, False, seed)

    def dnn(inputs: Floats, target: Floats) -> Predict:
        return StableDNNRegressor(CONTINUOUS_NETS, random_state=seed).fit(inputs, target).predict

    found = _both_tests("KELM", _kelm_regression, values, target, seed)
    return found | _both_tests("DNN", dnn, values, target, seed)


def binary(correlation: float, seed: int) -> PValues:
    """KELM and logistic regression run exactly as the page runs them."""
    values, outcome = simulate(1000, correlation, True, seed)
    cohort = frame_cohort(pd.DataFrame(values).add_prefix("x").assign(y=outcome))
    found: PValues = {}
    for test in TESTS:
        settings = ImportanceSettings((test,), ("kelm", "logistic"), seed=seed)
        result = run_importance(cohort, settings, Runner(1))
        for name, label in (("kelm", "KELM"), ("logistic", "logistic")):
            tested = result.of(name).test
            assert tested
            found[label, test] = tested.p[result.group_of]

    def dnn(inputs: Floats, outcome: Floats) -> Predict:
        return predictor(StableDNN(BINARY_NETS, random_state=seed).fit(inputs, outcome))

    # The DNN costs most, and runs on every other repeat.
    return found if seed % 2 else found | _both_tests("DNN", dnn, values, outcome, seed)


def main() -> None:
    studies = {"continuous": continuous, "binary": binary}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--outcomes", nargs="+", choices=studies, default=list(studies))
    parser.add_argument("--correlations", nargs="+", type=float, default=CORRELATIONS)
    args = parser.parse_args()
    for study in (studies[name] for name in args.outcomes):
        columns = ("x1", "x11", "x21", "x31", "x41", "S0", "S1")
        heading(f"{study.__name__.title()}: model", "Test", "Correlation", "Repeats", *columns)
        for correlation in args.correlations:
            rejected = defaultdict(list)
            for seed in range(args.repeats):
                for key, p in study(correlation, seed).items():
                    rejected[key].append(p < 0.05)
            for key, each in rejected.items():
                share = 100 * np.mean(each, axis=0)
                nulls = (f"{share[part].mean():.1f}" for part in (NULL_BESIDE_TRUE, OTHER_NULL))
                row(*key, correlation, len(each), *(f"{one:.0f}" for one in share[TRUE]), *nulls)
            if study is continuous:
                for name, figures in PUBLISHED.get(correlation, {}).items():
                    row(f"*Mi et al., {name}*", "plain", correlation, 100, *figures)


if __name__ == "__main__":
    main()
