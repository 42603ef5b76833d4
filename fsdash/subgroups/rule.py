"""The best rule on one variable: what a clinician could find with no clustering."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from fsdash.arrays import Floats, Indices, Mask
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.variable import Variable
from fsdash.subgroups.enrichment import Enrichment
from fsdash.subgroups.flags import level_text

Relation = Literal["=", "≥", "≤"]


@dataclass(frozen=True)
class Rule:
    """A patient whose value is missing does not meet it."""

    variable: Variable
    relation: Relation
    value: float

    def __str__(self) -> str:
        if self.relation == "=":
            return level_text(self.variable, int(self.value))
        return f"{self.variable.name} {self.relation} {self.value:.6g}"

    def holds(self, cohort: Cohort) -> Mask:
        test = {"=": np.equal, "≥": np.greater_equal, "≤": np.less_equal}[self.relation]
        return test(cohort.values[:, cohort.names.index(self.variable.name)], self.value)


def best_rule(discovery: Cohort, enrichment: Enrichment) -> Rule | None:
    """Tries every level and every cut, by the objective that the schemes are judged by."""
    best, best_score = None, -np.inf
    for variable, column in zip(discovery.variables, discovery.values.T, strict=True):
        known = ~np.isnan(column)
        values, place = np.unique(column[known], return_inverse=True)
        counts = np.array([np.bincount(place, discovery.outcome[known]), np.bincount(place)])
        for relation, (events, sizes) in _groups(variable, counts):
            scores = enrichment(events, sizes)
            if scores.max(initial=-np.inf) > best_score:
                best_score = scores.max()
                best = Rule(variable, relation, float(values[scores.argmax()]))
    return best


def _groups(variable: Variable, counts: Indices) -> Iterator[tuple[Relation, Floats]]:
    if variable.is_number:
        yield "≥", counts[:, ::-1].cumsum(axis=1)[:, ::-1]
        yield "≤", counts.cumsum(axis=1)
    else:
        yield "=", counts
