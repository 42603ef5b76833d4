"""How far a variable differs between patients with and without the event."""

from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats, Indices

FEWEST_EXPECTED = 5


@dataclass(frozen=True)
class Difference:
    """`standardised` is event minus no event, and has no sign for three or more levels."""

    test: str = ""
    p: float = np.nan
    standardised: float = np.nan


def mean_difference(with_event: Floats, without: Floats) -> Difference:
    # SciPy's statistics take a second to load, which a page should not spend before it must.
    from scipy.special import stdtr

    groups = (with_event, without)
    sizes = np.array([len(group) for group in groups])
    if sizes.min() < 2 or not any(np.ptp(group) for group in groups):
        return Difference()
    variances = np.array([group.var(ddof=1) for group in groups])
    gap, errors = with_event.mean() - without.mean(), variances / sizes
    freedom = 1 / ((errors / errors.sum()) ** 2 / (sizes - 1)).sum()
    p = 2 * stdtr(freedom, -abs(gap) / np.sqrt(errors.sum()))
    return Difference("Welch's t", float(p), float(gap / np.sqrt(variances.mean())))


def level_difference(counts: Indices) -> Difference:
    """`counts` is 2 x levels, with the event first."""
    from scipy.stats import chi2_contingency, fisher_exact

    counts = counts[:, counts.any(axis=0)]
    if counts.shape[1] < 2 or not counts.any(axis=1).all():
        return Difference()
    result, test = chi2_contingency(counts), "Chi-square"
    if result.expected_freq.min() < FEWEST_EXPECTED:
        exact = counts.shape[1] == 2
        test = "Fisher's exact" if exact else "Chi-square (small counts)"
        result = fisher_exact(counts) if exact else result
    return Difference(test, float(result.pvalue), _standardised_shares(counts))


def _standardised_shares(counts: Indices) -> float:
    """The Mahalanobis distance between the groups' shares; for two levels, the usual formula."""
    shares = (counts / counts.sum(axis=1, keepdims=True))[:, 1:]
    gap = shares[0] - shares[1]
    covariance = np.mean([np.diag(each) - np.outer(each, each) for each in shares], axis=0)
    # With no level in common, the groups are infinitely far apart.
    overlap = counts.all(axis=0).any()
    distance = np.sqrt(gap @ np.linalg.pinv(covariance) @ gap) if overlap else np.inf
    return float(np.copysign(distance, gap[0]) if len(gap) == 1 else distance)
