"""SHAP values of any risk function: one for each variable, adding up to the risk."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.random import mtrand

from fsdash.arrays import Floats, Indices

# Every coalition of up to 9 variables fits in this, and their values are then exact.
COALITIONS = 512
# Coalitions come in complementary pairs, and the regression needs a pair for each variable.
FEWEST_COALITIONS_A_VARIABLE = 4
BLOCK_CELLS = 500_000

_GLOBAL_GENERATOR = threading.Lock()


@dataclass(frozen=True)
class Explanation:
    """`base` plus a row of `values` (rows x variables) is that row's risk."""

    base: float
    values: Floats

    @property
    def risks(self) -> Floats:
        return self.base + self.values.sum(axis=1)


def shap_values(
    risk: Callable[[Floats], Floats],
    rows: Floats,
    background: Floats,
    seed: int = 0,
    weights: Floats | None = None,
    coalitions: int = COALITIONS,
    owners: Indices | None = None,
) -> Explanation:
    """Explain `rows` against `background`, whose mean risk (by `weights`) is the base.

    `risk` is called on about rows x background x coalitions rows. KernelExplainer is the one
    model-agnostic explainer that compiles nothing at its first call. It is shown only which
    variables are the patient's own, so that one set of coalitions serves every row, and a
    missing value is a value like any other.

    Where a variable has several columns, `owners` gives each column's variable.
    """
    from shap import KernelExplainer

    owners = np.arange(rows.shape[1]) if owners is None else owners
    count = int(owners.max()) + 1

    def mean_risks(coalition_rows: Floats) -> Floats:
        own = coalition_rows.astype(bool)[:, owners]
        means = np.empty(len(own) * len(rows))
        step = max(1, BLOCK_CELLS // background.size)
        for start in range(0, len(means), step):
            pairs = np.arange(start, min(start + step, len(means)))
            coalition, row = np.divmod(pairs, len(rows))
            mixed = np.where(own[coalition, None], rows[row, None], background)
            risks = risk(mixed.reshape(-1, len(owners))).reshape(len(pairs), -1)
            means[pairs] = np.average(risks, axis=1, weights=weights)
        return means.reshape(len(own), len(rows))

    samples = coalitions_needed(count, coalitions)
    with _seeded(seed):
        explainer = KernelExplainer(mean_risks, np.zeros((1, count)))
        # By default shap keeps ten variables and gives the others 0.
        values = explainer.shap_values(np.ones(count), nsamples=samples, l1_reg=False)
    return Explanation(float(explainer.expected_value[0]), values.reshape(count, len(rows)).T)


def coalitions_needed(variables: int, wanted: int = COALITIONS) -> int:
    return min(2**variables, max(wanted, FEWEST_COALITIONS_A_VARIABLE * variables))


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """shap draws from NumPy's global generator, which a server's threads share."""
    with _GLOBAL_GENERATOR:
        before = mtrand.get_bit_generator()
        mtrand.set_bit_generator(np.random.MT19937(seed))
        try:
            yield
        finally:
            mtrand.set_bit_generator(before)
