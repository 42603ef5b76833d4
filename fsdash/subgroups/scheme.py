"""A clustering scheme: some variables, and K centres on their grid."""

from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats, Indices
from fsdash.cohort.cohort import Cohort
from fsdash.subgroups.grid import Axis
from fsdash.subgroups.kmeans import nearest


@dataclass(frozen=True)
class Scheme:
    """Cluster 0 is the one that looked most enriched on the discovery half.

    In a `case_weighted` fit, the cases together weighed as much as the controls.
    """

    variables: tuple[str, ...]
    axes: tuple[Axis, ...]
    centres: Floats
    case_weighted: bool

    def __str__(self) -> str:
        return f"{', '.join(self.variables)} ({len(self.centres)} clusters)"

    def columns(self, cohort: Cohort) -> Indices:
        return np.array([cohort.names.index(name) for name in self.variables])

    def assign(self, values: Floats) -> Indices:
        """Each row's cluster. Values are rows x the scheme's variables."""
        parts = [axis.coordinates(each) for axis, each in zip(self.axes, values.T, strict=True)]
        return nearest(np.vstack(parts), self.centres)

    def labels(self, cohort: Cohort) -> Indices:
        return self.assign(cohort.values[:, self.columns(cohort)])


def cluster_name(cluster: int) -> str:
    return f"Cluster {cluster + 1}"
