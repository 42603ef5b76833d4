"""Frequent combinations of yes/no variables, in cases and in controls."""

import math
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy.stats import hypergeom

from fsdash.arrays import Floats, Indices, Mask
from fsdash.cohort.cohort import Cohort
from fsdash.subgroups.flags import yes_level
from fsdash.subgroups.halves import one_row_each

LONGEST = 4
USUAL_SUPPORT = 0.01
FEWEST_PATIENTS = 5
# A larger group is mined in a sample of this size, at a lower support, and then counted in full.
MINED_PATIENTS = 5000
# Longer combinations multiply with the frequent pairs, so the support rises until these remain.
MOST_PAIRS = 200


@dataclass(frozen=True)
class Combination:
    """`cases` have every member. `cases_known` have every member recorded. Controls likewise."""

    members: tuple[str, ...]
    cases: int
    cases_known: int
    controls: int
    controls_known: int
    p: float
    p_adjusted: float

    def __str__(self) -> str:
        return " + ".join(self.members)

    @property
    def in_cases(self) -> float:
        return self.cases / self.cases_known if self.cases_known else math.nan

    @property
    def in_controls(self) -> float:
        return self.controls / self.controls_known if self.controls_known else math.nan

    @property
    def ratio(self) -> float:
        return self.in_cases / self.in_controls if self.in_controls else math.inf


@dataclass(frozen=True)
class Combinations:
    """`found` is by length, then by prevalence in cases. `support` is the one used for 2 to 4."""

    flags: list[str]
    support: float
    found: list[Combination]

    def of_length(self, length: int) -> list[Combination]:
        return [each for each in self.found if len(each.members) == length]


def find_combinations(
    cohort: Cohort, support: float = USUAL_SUPPORT, seed: int = 0
) -> Combinations:
    """Those present in at least `support` of the cases, or of the controls."""
    yes = {i: level for i, v in enumerate(cohort.variables) if (level := yes_level(v)) is not None}
    if not yes:
        return Combinations([], support, [])
    flags = cohort.only(np.array(list(yes))).take(one_row_each(cohort.patients, seed))
    groups = [flags.values[flags.outcome == label] for label in (1, 0)]
    present = [values == list(yes.values()) for values in groups]
    raised = max(support, *map(_affordable_support, present))
    mined = set(chain(*(_mine(each, raised) for each in present)))
    itemsets = sorted(mined | {(flag,) for flag in range(len(yes))})
    have = np.array([_count(each, itemsets) for each in present])
    known = np.array([_count(~np.isnan(values), itemsets) for values in groups])

    needed = np.outer(list(map(len, groups)), [raised if s[1:] else support for s in itemsets])
    kept = np.flatnonzero((have >= np.maximum(needed, FEWEST_PATIENTS)).any(axis=0))
    names, found = flags.names, []
    for index, p in zip(kept, _fisher(have[:, kept], known[:, kept]).tolist(), strict=True):
        members = tuple(names[flag] for flag in itemsets[index])
        # Being frequent in cases is itself a look at the outcome, so all possible ones count.
        possible = min(LONGEST, len(names)) * math.comb(len(names), len(members))
        cases, controls = have[:, index].tolist()
        of_cases, of_controls = known[:, index].tolist()
        adjusted = min(1.0, p * possible)
        found.append(Combination(members, cases, of_cases, controls, of_controls, p, adjusted))
    found.sort(key=lambda each: (len(each.members), -each.cases))
    return Combinations(names, raised, found)


def _affordable_support(present: Mask) -> float:
    sample = present[:MINED_PATIENTS].astype(np.float32)
    pairs = np.sort((sample.T @ sample)[np.triu_indices(sample.shape[1], 1)])
    if len(pairs) <= MOST_PAIRS or pairs[-MOST_PAIRS - 1] < FEWEST_PATIENTS:
        return 0.0
    return float(pairs[-MOST_PAIRS - 1] + 1) / len(sample)


def _mine(present: Mask, support: float) -> list[tuple[int, ...]]:
    from efficient_apriori import itemsets_from_transactions

    floor = max(support, FEWEST_PATIENTS / max(len(present), 1))
    if floor > 1:
        return []
    if len(present) > MINED_PATIENTS:
        # The margin is about five standard errors of the sample's share.
        margin = 5 * math.sqrt(floor * (1 - floor) / MINED_PATIENTS)
        present, floor = present[:MINED_PATIENTS], max(floor / 2, floor - margin)
    patients = [np.flatnonzero(row).tolist() for row in present]
    by_length, _ = itemsets_from_transactions(patients, floor * (1 - 1e-9), LONGEST)
    return list(chain(*by_length.values()))


def _count(marks: Mask, itemsets: list[tuple[int, ...]]) -> Indices:
    bits = np.packbits(np.ascontiguousarray(marks.T), axis=1)
    shared = (np.bitwise_and.reduce(bits[list(each)]) for each in itemsets)
    return np.array([np.bitwise_count(each).sum() for each in shared], int)


def _fisher(have: Indices, known: Indices) -> Floats:
    """Two-sided, as twice the smaller tail."""
    law = (known.sum(axis=0), have.sum(axis=0), known[0])
    tails = hypergeom.sf(have[0] - 1, *law), hypergeom.cdf(have[0], *law)
    return np.minimum(2 * np.minimum(*tails), 1)
