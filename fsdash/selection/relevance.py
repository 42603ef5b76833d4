"""A quick, stable ranking of variables, from which a guided search starts."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import enet_path

from fsdash.arrays import Indices, Mask
from fsdash.cohort.encoding import Design

# Mostly ridge, so that correlated variables rise together and the order is steady.
L1_RATIO = 0.05
PATH = np.logspace(0, -1.4, 12)
BEND_WEIGHT = 0.5


def rank_variables(design: Design, outcome: Indices, locked: Mask) -> Indices:
    """Locked variables, then the others by their weight along an elastic-net path.

    Each column comes with its absolute value, so that a U-shaped risk ranks too.
    """
    inputs = np.asfortranarray(np.hstack([design.matrix, BEND_WEIGHT * np.abs(design.matrix)]))
    inputs -= inputs.mean(axis=0)
    owners = np.tile(design.owners, 2)
    target = (outcome - outcome.mean()) / outcome.std()
    marginal = np.abs(target @ inputs) / len(target)
    alphas = max(marginal.max(), 1e-9) / L1_RATIO * PATH
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        _, path, _ = enet_path(inputs, target, l1_ratio=L1_RATIO, alphas=alphas, tol=1e-3)
    weight = np.bincount(owners, (path**2).sum(axis=1))
    return np.lexsort((-np.bincount(owners, marginal), -weight, ~locked))
