"""ROC, precision-recall, calibration and decision curves, on grids that show no single patient."""

import numpy as np

from fsdash.arrays import Floats, Indices
from fsdash.validation.held_out import HeldOut
from fsdash.validation.ranking import Ranking

GRID = np.linspace(0, 1, 201)
FEWEST_IN_A_RISK_GROUP = 20


def roc_curve(held_out: HeldOut, predictions: Floats) -> tuple[Floats, Floats]:
    """False-positive rate and sensitivity, averaged over folds so that the area is the AUC."""
    curves, pairs = [], []
    for repeat, _, rows in held_out.splits():
        rows = rows[~np.isnan(predictions[repeat, rows])]
        if len(np.unique(held_out.outcome[rows])) < 2:
            continue
        found, false = _running_counts(predictions[repeat, rows], held_out.outcome[rows])
        curves.append(np.interp(GRID, np.r_[0, false / false[-1]], np.r_[0, found / found[-1]]))
        pairs.append(found[-1] * false[-1])
    if not curves:
        return np.empty(0), np.empty(0)
    return np.r_[0, GRID], np.r_[0, np.average(curves, axis=0, weights=pairs)]


def precision_recall_curve(outcome: Indices, risks: Floats) -> tuple[Floats, Floats]:
    """Sensitivity and PPV, averaged over repeats."""
    curves = []
    for repeat in risks:
        found, false = _running_counts(repeat, outcome)
        curves.append((found / (found + false))[np.searchsorted(found / found[-1], GRID[1:])])
    return GRID[1:], np.mean(curves, axis=0)


def calibration_curve(outcome: Indices, risks: Floats) -> tuple[Floats, Floats, Floats]:
    """Mean risk, event rate and size of up to ten equal groups of patients."""
    count = int(np.clip(len(outcome) // FEWEST_IN_A_RISK_GROUP, 2, 10))
    pooled, events = risks.ravel(), np.tile(outcome, len(risks))
    edges = np.quantile(pooled, np.linspace(0, 1, count + 1)[1:-1])
    _, group = np.unique(np.searchsorted(edges, pooled), return_inverse=True)
    sizes = np.bincount(group)
    return (
        np.bincount(group, pooled) / sizes,
        np.bincount(group, events) / sizes,
        sizes / len(risks),
    )


def net_benefit(outcome: Indices, risks: Floats, thresholds: Floats) -> Floats:
    """Vickers's net benefit of acting on each patient whose risk is at or above the threshold."""

    def flagged(label: int) -> Floats:
        ordered = np.sort(risks[:, outcome == label], axis=None)
        return (len(ordered) - np.searchsorted(ordered, thresholds)) / risks.size

    return flagged(1) - flagged(0) * thresholds / (1 - thresholds)


def _running_counts(scores: Floats, outcome: Indices) -> tuple[Floats, Floats]:
    events, others = Ranking(scores, outcome).counts(np.ones(len(scores)))
    return events.cumsum(), others.cumsum()
