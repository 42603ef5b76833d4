"""How often each optimizer finds the best panel of 14 variables, known by brute force.

python -m benchmarks.search_quality [SEEDS]
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.cohorts import real_cohorts
from benchmarks.table import heading, row
from fsdash.arrays import Floats, Indices, Mask
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.encoding import Encoder
from fsdash.learners import make_learner
from fsdash.selection.dials import NO_DIALS
from fsdash.selection.masks import PanelSpace
from fsdash.selection.objective import Objective
from fsdash.selection.relevance import rank_variables
from fsdash.selection.settings import SearchSettings
from fsdash.selection.swarming import run_swarm
from fsdash.swarm import OPTIMIZERS
from fsdash.validation.folds import InnerFolds, case_control_sample

VARIABLES = 14
MOST_ROWS = 300
EVALUATIONS = 600
PLACE_VALUES = 2 ** np.arange(VARIABLES)
NONE_LOCKED = np.zeros(VARIABLES, bool)


@dataclass(frozen=True)
class Problem:
    """`fitness` holds every panel's, by the panel read as a binary number."""

    fitness: Floats
    ranked: Indices

    @classmethod
    def of(cls, cohort: Cohort) -> "Problem":
        """The default objective, on random variables and a sample of the patients."""
        drawn = np.random.default_rng(0).permutation(len(cohort.variables))[:VARIABLES]
        part = cohort.only(np.sort(drawn)).take(case_control_sample(cohort.outcome, MOST_ROWS, 0))
        method = SearchSettings().method
        design = Encoder.fit(part.variables, part.values, method.scaling).apply(part.values)
        folds = InnerFolds.of(part.outcome, part.patients, 0)
        objective = Objective(make_learner("kelm"), design, part.outcome, folds, method.fitness)
        panels = (np.arange(1, 2**VARIABLES)[:, None] & PLACE_VALUES) > 0
        ranked = rank_variables(design, part.outcome, NONE_LOCKED)
        return cls(np.append(np.inf, objective(panels)), ranked)

    def place_reached(self, settings: SearchSettings, seed: int) -> int:
        """1 if the search tried the best panel, 2 if the next best, and so on."""
        tried = []

        def score(panels: Mask, notches: Indices | None) -> Floats:
            tried.append(self.fitness[panels @ PLACE_VALUES])
            return tried[-1]

        free = self.ranked if settings.method.guided else np.arange(VARIABLES)
        space = PanelSpace(free, NONE_LOCKED, VARIABLES)
        run_swarm(score, space, NO_DIALS, self.ranked, settings, seed)
        return 1 + int((self.fitness < np.concatenate(tried).min()).sum())


def problems() -> Iterator[Problem]:
    for _, cohort in real_cohorts():
        if len(cohort.variables) >= VARIABLES:
            yield Problem.of(cohort)


def summary(known: list[Problem], settings: SearchSettings, seeds: int) -> list[str]:
    places = np.array([[p.place_reached(settings, seed) for seed in range(seeds)] for p in known])
    return [f"{(places == 1).mean():.0%}", f"{(places <= 10).mean():.0%}"]


def main(seeds: int = 20) -> None:
    with threadpool_limits(1):
        known = list(problems())
    print(f"{len(known)} problems, {seeds} searches of each, {EVALUATIONS} evaluations a search.")
    heading("Optimizer", "Ranked start: best", "In the top 10", "Random start: best", "Top 10")
    for name in OPTIMIZERS:
        guided = SearchSettings(optimizer=name, evaluations=EVALUATIONS)
        # The objective is looked up, so the preset decides only where the swarm starts.
        blind = replace(guided, preset="paper")
        row(name, *summary(known, guided, seeds), *summary(known, blind, seeds))
    row("the start alone", *summary(known, SearchSettings(evaluations=29), seeds), "", "")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
