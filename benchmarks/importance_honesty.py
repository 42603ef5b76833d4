"""Useless variables must not test as important, in the cohorts that most tempt them to.

python -m benchmarks.importance_honesty [COHORTS]
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.cohorts import frame_cohort, public_cohort
from benchmarks.honesty import planted_frame
from benchmarks.table import heading, row
from fsdash.arrays import Floats
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.encoding import Encoder
from fsdash.studies.importance.run import run_importance
from fsdash.studies.importance.scope import searched_panel
from fsdash.studies.importance.settings import ImportanceSettings
from fsdash.studies.runner import Runner

# For one cohort: the useless groups' p-values, and the share of its findings that are false.
Nulls = tuple[Floats, float]


def nulls(cohort: Cohort, test: str, true: tuple[str, ...] = (), on_panel: bool = False) -> Nulls:
    result = run_importance(cohort, ImportanceSettings((test,), on_panel=on_panel), Runner(1))
    useless, tested = [not set(group) & set(true) for group in result.groups], result.of().test
    assert tested
    false = [useless[group] for group in result.significant()]
    return tested.p[useless], sum(false) / max(len(false), 1)


def noise(seed: int) -> Cohort:
    return frame_cohort(planted_frame(142, 60, seed=seed))


def fixed_panel(cohort: Cohort) -> Cohort:
    """The mistake: choose a panel on everyone, and then test it as if it had been given."""
    return cohort.only(np.flatnonzero(searched_panel(cohort, ImportanceSettings(), 0)))


def rare_flags(seed: int) -> Cohort:
    flags = np.random.default_rng([seed, 1]).random((500, 30)) < 0.03
    frame = planted_frame(500, 1, (1.0,), seed, intercept=-2.2)
    return frame_cohort(frame.join(pd.DataFrame(flags.astype(int)).add_prefix("flag")))


def three_visits(seed: int) -> Cohort:
    once = frame_cohort(planted_frame(150, 20, seed=seed))
    return once.take(np.arange(150).repeat(3))


def planted_in(cohort: Cohort, test: str, seed: int) -> Nulls:
    """Real variables, with their gaps and ties, and an outcome made from four of them."""
    rng = np.random.default_rng(seed)
    true = rng.permutation(len(cohort.variables))[:4]
    design = Encoder.fit(cohort.variables, cohort.values, "normal").apply(cohort.values)
    odds = design.matrix[:, design.owners.searchsorted(true)].sum(axis=1) - 1
    outcome = (odds + rng.logistic(size=len(odds)) > 0).astype(int)
    return nulls(replace(cohort, outcome=outcome), test, tuple(cohort.names[each] for each in true))


def main(cohorts: int = 20) -> None:
    heading(
        "Cohort",
        "Test",
        "Useless variables with p < 0.05",
        "Cohorts with a false finding",
        "False-discovery rate ± SE",
    )

    def measure(name: str, test: str, one: Callable[[int], Nulls]) -> None:
        p, false = zip(*map(one, range(cohorts)), strict=True)
        rate = f"{np.mean(false):.1%} ± {np.std(false, ddof=1) / cohorts**0.5:.1%}"
        row(
            name,
            test,
            f"{np.mean(np.concatenate(p) < 0.05):.1%}",
            f"{np.count_nonzero(false)} of {cohorts}",
            rate,
        )

    name, own = "Noise, 142 × 60, the search's panel", "conditional"
    measure(name, "panel taken as given", lambda seed: nulls(fixed_panel(noise(seed)), own))
    measure(name, own, lambda seed: nulls(noise(seed), own, on_panel=True))
    measure("Noise, three visits a patient", own, lambda seed: nulls(three_visits(seed), own))
    real = {name: cohort for name in ("sani", "ovarian", "wpbc") if (cohort := public_cohort(name))}

    def both(test: str) -> None:
        measure("30 flags, each in 3%", test, lambda seed: nulls(rare_flags(seed), test, ("x0",)))
        for name, cohort in real.items():
            measure(f"Planted in {name}", test, partial(planted_in, cohort, test))

    both(own)
    both("plain")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
