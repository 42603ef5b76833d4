"""Ridge regression with an intercept, and its held-out predictions without refitting."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import get_blas_funcs, get_lapack_funcs
from scipy.special import expit, logit

from fsdash.arrays import Floats
from fsdash.validation.folds import InnerFolds

MOST_NEWTON_STEPS = 50
SMALL_STEP = 1e-3
BLOCK_ROWS = 2048


def fit_ridge(features: Floats, target: Floats, penalty: float) -> tuple[Floats, Floats]:
    """Coefficients and intercept. `features` has one feature a row, and is overwritten."""
    means = features.mean(axis=1)
    features -= means[:, None]
    count, rows = features.shape
    if count > rows:  # the same answer, from the smaller system
        gram = features.T @ features + penalty * np.eye(rows)
        coefficients = features @ np.linalg.solve(gram, target - target.mean())
    else:
        gram = features @ features.T + penalty * np.eye(count)
        coefficients = np.linalg.solve(gram, features @ target)
    return coefficients, np.array(target.mean() - means @ coefficients)


def fit_logistic_ridge(features: Floats, outcome: Floats, penalty: float) -> tuple[Floats, Floats]:
    """As `fit_ridge`, for log-odds. Newton steps in NumPy, since a study makes hundreds of fits."""
    means = features.mean(axis=1)
    features -= means[:, None]
    features, restore = fewest_features(features)
    terms = np.vstack([features, np.ones(len(outcome))])
    single = terms.astype(np.float32)
    penalties = np.append(np.full(len(features), penalty), 1e-9)
    fitted = np.append(np.zeros(len(features)), logit((outcome.sum() + 0.5) / (len(outcome) + 1)))

    def judged(trial: Floats) -> tuple[Floats, float]:
        odds = trial @ terms
        softplus = np.maximum(odds, 0) + np.log1p(np.exp(-np.abs(odds)))
        return odds, softplus.sum() - outcome @ odds + penalties @ trial**2 / 2

    odds, loss = judged(fitted)
    for _ in range(MOST_NEWTON_STEPS):
        risk = expit(odds)
        hessian = _weighted_gram(single, risk * (1 - risk)) + np.diag(penalties)
        step = np.linalg.solve(hessian, terms @ (outcome - risk) - penalties * fitted)
        if np.abs(step).max() < SMALL_STEP:
            fitted += step
            break
        # A whole step overshoots, and never recovers, where a rare level has a high risk.
        while (tried := judged(fitted + step))[1] > loss and np.abs(step).max() > SMALL_STEP:
            step /= 2
        fitted, (odds, loss) = fitted + step, tried
    coefficients = restore(fitted[:-1])
    return coefficients, np.array(fitted[-1] - means @ coefficients)


def fewest_features(features: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
    """No more features than rows, and the way back from their coefficients.

    A ridge penalty is blind to a rotation, so any linear model with one is unchanged.
    """
    if len(features) <= features.shape[1]:
        return features, lambda coefficients: coefficients
    basis, rotated = np.linalg.qr(features)
    return rotated, basis.dot


def _weighted_gram(single: Floats, weights: Floats) -> Floats:
    """Single precision will do: a Hessian only aims a step, and the gradient fixes the answer."""
    roots, gram = np.sqrt(weights).astype(np.float32), np.zeros((len(single), len(single)))
    for start in range(0, len(weights), BLOCK_ROWS):
        block = single[:, start : start + BLOCK_ROWS] * roots[start : start + BLOCK_ROWS]
        gram += block @ block.T
    return gram


def held_out_ridge(features: Floats, target: Floats, penalty: float, folds: InnerFolds) -> Floats:
    """Each row's prediction by the fit without it, or without its fold where patients repeat.

    `features` has one feature a row, and is overwritten.
    """
    count, rows = features.shape
    cholesky, invert = get_lapack_funcs(("potrf", "trtri"), (features,))
    multiply = get_blas_funcs("trmm", (features,))
    features -= (features @ np.full(rows, 1 / rows, features.dtype))[:, None]
    gram = features @ features.T
    gram.flat[:: count + 1] += penalty
    inverse_factor = invert(cholesky(gram.T, overwrite_a=True)[0], overwrite_c=True)[0]
    # The hat matrix is basis @ basis.T, plus 1/rows for the intercept.
    basis = multiply(1.0, inverse_factor, features.T, side=1, overwrite_b=True)
    residual = target - target.sum() / rows - basis @ (target @ basis)
    if not folds.patients_repeat:
        return target - residual / (1 - 1 / rows - np.einsum("ij,ij->i", basis, basis))

    basis = np.column_stack([basis, np.full(rows, rows**-0.5)])
    for _, test in folds:
        block = basis[test]  # (I - BB')^-1 by Woodbury, in the smaller feature space
        inner = np.eye(count + 1) - block.T @ block
        residual[test] += block @ np.linalg.solve(inner, residual[test] @ block)
    return target - residual
