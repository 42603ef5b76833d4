"""SHAP values for a sample of a cohort, sized so that a wide cohort stays affordable."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats, Indices
from fsdash.importance.shapley import Explanation, coalitions_needed, shap_values
from fsdash.learners import make_learner
from fsdash.risk.function import RiskFunction

MOST_PATIENTS, FEWEST_PATIENTS = 200, 60
BACKGROUND, WIDE_BACKGROUND, WIDE = 16, 6, 100
BACKGROUND_CANDIDATES = 2000
COALITIONS = 128
MOST_CELLS = 100_000_000


@dataclass(frozen=True)
class CohortShap:
    """`values` (patients x variables) are the patients' own, so they stay out of exports."""

    values: Floats
    explanation: Explanation

    @property
    def mean_size(self) -> Floats:
        return np.abs(self.explanation.values).mean(axis=0)


def design_risk(function: RiskFunction) -> Callable[[Floats], Floats]:
    """The risk of rows that are encoded already, which spares encoding each of many copies."""
    learner = make_learner(function.classifier, function.preset)
    return lambda inputs: function.calibration.risk(learner.scores(function.weights, inputs))


def explain_cohort(
    function: RiskFunction,
    values: Floats,
    seed: int,
    report: Callable[[float], None] = lambda done: None,
) -> CohortShap:
    shuffled = values[np.random.default_rng(seed).permutation(len(values))[:BACKGROUND_CANDIDATES]]
    design, risk = function.encoder.apply(shuffled), design_risk(function)
    inputs, risks = design.matrix, risk(design.matrix)
    size = WIDE_BACKGROUND if design.variables > WIDE else BACKGROUND
    background = inputs[_typical_rows(inputs, risks, size)]
    cost = coalitions_needed(design.variables, COALITIONS) * background.size
    rows = inputs[: np.clip(MOST_CELLS // cost, FEWEST_PATIENTS, MOST_PATIENTS)]
    cells = [0]

    def watched(block: Floats) -> Floats:
        cells[0] += block.size
        report(cells[0] / (cost * len(rows)))
        return risk(block)

    explanation = shap_values(
        watched, rows, background, seed, coalitions=COALITIONS, owners=design.owners
    )
    return CohortShap(shuffled[: len(rows)], explanation)


def _typical_rows(inputs: Floats, risks: Floats, size: int) -> Indices:
    """A few rows whose mean inputs and mean risk are close to everyone's, picked greedily.

    A random few would shift each variable's SHAP values by their own mean's error.
    """
    weight = inputs.shape[1] ** 0.5 / (risks.std() or 1)
    points = np.column_stack([inputs, weight * risks])
    points -= points.mean(axis=0)
    chosen: list[int] = []
    for _ in range(min(size, len(points))):
        distance = ((points + points[chosen].sum(axis=0)) ** 2).sum(axis=1)
        distance[chosen] = np.inf
        chosen.append(int(distance.argmin()))
    return np.array(chosen)
