"""What each classifier costs, known without importing it.

The timings are fixed here, so that a default budget never depends on the machine.
`python -m benchmarks.classifier_costs` measures them again.
"""

from dataclasses import dataclass

import numpy as np

from fsdash.errors import InputError

TIMED_WIDTH = 12


@dataclass(frozen=True)
class Cost:
    """Milliseconds on one core at each count of `rows`, with TIMED_WIDTH variables."""

    subset: tuple[float, ...]
    fit: tuple[float, ...]
    # Time grows as this power of the number of variables.
    width_power: float
    # The share of the preset's evaluations that it gets by default.
    budget_share: float = 1.0
    rows: tuple[int, ...] = (250, 2000, 16_000)
    # Tuning, calibrating and fitting a model take as long as this many fits.
    fits_a_model: float = 10
    most_rows: int | None = None

    def check_size(self, rows: int) -> None:
        if self.most_rows and rows > self.most_rows:
            raise InputError(
                f"This classifier compares every pair of patients, and takes at most "
                f"{self.most_rows:,}; this cohort has {rows:,}. Use KELM with the recommended "
                "preset, which takes any number."
            )

    def subset_seconds(self, rows: int, width: float) -> float:
        """It levels off, since a large cohort is sampled for the search."""
        return self._seconds(self.subset, rows, width)

    def fit_seconds(self, rows: int, width: float) -> float:
        growth = np.log(self.fit[-1] / self.fit[-2]) / np.log(self.rows[-1] / self.rows[-2])
        return self._seconds(self.fit, rows, width) * max(1, rows / self.rows[-1]) ** growth

    def _seconds(self, milliseconds: tuple[float, ...], rows: int, width: float) -> float:
        timed = np.exp(np.interp(np.log(rows), np.log(self.rows), np.log(milliseconds)))
        return float(timed * (0.5 + 0.5 * width / TIMED_WIDTH) ** self.width_power / 1000)


# By classifier; or by classifier and preset, where the preset changes the cost much.
COSTS = {
    "kelm": Cost((0.17, 0.49, 0.93), (2.1, 14, 97), 1.4),
    "kelm paper": Cost((1.1, 19, 19), (1.5, 40, 580), 0.3, rows=(250, 1000, 3000), most_rows=5000),
    "elm": Cost((0.38, 1.8, 4.2), (0.87, 4.8, 37), 0.5),
    "knn": Cost((0.51, 6, 6), (0.72, 6.1, 260), 0.5),
    "fknn": Cost((0.56, 6.5, 6.5), (0.74, 6.5, 280), 0.5),
    "svm": Cost((10, 52, 52), (3, 23, 630), 0.4, 1 / 4, rows=(250, 1000, 5000), most_rows=10_000),
    "mlp": Cost((8.7, 40, 40), (22, 55, 340), 0.7, 1 / 4),
    "dnn": Cost((33, 73, 73), (810, 2300, 4600), 0.5, 1 / 6, fits_a_model=3),
    "dnn paper": Cost((33, 73, 73), (7600, 14_000, 31_000), 0.5, 1 / 6, fits_a_model=3),
    "forest": Cost((17, 73, 73), (120, 380, 1400), 0.5, 1 / 5),
    "balanced-forest": Cost((16, 46, 46), (130, 250, 1100), 0.5, 1 / 5),
    "cart": Cost((3.6, 36, 36), (1.6, 10, 120), 1.0, 1 / 2),
    "reptree": Cost((6.7, 40, 40), (2.2, 11, 120), 1.0, 1 / 2),
    "naive-bayes": Cost((0.007, 0.012, 0.02), (0.13, 0.4, 2.5), 1.0),
    "logistic": Cost((0.43, 1.4, 2.9), (3.5, 4.4, 12), 1.5),
}


def cost_of(classifier: str, preset: str) -> Cost:
    """A classifier that has not been timed is taken to be as slow as a tree."""
    return COSTS.get(f"{classifier} {preset}") or COSTS.get(classifier, COSTS["cart"])
