"""Weighted K-means with no random start. Points are coordinates x cells."""

from collections.abc import Iterator

import numpy as np

from fsdash.arrays import Floats, Indices

MOST_ITERATIONS = 50
# Centres that move less than this, in squared SDs, have settled.
TOLERANCE = 1e-3
# A centre is then never one patient's values.
FEWEST_IN_A_CLUSTER = 5


def nearest(points: Floats, centres: Floats) -> Indices:
    """The first centre wins a tie."""
    closeness = centres @ points
    closeness -= 0.5 * (centres * centres).sum(axis=1, keepdims=True)
    # The same as argmax, which is several times slower along so short an axis.
    last = len(centres) - 1
    countdown = np.arange(last, -1, -1, dtype=np.min_scalar_type(last))[:, None]
    return last - ((closeness == closeness.max(axis=0)) * countdown).max(axis=0).astype(int)


def growing_centres(
    points: Floats, weights: Floats, patients: Floats, most: int
) -> Iterator[Floats]:
    """Centres for K = 2, 3, ... `most`. Each K starts from the last, with one cluster split.

    It ends early when no cluster can be split.
    """
    weighted = np.vstack([points * weights, weights, patients]).T
    labels = np.zeros(len(weights), int)
    centres = _means(weighted, labels, 1)[0]
    for count in range(2, most + 1):
        upper = _best_split(points, weights, patients, labels, centres)
        if upper is None:
            return
        labels = np.where(upper, count - 1, labels)
        centres = _means(weighted, labels, count)[0]
        for _ in range(MOST_ITERATIONS):
            moved_labels = nearest(points, centres)
            moved, sizes = _means(weighted, moved_labels, count)
            if sizes.min() < FEWEST_IN_A_CLUSTER:
                break
            shift = ((moved - centres) ** 2).sum()
            labels, centres = moved_labels, moved
            if shift < TOLERANCE:
                break
        yield centres


def _means(weighted: Floats, labels: Indices, count: int) -> tuple[Floats, Floats]:
    sums = _members(labels, count) @ weighted
    return sums[:, :-2] / np.maximum(sums[:, -2:-1], 1e-9), sums[:, -1]


def _members(labels: Indices, count: int) -> Floats:
    return (labels == np.arange(count)[:, None]).astype(float)


def _best_split(
    points: Floats, weights: Floats, patients: Floats, labels: Indices, centres: Floats
) -> Floats | None:
    """The cells above their centre, in the cluster and coordinate where that gains most."""
    members = _members(labels, len(centres))
    offsets = points.T - centres.take(labels, axis=0)
    above = offsets > 1e-9

    def sides(counts: Floats) -> tuple[Floats, Floats]:
        upper = (members * counts) @ above
        return upper, (members @ counts)[:, None] - upper

    allowed = np.minimum(*sides(patients)) >= FEWEST_IN_A_CLUSTER
    if not allowed.any():
        return None
    upper, lower = sides(weights)
    pull = (members * weights) @ (offsets * above)
    gain = pull**2 * (upper + lower) / np.maximum(upper * lower, 1e-9)
    # Standardised flags tie exactly. Rounding lets the first win on every machine.
    cluster, coordinate = divmod(int((gain * allowed).round(4).argmax()), len(points))
    return (labels == cluster) & above[:, coordinate]
