"""Held-out predictions, and intervals that resample the patients behind them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats, Indices
from fsdash.validation.ranking import Ranking, ratio

# Row weights (rows x resamples) -> a value for each resample, on the last axis.
Statistic = Callable[[Floats], Floats]

ALPHA = 0.05
MOST_RESAMPLES, FEWEST_RESAMPLES = 1000, 200
RESAMPLED_CELLS = 10_000_000
BLOCK_CELLS = 1_000_000


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, draws: Floats) -> "Estimate":
        """From the cohort's own value, followed by those of its resamples."""
        resampled = draws[1:][np.isfinite(draws[1:])]
        low, high = np.quantile(resampled, [0.025, 0.975]) if len(resampled) else (np.nan, np.nan)
        return cls(float(draws[0]), float(low), float(high))

    def text(self, spec: str = ".2f") -> str:
        if np.isnan(self.value):
            return "not defined"
        spec = f"z{spec}" if spec.startswith(".") else spec  # never "-0.00"
        return f"{self.value:{spec}} (95% CI {self.low:{spec}} to {self.high:{spec}})"

    def compact(self, spec: str = ".3f") -> str:
        """For a table whose heading says what the interval is."""
        return self.text(spec).replace("95% CI ", "")


def above_chance(auc: Estimate) -> bool:
    """For a cross-validated AUC. Folds learn from each other's patients, which about doubles
    the variance of a useless model's AUC beyond what resampling its predictions shows.
    """
    return auc.value - 0.5 > 2**0.5 * (auc.value - auc.low)


@dataclass(frozen=True)
class HeldOut:
    """Who was held out when. Predictions that go with it are repeats x rows, like `folds`."""

    outcome: Indices
    patients: Indices
    folds: Indices

    def splits(self) -> list[tuple[int, int, Indices]]:
        """Repeat, fold and held-out rows."""
        return [
            (repeat, fold, np.flatnonzero(assigned == fold))
            for repeat, assigned in enumerate(self.folds)
            for fold in range(assigned.max() + 1)
        ]

    def gather(self, by_split: list[Floats]) -> Floats:
        """Each split's predictions, put back in row order."""
        predictions = np.empty(self.folds.shape)
        for (repeat, _, rows), values in zip(self.splits(), by_split, strict=True):
            predictions[repeat, rows] = values
        return predictions

    def auc(self, predictions: Floats) -> Statistic:
        """Compares patients within a fold only. Rows with a NaN prediction are passed over.

        Pooling would compare risks from different models, which biases the AUC downward.
        """
        rankings = []
        for repeat, _, rows in self.splits():
            rows = rows[~np.isnan(predictions[repeat, rows])]
            if len(rows):
                rankings.append((rows, Ranking(predictions[repeat, rows], self.outcome[rows])))
        return lambda weights: ratio(
            *np.sum([ranking.concordance(weights[rows]) for rows, ranking in rankings], axis=0)
        )

    def value(self, statistic: Statistic) -> float:
        return float(statistic(np.ones((len(self.outcome), 1)))[0])

    def resample(self, statistics: dict[str, Statistic], seed: int) -> dict[str, Floats]:
        """Each statistic on the cohort itself, then on the same bootstrap resamples.

        A patient is drawn with all their rows and repeats, so repeats do not narrow an interval.
        """
        _, patient = np.unique(self.patients, return_inverse=True)
        people, rows = patient.max() + 1, len(patient)
        total = int(np.clip(RESAMPLED_CELLS // self.folds.size, FEWEST_RESAMPLES, MOST_RESAMPLES))
        rng = np.random.default_rng(seed)
        draws = {name: [measure(np.ones((rows, 1)))] for name, measure in statistics.items()}
        step = max(8, BLOCK_CELLS // rows)
        for done in range(0, total, step):
            picks = rng.integers(people, size=(min(step, total - done), people))
            counts = np.array([np.bincount(pick, minlength=people) for pick in picks], np.float32)
            weights = np.ascontiguousarray(counts.T[patient])
            for name, measure in statistics.items():
                draws[name].append(measure(weights))
        return {name: np.concatenate(values, axis=-1) for name, values in draws.items()}
