"""A 2-D map of the patients, binned so that its size does not grow with the cohort."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fsdash.arrays import Floats, Indices
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.variable import Variable
from fsdash.subgroups.flags import level_text
from fsdash.subgroups.grid import Axis
from fsdash.subgroups.scheme import Scheme

BINS = 56
ROWS_A_CLUSTER = 1000
# The other variables move a patient by about this many SDs: enough to spread out those who are
# alike on the scheme's variables, and too little to blur the clusters.
SPREAD = 0.15
# A direction is named after the variables that make up at least this share of it.
NAMED_SHARE = 0.25


@dataclass(frozen=True)
class PatientMap:
    """`bins` has a row for each cluster in each bin: cluster, x, y, patients and events.

    `directions` says what changes along x, and along y.
    """

    bins: pd.DataFrame
    directions: list[list[str]]


def patient_map(cohort: Cohort, scheme: Scheme, labels: Indices) -> PatientMap:
    # Every cluster has an equal say in the view, or a small one would be looked at end on.
    rng = np.random.default_rng(0)
    sample = np.concatenate(
        [rng.choice(np.flatnonzero(labels == each), ROWS_A_CLUSTER) for each in np.unique(labels)]
    )
    own = scheme.columns(cohort)
    places, parts = _components(list(scheme.axes), cohort.only(own), sample)
    if len(own) < len(cohort.variables):
        others = cohort.only(np.delete(np.arange(len(cohort.variables)), own))
        axes = list(map(Axis.of, others.variables, others.values.T))
        nudges = _components(axes, others, sample)[0][:, ::-1]
        places += SPREAD * nudges / np.maximum(nudges.std(axis=0), 1e-9)

    spans = np.maximum(np.ptp(places, axis=0), 1e-9)
    place = np.floor(BINS * (places - places.min(axis=0)) / spans) @ [1, BINS + 1]
    patients = pd.DataFrame(places, columns=["x", "y"]).assign(cluster=labels, event=cohort.outcome)
    bins = patients.groupby(["cluster", place]).agg(
        x=("x", "mean"), y=("y", "mean"), patients=("event", "size"), events=("event", "sum")
    )
    variables = cohort.only(own).variables
    directions = [_direction(variables, [part[:, way] for part in parts]) for way in (0, 1)]
    return PatientMap(bins.reset_index("cluster"), directions)


def _components(axes: list[Axis], cohort: Cohort, sample: Indices) -> tuple[Floats, list[Floats]]:
    """Each row's first two principal components, and each variable's loadings on them.

    They are summed a variable at a time, to spare memory. One that does not exist is all 0.
    """
    blocks = [axis.coordinates(c) for axis, c in zip(axes, cohort.values[sample].T, strict=True)]
    variances, vectors = np.linalg.eigh(np.atleast_2d(np.cov(np.vstack(blocks))))
    leading = (vectors * (variances > 1e-9))[:, ::-1][:, :2]
    # Signs are arbitrary, so let each direction rise with its largest part.
    leading *= np.sign(leading[np.abs(leading).argmax(axis=0), range(leading.shape[1])])
    directions = np.pad(leading, [(0, 0), (0, 2 - leading.shape[1])])
    parts = np.vsplit(directions, np.cumsum([len(block) for block in blocks])[:-1])
    places = np.zeros((len(cohort.outcome), 2))
    for axis, column, part in zip(axes, cohort.values.T, parts, strict=True):
        places += (axis.points.T @ part)[axis.codes(column)]
    return places, parts


def _direction(variables: tuple[Variable, ...], loadings: list[Floats]) -> list[str]:
    shares = np.array([(each**2).sum() for each in loadings])
    leading = [index for index in np.argsort(-shares)[:2] if shares[index] >= NAMED_SHARE]
    if not leading:
        return ["A blend of the scheme's variables" if shares.any() else "The other variables"]
    return [f"{_far_end(variables[index], loadings[index])} →" for index in leading]


def _far_end(variable: Variable, loadings: Floats) -> str:
    if variable.is_number:
        return f"{'higher' if loadings[0] > 0 else 'lower'} {variable.name}"
    return level_text(variable, int(loadings.argmax() if len(loadings) > 1 else loadings[0] > 0))
