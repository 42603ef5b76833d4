"""Decision trees as plain arrays: written from scikit-learn's, and read without it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fsdash.arrays import Floats, Indices
from fsdash.learners.base import Weights

# No leaf describes fewer training rows than this, so a tree holds no patient's row.
SMALLEST_LEAF = 5
DEEPEST = 32
# Paths followed at once: few enough to stay in the processor's cache.
BLOCK_PATHS = 32_768
STEPS_BETWEEN_SWEEPS = 4


def leaf_risks(events: Floats, rows: Floats, prevalence: float, alone: bool = True) -> Floats:
    """Shrunk toward the prevalence, so never 0 or 1.

    A tree that stands `alone` adds average patients until it has added one of the rarer outcome.
    A forest's averaging does that work, so its trees add just one patient.
    """
    added = 1 / min(prevalence, 1 - prevalence) if alone else 1
    return (events + added * prevalence) / (rows + added)


def node_risks(tree: Any, prevalence: float, alone: bool = False) -> Floats:
    """For the `tree_` of a regression on 0 and 1, whose splits are those of the Gini index."""
    rows = tree.weighted_n_node_samples
    return leaf_risks(tree.value[:, 0, 0] * rows, rows, prevalence, alone)


def tree_arrays(tree: Any, risks: Floats, is_leaf: Floats | None = None) -> Weights:
    """A leaf is its own child. Nodes below those marked `is_leaf` are dropped."""
    nodes = np.arange(tree.node_count)
    children = np.column_stack([tree.children_left, tree.children_right])
    kept = np.ones(len(nodes), bool)
    if is_leaf is None:
        is_leaf = children[:, 0] < 0
    else:
        for node in np.flatnonzero(children[:, 0] >= 0):
            kept[children[node]] = kept[node] and not is_leaf[node]
    children = np.where(is_leaf[:, None], nodes[:, None], children)
    return {
        "roots": np.zeros(1, np.int32),
        "children": (kept.cumsum() - 1)[children[kept]].astype(np.int32),
        "columns": np.where(is_leaf, 0, tree.feature)[kept].astype(np.int32),
        "cuts": np.where(is_leaf, 0, tree.threshold)[kept],
        "risks": risks[kept],
    }


def join_trees(trees: Sequence[Weights]) -> Weights:
    sizes = [len(tree["risks"]) for tree in trees]
    joined = {name: np.concatenate([tree[name] for tree in trees]) for name in trees[0]}
    joined["roots"] = np.cumsum([0, *sizes[:-1]], dtype=np.int32)
    joined["children"] += np.repeat(joined["roots"], sizes)[:, None]
    return joined


def mean_risk(weights: Weights, inputs: Floats) -> Floats:
    """Over the trees, of the leaf that each row reaches."""
    _check(weights, inputs.shape[1])
    roots, children, columns = (
        weights[name].astype(np.intp).ravel() for name in ("roots", "children", "columns")
    )
    # scikit-learn rounds to single precision before it compares.
    values = np.ascontiguousarray(inputs, np.float32)
    total = np.zeros(len(values))
    for at in range(0, len(values), BLOCK_PATHS // 8):
        block = values[at : at + BLOCK_PATHS // 8]
        together = BLOCK_PATHS // len(block)
        for first in range(0, len(roots), together):
            leaves = _descend(roots[first : first + together], children, columns, weights, block)
            for risks in weights["risks"].take(leaves):  # in one order, whatever the block's size
                total[at : at + len(block)] += risks
    return total / len(roots)


def _descend(
    roots: Indices, children: Indices, columns: Indices, weights: Weights, block: Floats
) -> Indices:
    """Trees x rows. Paths that have ended are swept out now and then."""
    cuts, cells = weights["cuts"], block.ravel()
    nodes = np.repeat(roots, len(block))
    starts = np.tile(np.arange(len(block)) * block.shape[1], len(roots))
    leaves, paths = nodes.copy(), np.arange(len(nodes))
    for _ in range(DEEPEST // STEPS_BETWEEN_SWEEPS):
        for _ in range(STEPS_BETWEEN_SWEEPS):
            higher = cells.take(starts + columns.take(nodes)) > cuts.take(nodes)
            nodes = children.take(2 * nodes + higher)
        leaves[paths] = nodes
        going = np.flatnonzero(children.take(2 * nodes) != nodes)
        if not len(going):
            break
        nodes, starts, paths = nodes.take(going), starts.take(going), paths.take(going)
    return leaves.reshape(len(roots), -1)


def _check(weights: Weights, width: int) -> None:
    """The arrays may come from a file. A fault must show at once, not for some later patient."""
    roots, children, columns, cuts, risks = (
        weights[name] for name in ("roots", "children", "columns", "cuts", "risks")
    )
    count = len(risks)
    sound = (
        children.shape == (count, 2)
        and columns.shape == cuts.shape == risks.shape == (count,)
        and 0 <= roots.min() <= roots.max() < count
        and 0 <= columns.min() <= columns.max() < width
        and 0 < risks.min() <= risks.max() < 1
        and children.max() < count
        and np.isfinite(cuts).all()
    )
    if sound:
        left, right = children.T - np.arange(count)
        sound = (((left > 0) & (right > 0)) | ((left == 0) & (right == 0))).all()
    if not sound:
        raise ValueError("These arrays do not form decision trees.")
