"""Inner held-out estimates -> one fitness a subset. Lower is better."""

from collections.abc import Callable

import numpy as np

from fsdash.arrays import Floats, Indices

# Estimates (subsets x rows), outcome, subset sizes, number of variables in the cohort.
Fitness = Callable[[Floats, Indices, Indices, int], Floats]

# A variable must add this share of what the panel already explains. A share, not a fixed
# amount, so that a weak or rare outcome is not stripped of its variables.
COST_OF_A_VARIABLE = 0.0045


def brier_fitness(estimates: Floats, outcome: Indices, sizes: Indices, variables: int) -> Floats:
    """One minus the Brier skill, with the skill discounted for each variable used."""
    errors = estimates - outcome.astype(estimates.dtype)
    prevalence = outcome.sum() / len(outcome)
    brier = np.einsum("ij,ij->i", errors, errors) / len(outcome)
    skill = 1 - brier / (prevalence * (1 - prevalence))
    return 1 - skill * np.exp(-np.sign(skill) * COST_OF_A_VARIABLE * sizes)


def rescaled_brier_fitness(
    estimates: Floats, outcome: Indices, sizes: Indices, variables: int
) -> Floats:
    """After the best rising line, as the final model's calibration will allow.

    Otherwise a noisy classifier does best by choosing variables that say nothing.
    """
    centred = estimates - estimates.mean(axis=1, keepdims=True)
    spread = np.einsum("ij,ij->i", centred, centred) + 1e-12
    slopes = np.maximum(centred @ (outcome - outcome.mean()), 0) / spread
    return brier_fitness(outcome.mean() + slopes[:, None] * centred, outcome, sizes, variables)


def error_fitness(estimates: Floats, outcome: Indices, sizes: Indices, variables: int) -> Floats:
    errors = np.count_nonzero((estimates > 0.5) != (outcome == 1), axis=1) / len(outcome)
    return 0.99 * errors + 0.01 * sizes / variables
