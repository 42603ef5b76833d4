"""A 2-D map of the patients, binned so that its size does not grow with the cohort."""

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from fsdash.arrays import Floats, Indices
from fsdash.cohort.cohort import Cohort
from fsdash.subgroups.grid import Axis
from fsdash.subgroups.scheme import Scheme

BINS = 48
FITTED_ROWS = 5000
# Together, the other variables get this much variance: enough to spread out a cluster whose
# patients are alike on the scheme's variables, and too little to blur the clusters.
OTHERS_VARIANCE = 0.3


def patient_map(cohort: Cohort, scheme: Scheme, labels: Indices) -> pd.DataFrame:
    """A row for each cluster in each bin: cluster, x, y, patients and events."""
    places = _project(cohort, scheme)
    spans = np.ptp(places, axis=0)
    bins = np.floor(BINS * (places - places.min(axis=0)) / np.where(spans > 0, spans, 1))
    patients = pd.DataFrame(places, columns=["x", "y"]).assign(cluster=labels, event=cohort.outcome)
    return (
        patients.groupby(["cluster", bins @ [1, BINS + 1]])
        .agg(x=("x", "mean"), y=("y", "mean"), patients=("event", "size"), events=("event", "sum"))
        .reset_index("cluster")
        .reset_index(drop=True)
    )


def _project(cohort: Cohort, scheme: Scheme) -> Floats:
    """The first two principal components, summed a variable at a time to spare memory."""
    rows, own = len(cohort.outcome), dict(zip(scheme.variables, scheme.axes, strict=True))
    sample = np.random.default_rng(0).permutation(rows)[:FITTED_ROWS]
    faint = np.sqrt(OTHERS_VARIANCE / max(len(cohort.variables) - len(own), 1))
    axes = []
    for variable, column in zip(cohort.variables, cohort.values.T, strict=True):
        axis = own.get(variable.name) or Axis.of(variable, column)
        axes.append(axis if variable.name in own else Axis(axis.edges, faint * axis.points))
    blocks = [axis.coordinates(c) for axis, c in zip(axes, cohort.values[sample].T, strict=True)]
    # The row of zeros gives a cohort of one variable its second direction.
    fitted = np.vstack([*blocks, np.zeros(len(sample))]).T
    directions = PCA(2, random_state=0).fit(fitted).components_
    edges = np.cumsum([len(block) for block in blocks])
    places = np.zeros((rows, 2))
    for axis, column, part in zip(
        axes, cohort.values.T, np.hsplit(directions, edges), strict=False
    ):
        places += (part @ axis.points).T[axis.codes(column)]
    return places
