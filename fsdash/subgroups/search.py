"""Searches variable subsets and K together, on the discovery half."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from fsdash.selection.masks import REACH, PanelSpace
from fsdash.subgroups.fitting import Candidate, SchemeFitter, Subset
from fsdash.subgroups.settings import SchemeSettings
from fsdash.swarm import optimizer_class
from fsdash.validation.folds import derived_seed

# Shares of the budget. Each goes to every subset of its size among the most promising variables.
ENUMERATED = {2: 0.4, 3: 0.3}
POPULATION = 20
SWARM_CANDIDATES = 40
START_SPREAD = 0.5
# Two clusters are alike when they share more than this much of the smaller one.
MOST_OVERLAP = 0.5

Watch = Callable[[float, Candidate | None], None]


@dataclass(frozen=True)
class SearchRecord:
    subsets_scored: int
    schemes_fitted: int
    exhaustive: bool


class SchemeSearch:
    """`watch` hears the share done and the best candidate so far."""

    def __init__(self, fitter: SchemeFitter, settings: SchemeSettings, watch: Watch) -> None:
        self._fitter, self._settings, self._watch = fitter, settings, watch
        self._variables = len(fitter.names)
        self._most = min(settings.max_variables, self._variables)
        self._scored: dict[Subset, Candidate | None] = {}
        self._best: Candidate | None = None
        self._tried, self._planned = 0, 1

    def run(self, seed: int) -> SearchRecord:
        by_hand, budget = self._settings.variables, self._settings.evaluations
        sizes = [self._variables] if by_hand else range(1, self._most + 1)
        possible = sum(math.comb(self._variables, size) for size in sizes)
        exhaustive = possible <= budget + self._variables
        self._planned = min(possible, budget + self._variables)
        if exhaustive:
            for size in sizes:
                self._enumerate(list(range(self._variables)), size)
        else:
            self._enumerate(list(range(self._variables)), 1)
            for size, share in ENUMERATED.items():
                if size <= self._most:
                    self._enumerate(self._promising()[: _how_many(size, share * budget)], size)
            self._swarm(self._planned - self._tried, seed)
        return SearchRecord(len(self._scored), self._fitter.schemes_fitted, exhaustive)

    def distinct_best(self) -> list[Candidate]:
        """The best first. Each of the others leads with a cluster unlike those before it."""
        chosen: list[Candidate] = []
        for candidate in self._ranked():
            if all(_overlap(candidate, other) <= MOST_OVERLAP for other in chosen):
                chosen.append(candidate)
                if len(chosen) == self._settings.schemes:
                    break
        return chosen

    def _score(self, subset: Subset) -> float:
        if subset not in self._scored:
            found = self._scored[subset] = self._fitter.best(subset, self._settings)
            if found and (self._best is None or found.score > self._best.score):
                self._best = found
        self._tried += 1
        self._watch(self._tried / self._planned, self._best)
        candidate = self._scored[subset]
        return candidate.score if candidate else -np.inf

    def _enumerate(self, variables: list[int], size: int) -> None:
        for subset in combinations(sorted(variables), size):
            self._score(subset)

    def _ranked(self) -> list[Candidate]:
        return sorted(filter(None, self._scored.values()), key=lambda each: -each.score)

    def _promising(self) -> list[int]:
        """Every variable: those of the best scheme, then the rest by their score alone."""
        alone = [each.subset[0] for each in self._ranked() if len(each.subset) == 1]
        leaders = self._best.subset if self._best else ()
        return list(dict.fromkeys([*leaders, *alone, *range(self._variables)]))

    def _swarm(self, budget: int, seed: int) -> None:
        free = np.array(self._promising()[:SWARM_CANDIDATES])
        space = PanelSpace(free, np.zeros(self._variables, bool), self._most)
        rng = np.random.default_rng(derived_seed(seed, 2))
        # Start on subsets of about four, just past those that were enumerated.
        chances = np.minimum(1.2 / np.arange(1, len(free) + 1), 0.9)
        centre = np.arctanh(2 * chances - 1)
        optimizer = optimizer_class(self._settings.optimizer)(
            np.full(len(free), -REACH),
            np.full(len(free), REACH),
            population=POPULATION,
            budget=budget,
            seed=derived_seed(seed, 3),
            start=centre + START_SPREAD * rng.standard_normal((POPULATION, len(free))),
        )
        while not optimizer.finished:
            masks = space.draw(optimizer.ask(), rng)
            scores = np.array([self._score(tuple(np.flatnonzero(m).tolist())) for m in masks])
            # Optimizers minimise, and some need a finite, positive fitness.
            optimizer.tell(1 / (1 + np.exp(np.arcsinh(scores))))


def _how_many(size: int, budget: float) -> int:
    """The most variables whose subsets of this size fit in the budget."""
    count = size
    while math.comb(count + 1, size) <= budget:
        count += 1
    return count


def _overlap(one: Candidate, other: Candidate) -> float:
    return int(np.bitwise_count(one.lead & other.lead).sum()) / min(one.size, other.size)
