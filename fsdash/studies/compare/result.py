"""The result of a comparison. It holds each fold's scores, and nothing of any one patient."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from fsdash.arrays import Floats
from fsdash.cohort.cohort import CohortCard
from fsdash.selection.stability import nogueira_stability
from fsdash.studies.compare.settings import CompareSettings, Pair
from fsdash.validation import rank_tests
from fsdash.validation.held_out import ALPHA, Estimate

CURVE_POINTS = 40
WINNER_RESAMPLES = 1000


def curve_steps(budget: int) -> Floats:
    """The counts of evaluations at which every search's best fitness is read."""
    return np.linspace(0, budget, CURVE_POINTS + 1)[1:]


@dataclass(frozen=True)
class FoldScore:
    """`pairs` counts the event/non-event pairs behind the AUC. `seconds` is processor time."""

    metrics: dict[str, float]
    pairs: int
    panel: list[int]
    curve: list[float]
    seconds: float


@dataclass(frozen=True)
class Cell:
    """One pair's folds so far, in order. `variables` is the number that it chose from."""

    pair: Pair
    variables: int
    folds: list[FoldScore]

    def by_fold(self, measure: str) -> Floats:
        """A metric, "size" or "seconds"."""
        others = [{"size": len(fold.panel), "seconds": fold.seconds} for fold in self.folds]
        return np.array([(f.metrics | o)[measure] for f, o in zip(self.folds, others, strict=True)])

    @property
    def auc(self) -> float:
        """As a selection study has it: patients are compared within their fold."""
        return float(np.average(self.by_fold("auc"), weights=[fold.pairs for fold in self.folds]))

    @property
    def size(self) -> float:
        return float(self.by_fold("size").mean())

    @property
    def seconds(self) -> float:
        """The median, as a process's first fold also loads the libraries."""
        return float(np.median(self.by_fold("seconds")))

    @property
    def stability(self) -> float | None:
        panels = [np.isin(np.arange(self.variables), fold.panel) for fold in self.folds]
        return nogueira_stability(np.array(panels))

    @property
    def curve(self) -> Floats:
        return np.mean([fold.curve for fold in self.folds], axis=0)


@dataclass(frozen=True)
class Gap:
    """A method's AUC minus the leader's. `p` allows for the leader having been picked."""

    auc: Estimate
    p: float

    @property
    def clear(self) -> bool:
        return self.p < ALPHA


@dataclass(frozen=True)
class CompareResult:
    """`cells` are the finished ones, highest AUC first. A stopped grid has only some."""

    settings: CompareSettings
    cohort: CohortCard
    cells: list[Cell]

    @classmethod
    def of(
        cls, settings: CompareSettings, cohort: CohortCard, cells: list[Cell]
    ) -> "CompareResult":
        finished = [cell for cell in cells if len(cell.folds) == settings.folds * settings.repeats]
        place = {pair: index for index, pair in enumerate(settings.pairs)}
        return cls(settings, cohort, sorted(finished, key=lambda c: (-c.auc, place[c.pair])))

    @property
    def leader(self) -> Cell:
        return self.cells[0]

    @property
    def overlap(self) -> float:
        return rank_tests.fold_overlap(self.settings.folds)

    @cached_property
    def fold_aucs(self) -> dict[str, Floats]:
        return {str(cell.pair): cell.by_fold("auc") for cell in self.cells}

    @cached_property
    def ranks(self) -> rank_tests.Ranks:
        return rank_tests.friedman(self.fold_aucs, overlap=self.overlap)

    @cached_property
    def tallies(self) -> dict[str, rank_tests.Tally]:
        return rank_tests.win_tie_loss(self.fold_aucs, overlap=self.overlap)

    @cached_property
    def gaps(self) -> dict[Pair, Gap]:
        gaps = {}
        for cell in self.cells[1:]:
            by_fold = cell.by_fold("auc") - self.leader.by_fold("auc")
            p = rank_tests.corrected_t_test(by_fold, self.overlap, len(self.cells))
            gaps[cell.pair] = Gap(self._around(cell.auc - self.leader.auc, by_fold), p)
        return gaps

    @property
    def contenders(self) -> list[Cell]:
        """The leader, and the methods that cannot be told from it."""
        return [self.leader, *(cell for cell in self.cells[1:] if not self.gaps[cell.pair].clear)]

    def auc(self, cell: Cell) -> Estimate:
        found = self._around(cell.auc, cell.by_fold("auc"))
        return Estimate(found.value, max(found.low, 0.0), min(found.high, 1.0))

    @property
    def beats_chance(self) -> bool:
        """Of the leader, allowing for its being the highest of all the methods tried."""
        events, rows = self.cohort.events, self.cohort.rows
        # Cross-validation about doubles the variance of a useless score's AUC.
        by_chance = np.sqrt(2 * (rows + 1) / (12 * events * (rows - events)))
        error = max(by_chance, rank_tests.standard_error(self.leader.by_fold("auc"), self.overlap))
        return bool(self.leader.auc - 0.5 > -ndtri(ALPHA / len(self.cells)) * error)

    @cached_property
    def winner_expected_auc(self) -> float:
        """What picking the highest AUC is worth: picked on resampled folds, scored on the rest."""
        folds, rng = self.settings.folds, np.random.default_rng(self.settings.seed)
        picked = rng.multinomial(folds, np.full(folds, 1 / folds), WINNER_RESAMPLES)
        picked = picked[(picked == 0).any(axis=1)]
        unseen = (picked == 0) / (picked == 0).sum(axis=1, keepdims=True)
        # One repeat at a time: the folds of different repeats hold the same patients.
        repeats = np.split(np.array(list(self.fold_aucs.values())), self.settings.repeats, axis=1)
        scores = [(aucs[(picked @ aucs.T).argmax(axis=1)] * unseen).sum(axis=1) for aucs in repeats]
        return min(float(np.mean(scores)), self.leader.auc)

    def _around(self, value: float, by_fold: Floats) -> Estimate:
        mean = rank_tests.corrected_mean(by_fold, self.overlap)
        return Estimate(value, value + mean.low - mean.value, value + mean.high - mean.value)
