"""Scores panels for one search, each distinct panel once."""

import numpy as np

from fsdash.arrays import Floats, Indices, Mask
from fsdash.cohort.encoding import Design
from fsdash.learners.base import Learner
from fsdash.selection.fitness import Fitness
from fsdash.validation.folds import InnerFolds

# A panel's weight in the consensus falls by e for each this many units of deviance.
CONSENSUS_TEMPERATURE = 3.0
# A consensus this far behind the best panel has dropped something that matters.
CONSENSUS_TOLERANCE = 12.0


class Objective:
    def __init__(
        self,
        learner: Learner,
        design: Design,
        outcome: Indices,
        folds: InnerFolds,
        fitness: Fitness,
    ) -> None:
        self._learner, self._design, self._outcome = learner, design, outcome
        self._fitness = fitness
        self._scorer = learner.subset_scorer(design.matrix, outcome, folds)
        self._scored: dict[bytes, float] = {}
        self.best_panel = np.zeros(design.variables, bool)
        self.best_fitness = np.inf

    @property
    def subsets_scored(self) -> int:
        return len(self._scored)

    def __call__(self, panels: Mask) -> Floats:
        keys = [panel.tobytes() for panel in panels]
        new = {key: row for row, key in enumerate(keys) if key not in self._scored}
        if new:
            fresh = panels[list(new.values())]
            estimates = self._learner.estimate(self.scores(fresh))
            fitness = self._fitness(estimates, self._outcome, fresh.sum(axis=1), panels.shape[1])
            self._scored.update(zip(new, fitness.tolist(), strict=True))
            leader = fitness.argmin()
            if fitness[leader] < self.best_fitness:
                self.best_panel, self.best_fitness = fresh[leader], float(fitness[leader])
        return np.array([self._scored[key] for key in keys])

    def scores(self, panels: Mask) -> Floats:
        return self._scorer(panels[:, self._design.owners])

    def consensus(self, most: int) -> Mask:
        """The variables in most of the near-best panels.

        The single best panel owes its lead to noise, and does worse on unseen patients.
        """
        panels = np.frombuffer(b"".join(self._scored), bool).reshape(len(self._scored), -1)
        weights = np.exp(
            -self._deviance(np.array([*self._scored.values()])) / CONSENSUS_TEMPERATURE
        )
        agreed = weights @ panels >= weights.sum() / 2
        if 0 < agreed.sum() <= most and self._deviance(self(agreed[None]))[0] < CONSENSUS_TOLERANCE:
            return agreed
        return self.best_panel

    def _deviance(self, fitness: Floats) -> Floats:
        return len(self._outcome) * np.log((fitness + 1e-9) / (self.best_fitness + 1e-9))
