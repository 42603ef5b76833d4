"""Fits K-means schemes to the discovery half. Patients on one grid point become one weight."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fsdash.arrays import Floats, Indices
from fsdash.cohort.cohort import Cohort
from fsdash.subgroups.enrichment import Enrichment
from fsdash.subgroups.grid import Axis
from fsdash.subgroups.kmeans import growing_centres, nearest
from fsdash.subgroups.scheme import Scheme
from fsdash.subgroups.settings import SchemeSettings

Subset = tuple[int, ...]

# With more distinct points than this, the centres are fitted to the patients who fill that many.
MOST_CELLS = 2000
LARGEST_KEY = 2**55


@dataclass(frozen=True)
class Candidate:
    """A subset at its best K. `lead` packs a bit for each patient: are they in cluster 0?"""

    subset: Subset
    scheme: Scheme
    score: float
    size: int
    events: int
    lead: Indices


class SchemeFitter:
    """Give it the discovery half only, with its rows in random order."""

    def __init__(self, discovery: Cohort, enrichment: Enrichment) -> None:
        columns = list(zip(discovery.variables, discovery.values.T, strict=True))
        self.names, self._enrichment = discovery.names, enrichment
        self._axes = [Axis.of(variable, values) for variable, values in columns]
        self.schemes_fitted = 0
        self._codes = [axis.codes(each[1]) for axis, each in zip(self._axes, columns, strict=True)]
        self._cases = np.flatnonzero(discovery.outcome)

    def best(self, subset: Subset, settings: SchemeSettings) -> Candidate | None:
        """None where no K gives a cluster of the minimum size."""
        cell, points = self._cells(subset)
        counts = self._counts(cell)
        best, best_score = None, -np.inf
        for centres, weighted in self._solutions(cell, points, counts, settings):
            self.schemes_fitted += 1
            labels = nearest(points, centres)
            sizes, events = (np.bincount(labels, each, len(centres)) for each in counts)
            scores = self._enrichment(events, sizes)
            # The best of n useless clusters scores about log n, so each choice is charged that.
            charge = len(subset) * math.log(len(self.names)) + math.log(len(centres)) + weighted
            if scores.max() - charge > best_score:
                best_score = float(scores.max() - charge)
                best = (centres, weighted, labels, sizes, events, scores.argmax())
        if best is None:
            return None
        centres, weighted, labels, sizes, events, lead = best
        order = np.lexsort((-events / np.maximum(sizes, 1), np.arange(len(sizes)) != lead))
        names, axes = zip(*((self.names[i], self._axes[i]) for i in subset), strict=True)
        scheme = Scheme(names, axes, centres[order], weighted)
        members = np.packbits((labels == lead)[cell])
        return Candidate(subset, scheme, best_score, int(sizes[lead]), int(events[lead]), members)

    def _solutions(
        self, cell: Indices, points: Floats, counts: Floats, settings: SchemeSettings
    ) -> Iterator[tuple[Floats, bool]]:
        """Patients too alike for the fewest clusters asked for get as many as they can fill."""
        if points.shape[1] > MOST_CELLS:
            points = points[:, :MOST_CELLS]
            counts = self._counts(cell[: np.argmax(cell == MOST_CELLS)])
        patients, cases = counts
        weightings = {False: patients}
        if settings.weigh_cases and 0 < cases.sum() < patients.sum() / 2:
            weightings[True] = patients + cases * (patients.sum() / cases.sum() - 2)
        for weighted, weights in weightings.items():
            found = list(growing_centres(points, weights, patients, settings.max_clusters))
            for centres in found[settings.min_clusters - 2 :] or found[-1:]:
                yield centres, weighted

    def _counts(self, cell: Indices) -> Floats:
        """The patients and the cases in each cell, for the first `len(cell)` patients."""
        patients = np.bincount(cell)
        cases = self._cases[: self._cases.searchsorted(len(cell))]
        return np.array([patients, np.bincount(cell[cases], minlength=len(patients))], float)

    def _cells(self, subset: Subset) -> tuple[Indices, Floats]:
        """Each patient's cell, numbered in order of appearance, and the cells' coordinates."""
        key, span = self._codes[subset[0]].astype(np.int64), self._axes[subset[0]].size
        for index in subset[1:]:
            size = self._axes[index].size
            if span * size > LARGEST_KEY:
                key, span = pd.factorize(key)[0], len(key)
            key *= size
            key += self._codes[index]
            span *= size
        cell, distinct = pd.factorize(key, size_hint=min(span, len(key)))
        example = np.empty(len(distinct), int)
        example[cell] = np.arange(len(cell))
        parts = [self._axes[index].points[:, self._codes[index][example]] for index in subset]
        return cell, np.vstack(parts)
