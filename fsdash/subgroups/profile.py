"""What sets each cluster apart, as numbers and in words. It never looks at the outcome."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from fsdash.arrays import Floats, Indices
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.variable import Variable
from fsdash.subgroups.flags import level_text, yes_level
from fsdash.subgroups.kmeans import FEWEST_IN_A_CLUSTER
from fsdash.subgroups.scheme import Scheme

MOST_TRAITS = 18
MOST_PHRASES = 4
# A difference is put into words from this many SDs, and this many standard errors.
NOTABLE_SD, NOTABLE_ERRORS = 0.25, 3.5

Measure = Literal["mean", "share", "missing"]


@dataclass(frozen=True)
class Trait:
    """A number's mean, or the share with a level: in each cluster, and outside each."""

    variable: str
    name: str
    measure: Measure
    in_scheme: bool
    inside: Floats
    outside: Floats
    overall: float
    spread: float

    @property
    def contrast(self) -> Floats:
        return np.nan_to_num((self.inside - self.outside) / self.spread)

    def text(self, value: float) -> str:
        if np.isnan(value):
            return "–"
        if self.measure == "mean":
            return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
        if 0 < value < 0.005 or 0.995 <= value < 1:
            return "under 1%" if value < 0.5 else "over 99%"
        return f"{value:.0%}"

    def phrase(self, cluster: int) -> str:
        inside, outside = self.inside[cluster], self.outside[cluster]
        against = f"against {self.text(outside)} elsewhere"
        if self.measure == "mean":
            return f"{self.name} averaged {self.text(inside)} {against}"
        if self.measure == "missing":
            return f"{self.variable} was missing in {self.text(inside)} {against}"
        if inside in (0, 1):
            return f"{'all' if inside else 'none'} had {self.name}"
        return f"{self.text(inside)} had {self.name} {against}"


@dataclass(frozen=True)
class Profile:
    """The scheme's own variables come first, then the others that differ most."""

    traits: list[Trait]
    sizes: Indices

    def describe(self, cluster: int, phrases: int = MOST_PHRASES) -> str:
        size, total = self.sizes[cluster], self.sizes.sum()
        error = np.sqrt(total / max(size * (total - size), 1))
        notable = []
        for trait in self.traits:
            contrast = trait.contrast[cluster]
            floor = NOTABLE_SD if trait.in_scheme else max(NOTABLE_SD, NOTABLE_ERRORS * error)
            if (contrast if trait.measure == "missing" else abs(contrast)) >= floor:
                notable.append(trait)
        # Of a category's levels, those that the cluster has say more than those that it lacks.
        raised = {t.variable for t in notable if t.measure == "share" and t.contrast[cluster] > 0}
        notable = [t for t in notable if t.contrast[cluster] > 0 or t.variable not in raised]
        notable.sort(key=lambda trait: (not trait.in_scheme, -abs(trait.contrast[cluster])))
        said = [trait.phrase(cluster) for trait in notable[:phrases]]
        return "; ".join(said) or "close to the cohort's average"


def profile(cohort: Cohort, scheme: Scheme, labels: Indices) -> Profile:
    count, traits = len(scheme.centres), []
    for variable, column in zip(cohort.variables, cohort.values.T, strict=True):
        in_scheme = variable.name in scheme.variables
        for name, measure, values in _readings(variable, column, in_scheme):
            known = ~np.isnan(values)
            values, where = values[known], labels[known]
            if len(values) and np.ptp(values):
                sums, sizes = np.bincount(where, values, count), np.bincount(where, None, count)
                means = _mean(sums, sizes), _mean(sums.sum() - sums, len(values) - sizes)
                overall, spread = float(values.mean()), float(values.std())
                traits.append(
                    Trait(variable.name, name, measure, in_scheme, *means, overall, spread)
                )
    traits.sort(key=lambda trait: (not trait.in_scheme, -np.abs(trait.contrast).max()))
    return Profile(traits[:MOST_TRAITS], np.bincount(labels, minlength=count))


def _mean(sums: Floats, sizes: Indices) -> Floats:
    """NaN for so few patients that it would come close to giving one's value."""
    return sums / np.where(sizes >= FEWEST_IN_A_CLUSTER, sizes, np.nan)


def _readings(
    variable: Variable, column: Floats, in_scheme: bool
) -> Iterator[tuple[str, Measure, Floats]]:
    missing, yes = np.isnan(column), yes_level(variable)
    if variable.is_number:
        yield variable.name, "mean", column
    for level in range(len(variable.levels)) if yes is None else [yes]:
        yield level_text(variable, level), "share", np.where(missing, np.nan, column == level)
    # Missing values sit in the middle of the grid, and can be what a cluster has in common.
    if in_scheme and missing.sum() >= FEWEST_IN_A_CLUSTER:
        yield f"{variable.name} missing", "missing", missing.astype(float)
