"""KELM as published (Huang et al. 2012): kernel ridge regression with no intercept."""

from itertools import pairwise
from typing import ClassVar

import numpy as np
from scipy.linalg import get_blas_funcs, get_lapack_funcs, solve

from fsdash.arrays import Floats, Indices, Mask
from fsdash.learners.base import MarginLearner, SubsetScorer, Weights, one_by_one
from fsdash.learners.cost import COSTS
from fsdash.learners.distances import kernel_sum, rbf_kernel
from fsdash.validation.folds import InnerFolds

# Past these, single precision loses the answer: to ill-conditioning, or to underflow.
LARGEST_SINGLE_PRECISION_C = 64
LARGEST_SINGLE_PRECISION_GAMMA = 8
# A narrow kernel scores everyone near 0. What is left is then the rounding of the patient's own
# outcome, and its sign would give that outcome away.
ROUNDING = 1e-5
LARGEST_DIRECT_INVERSE = 64


class ExactKELM(MarginLearner):
    """The kernel is exp(-gamma * mean squared difference), on inputs scaled to [-1, 1]."""

    keeps_patient_rows = True
    search_rows = 1000
    tunable: ClassVar = {"C": (-10, 10), "gamma": (-10, 10)}

    def __init__(self, C: float = 8.0, gamma: float = 1.0) -> None:
        self.C = C
        self.gamma = gamma

    def check_size(self, rows: int) -> None:
        COSTS["kelm paper"].check_size(rows)

    def train(self, inputs: Floats, outcome: Indices) -> Weights:
        system = self._system(inputs)
        coefficients = solve(system, 2.0 * outcome - 1, assume_a="pos", overwrite_a=True)
        return {"rows": inputs.copy(), "gamma": np.array(self.gamma), "coefficients": coefficients}

    @staticmethod
    def scores(weights: Weights, inputs: Floats) -> Floats:
        return kernel_sum(weights, inputs)

    def subset_scorer(self, inputs: Floats, outcome: Indices, folds: InnerFolds) -> SubsetScorer:
        """With G the system's inverse, a fold's held-out residuals are inv(G_ff) (G y)_f."""
        order, edges = folds.sorted_rows()
        restore = np.argsort(order)
        columns_first, signs = np.ascontiguousarray(inputs[order].T), 2 * outcome[order] - 1

        def score(columns: Mask) -> Floats:
            mild = self.C <= LARGEST_SINGLE_PRECISION_C
            mild &= self.gamma <= LARGEST_SINGLE_PRECISION_GAMMA
            target = signs.astype(np.float32 if mild else np.float64)
            cholesky, solve_block = get_lapack_funcs(("potrf", "posv"), (target,))
            system = self._system(columns_first[columns].astype(target.dtype).T)
            inverse_factor = _invert_lower(cholesky(system.T, lower=True, overwrite_a=True)[0])
            residual = (inverse_factor @ target) @ inverse_factor
            for start, stop in pairwise(edges):
                block = inverse_factor[start:, start:stop]
                residual[start:stop] = solve_block(block.T @ block, residual[start:stop])[1]
            held_out = (target - residual)[restore]
            return np.where(np.abs(held_out) < ROUNDING, 0, held_out)

        return one_by_one(score)

    def _system(self, inputs: Floats) -> Floats:
        system = rbf_kernel(inputs, inputs, self.gamma)
        system.flat[:: len(system) + 1] = 1 + 1 / self.C
        return system


def _invert_lower(factor: Floats) -> Floats:
    """In place and by halves, which takes about two thirds of the time of LAPACK's own."""
    if len(factor) <= LARGEST_DIRECT_INVERSE:
        factor[:] = get_lapack_funcs("trtri", (factor,))(factor, lower=True)[0]
        return factor
    half, times = len(factor) // 2, get_blas_funcs("trmm", (factor,))
    first, second = _invert_lower(factor[:half, :half]), _invert_lower(factor[half:, half:])
    corner = times(1, first, factor[half:, :half], side=1, lower=True)
    factor[half:, :half] = times(-1, second, corner, lower=True, overwrite_b=True)
    return factor
