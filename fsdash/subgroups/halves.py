"""The patients on whom groups are found, and those on whom they are tested."""

from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Indices
from fsdash.errors import InputError
from fsdash.validation.folds import FEWEST_IN_A_CLASS, assign_folds, derived_seed


@dataclass(frozen=True)
class Halves:
    """Rows, one for each patient, in random order."""

    discovery: Indices
    held_out: Indices


def one_row_each(patients: Indices, seed: int) -> Indices:
    """A row of each patient, drawn blind to the outcome, so that no test counts anyone twice."""
    shuffled = np.random.default_rng(derived_seed(seed, 0)).permutation(len(patients))
    return shuffled[np.sort(np.unique(patients[shuffled], return_index=True)[1])]


def split_in_halves(outcome: Indices, patients: Indices, seed: int) -> Halves:
    rows = one_row_each(patients, seed)
    others, events = np.bincount(outcome[rows], minlength=2)
    if min(others, events) < FEWEST_IN_A_CLASS:
        raise InputError(
            f"This cohort is too small to find or confirm a cluster: {events:,} patients had the "
            f"event and {others:,} did not. At least {FEWEST_IN_A_CLASS} of each are needed."
        )
    half = assign_folds(outcome[rows], patients[rows], 2, derived_seed(seed, 1))
    return Halves(rows[half == 0], rows[half == 1])
