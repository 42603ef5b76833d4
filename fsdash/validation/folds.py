"""Stratified folds that keep each patient's rows together."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Indices
from fsdash.errors import InputError

INNER_FOLDS = 5
FEWEST_IN_A_CLASS = 5


def derived_seed(seed: int, *place: int) -> int:
    """A seed for one piece of work that depends on its place, not on who runs it or when."""
    return int(np.random.SeedSequence(seed, spawn_key=place).generate_state(1)[0])


def assign_folds(outcome: Indices, patients: Indices, count: int, seed: int) -> Indices:
    """Each row's fold. Patients are shuffled, sorted by their share of events, and dealt out."""
    _, patient = np.unique(patients, return_inverse=True)
    event_share = np.bincount(patient, outcome) / np.bincount(patient)
    shuffled = np.random.default_rng(seed).permutation(len(event_share))
    dealt = shuffled[np.argsort(event_share[shuffled], kind="stable")]
    return (np.argsort(dealt) % count)[patient]


def outer_folds(
    outcome: Indices, patients: Indices, count: int, repeats: int, seed: int
) -> Indices:
    """Repeats x rows. The same seed gives every analysis the same folds."""
    for label, who in ((1, "had the event"), (0, "are free of the event")):
        have = len(np.unique(patients[outcome == label]))
        if have < max(count, FEWEST_IN_A_CLASS):
            enough = have >= FEWEST_IN_A_CLASS
            advice = f"Use {have} folds or fewer" if enough else "More patients are needed"
            raise InputError(
                f"Too few events for {count} folds: only {have} patients {who}. Each fold needs "
                f"one, and a study at least {FEWEST_IN_A_CLASS}. {advice}."
            )
    seeds = (derived_seed(seed, repeat) for repeat in range(repeats))
    return np.array([assign_folds(outcome, patients, count, each) for each in seeds])


@dataclass(frozen=True)
class InnerFolds:
    """Fixed for a whole search, so that its scores are comparable and can be cached."""

    fold: Indices
    count: int
    patients_repeat: bool

    @classmethod
    def of(cls, outcome: Indices, patients: Indices, seed: int) -> "InnerFolds":
        distinct = len(np.unique(patients))
        count = min(INNER_FOLDS, distinct)
        return cls(assign_folds(outcome, patients, count, seed), count, distinct < len(patients))

    def __iter__(self) -> Iterator[tuple[Indices, Indices]]:
        for fold in range(self.count):
            yield np.flatnonzero(self.fold != fold), np.flatnonzero(self.fold == fold)

    def sorted_rows(self) -> tuple[Indices, list[int]]:
        """An order that puts each fold's rows together, and the edges of the folds in it."""
        return np.argsort(self.fold, kind="stable"), [0, *np.bincount(self.fold).cumsum().tolist()]


def case_control_sample(outcome: Indices, most: int, seed: int) -> Indices:
    """At most `most` rows. The rarer class, which holds the information, gets up to half."""
    if len(outcome) <= most:
        return np.arange(len(outcome))
    rng = np.random.default_rng(seed)
    rare, common = sorted((np.flatnonzero(outcome == label) for label in (0, 1)), key=len)
    kept = rng.permutation(rare)[: most // 2]
    return np.sort(np.concatenate([kept, rng.permutation(common)[: most - len(kept)]]))
