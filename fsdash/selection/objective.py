"""Scores panels for one search, each distinct panel once."""

from copy import copy

import numpy as np

from fsdash.arrays import Floats, Indices, Mask
from fsdash.cohort.encoding import Design
from fsdash.learners.base import Learner
from fsdash.selection.dials import NO_DIALS, Dials
from fsdash.selection.fitness import Fitness
from fsdash.validation.folds import InnerFolds

# A panel's weight in the consensus falls by e for each this many units of deviance.
CONSENSUS_TEMPERATURE = 3.0
# A consensus this far behind the best panel has dropped something that matters.
CONSENSUS_TOLERANCE = 12.0


class Objective:
    """A candidate is a panel, with a notch for each of the `dials`."""

    def __init__(
        self,
        learner: Learner,
        design: Design,
        outcome: Indices,
        folds: InnerFolds,
        fitness: Fitness,
        dials: Dials = NO_DIALS,
    ) -> None:
        self._learner = copy(learner)  # its dials get turned
        self._design, self._outcome, self._fitness, self._dials = design, outcome, fitness, dials
        self._scorer = self._learner.subset_scorer(design.matrix, outcome, folds)
        self._scored: dict[bytes, float] = {}
        self.best: tuple[Mask, Indices] = (np.zeros(design.variables, bool), dials.usual)
        self.best_fitness = np.inf

    @property
    def subsets_scored(self) -> int:
        return len(self._scored)

    @property
    def best_panel(self) -> Mask:
        return self.best[0]

    def __call__(self, panels: Mask, notches: Indices | None = None) -> Floats:
        """Without `notches`, the dials are at the learner's own settings."""
        if notches is None:
            notches = np.tile(self._dials.usual, (len(panels), 1))
        keys = [row.tobytes() for row in np.concatenate([panels, notches], axis=1, dtype=np.int8)]
        new = {key: row for row, key in enumerate(keys) if key not in self._scored}
        if new:
            rows = list(new.values())
            fresh, notches = panels[rows], notches[rows]
            estimates = self._learner.estimate(self.scores(fresh, notches))
            fitness = self._fitness(estimates, self._outcome, fresh.sum(axis=1), panels.shape[1])
            self._scored.update(zip(new, fitness.tolist(), strict=True))
            leader = fitness.argmin()
            if fitness[leader] < self.best_fitness:
                self.best = fresh[leader], notches[leader]
                self.best_fitness = float(fitness[leader])
        return np.array([self._scored[key] for key in keys])

    def scores(self, panels: Mask, notches: Indices) -> Floats:
        columns = panels[:, self._design.owners]
        if not notches.size:
            return self._scorer(columns)
        scores = []
        for chosen, turned in zip(columns, notches, strict=True):
            for name, value in self._dials.settings(turned).items():
                setattr(self._learner, name, value)  # set_params takes longer than many a score
            scores.append(self._scorer(chosen[None])[0])
        return np.array(scores)

    def consensus(self, most: int) -> tuple[Mask, Indices]:
        """The variables in most of the near-best panels, and those panels' mean notches.

        The single best panel owes its lead to noise, and does worse on unseen patients.
        """
        tried = np.frombuffer(b"".join(self._scored), np.int8).reshape(len(self._scored), -1)
        weights = np.exp(
            -self._deviance(np.array([*self._scored.values()])) / CONSENSUS_TEMPERATURE
        )
        shares, mean = np.split(weights @ tried / weights.sum(), [self._design.variables])
        agreed, notches = shares >= 0.5, mean.round().astype(np.int8)
        if 0 < agreed.sum() <= most:
            behind = self._deviance(self(agreed[None], notches[None]))[0]
            if behind < CONSENSUS_TOLERANCE:
                return agreed, notches
        return self.best

    def _deviance(self, fitness: Floats) -> Floats:
        return len(self._outcome) * np.log((fitness + 1e-9) / (self.best_fitness + 1e-9))
