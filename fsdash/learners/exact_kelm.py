"""KELM as published (Huang et al. 2012): kernel ridge regression with no intercept."""

from itertools import pairwise

import numpy as np
from scipy.linalg import get_lapack_funcs, solve

from fsdash.arrays import Floats, Indices, Mask
from fsdash.errors import InputError
from fsdash.learners.base import MarginLearner, SubsetScorer, Weights, one_by_one
from fsdash.learners.distances import in_blocks, rbf_kernel
from fsdash.validation.folds import InnerFolds

MOST_ROWS = 5000
# Past this the kernel matrix is too ill-conditioned for single precision.
LARGEST_SINGLE_PRECISION_C = 64


class ExactKELM(MarginLearner):
    """The kernel is exp(-gamma * mean squared difference), on inputs scaled to [-1, 1]."""

    keeps_patient_rows = True

    def __init__(self, C: float = 8.0, gamma: float = 1.0) -> None:
        self.C = C
        self.gamma = gamma

    def check_size(self, rows: int) -> None:
        if rows > MOST_ROWS:
            raise InputError(
                f"Exact KELM compares every pair of patients, and takes at most {MOST_ROWS:,}; "
                f"this cohort has {rows:,}. Use KELM with the recommended preset."
            )

    def train(self, inputs: Floats, outcome: Indices) -> Weights:
        system = self._system(inputs)
        coefficients = solve(system, 2.0 * outcome - 1, assume_a="pos", overwrite_a=True)
        return {"rows": inputs.copy(), "gamma": np.array(self.gamma), "coefficients": coefficients}

    @staticmethod
    def scores(weights: Weights, inputs: Floats) -> Floats:
        rows, gamma = weights["rows"], float(weights["gamma"])
        return in_blocks(
            lambda block: rbf_kernel(block, rows, gamma) @ weights["coefficients"],
            inputs,
            len(rows),
        )

    def subset_scorer(self, inputs: Floats, outcome: Indices, folds: InnerFolds) -> SubsetScorer:
        """With G the system's inverse, a fold's held-out residuals are inv(G_ff) (G y)_f."""
        precision = np.float32 if self.C <= LARGEST_SINGLE_PRECISION_C else np.float64
        order, edges = folds.sorted_rows()
        restore = np.argsort(order)
        columns_first = np.ascontiguousarray(inputs[order].T, precision)
        target = (2 * outcome[order] - 1).astype(precision)
        cholesky, solve_block = get_lapack_funcs(("potrf", "posv"), (target,))

        def score(columns: Mask) -> Floats:
            system = self._system(columns_first[columns].T)
            inverse_factor = _invert_lower(cholesky(system.T, lower=True, overwrite_a=True)[0])
            residual = (inverse_factor @ target) @ inverse_factor
            for start, stop in pairwise(edges):
                block = inverse_factor[start:, start:stop]
                residual[start:stop] = solve_block(block.T @ block, residual[start:stop])[1]
            return (target - residual)[restore]

        return one_by_one(score)

    def _system(self, inputs: Floats) -> Floats:
        system = rbf_kernel(inputs, inputs, self.gamma)
        system.flat[:: len(system) + 1] = 1 + 1 / self.C
        return system


def _invert_lower(factor: Floats) -> Floats:
    return get_lapack_funcs("trtri", (factor,))(factor, lower=True, overwrite_c=True)[0]
