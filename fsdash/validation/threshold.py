"""What happens when patients at or above a risk threshold are flagged."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fsdash.arrays import Floats, Indices, Mask
from fsdash.validation.held_out import MOST_RESAMPLES, Estimate, HeldOut
from fsdash.validation.ranking import ratio

Z_95 = 1.959964


@dataclass(frozen=True)
class AtThreshold:
    """Counts are means over the repeats."""

    true_positives: float
    false_positives: float
    false_negatives: float
    true_negatives: float
    metrics: dict[str, Estimate]


def measure_flags(held_out: HeldOut, flagged: Mask, seed: int) -> AtThreshold:
    event = held_out.outcome == 1
    cells = [flagged & event, flagged & ~event, ~flagged & event, ~flagged & ~event]
    by_patient = pd.DataFrame(np.mean(cells, axis=1).T).groupby(held_out.patients).sum()
    # Patients with equal counts are interchangeable, so a resample is one multinomial draw.
    kinds = by_patient.value_counts().sort_index()
    people = kinds.to_numpy()
    drawn = np.random.default_rng(seed).multinomial(
        people.sum(), people / people.sum(), MOST_RESAMPLES
    )
    counts = (np.vstack([people, drawn]) @ kinds.index.to_frame().to_numpy()).T
    metrics = {name: Estimate.of(draws) for name, draws in confusion_metrics(*counts).items()}
    for name, (hits, total) in _proportions(*counts[:, 0]).items():
        metrics[name] = _at_least_wilson(metrics[name], float(hits), float(total))
    tp, fp, fn, tn = counts[:, 0].tolist()
    return AtThreshold(tp, fp, fn, tn, metrics)


def confusion_metrics(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> dict[str, Floats]:
    metrics = {name: ratio(*parts) for name, parts in _proportions(tp, fp, fn, tn).items()}
    margins = np.sqrt(1.0 * (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return metrics | {
        "f1": ratio(2 * tp, 2 * tp + fp + fn),
        "mcc": ratio(tp * tn - fp * fn, margins),
        "geometric_mean": np.sqrt(metrics["sensitivity"] * metrics["specificity"]),
    }


def flag_metrics(flagged: Mask, outcome: Indices) -> dict[str, float]:
    """With no intervals, for one fold."""
    tn, fn, fp, tp = np.bincount(2 * flagged + outcome, minlength=4)
    return {name: float(value) for name, value in confusion_metrics(tp, fp, fn, tn).items()}


def _proportions(
    tp: Floats, fp: Floats, fn: Floats, tn: Floats
) -> dict[str, tuple[Floats, Floats]]:
    return {
        "accuracy": (tp + tn, tp + fp + fn + tn),
        "sensitivity": (tp, tp + fn),
        "specificity": (tn, tn + fp),
        "ppv": (tp, tp + fp),
        "npv": (tn, tn + fn),
    }


def _at_least_wilson(estimate: Estimate, hits: float, total: float) -> Estimate:
    """The bootstrap alone would call 10 out of 10 "100% to 100%"."""
    if not total:
        return estimate
    low, high = map(float, wilson_interval(np.array(hits), np.array(total)))
    return Estimate(estimate.value, min(estimate.low, low), max(estimate.high, high))


def wilson_interval(hits: Floats, total: Floats) -> tuple[Floats, Floats]:
    centre = (hits + Z_95**2 / 2) / (total + Z_95**2)
    half = Z_95 * np.sqrt(hits * (total - hits) / total + Z_95**2 / 4) / (total + Z_95**2)
    return np.maximum(centre - half, 0), np.minimum(centre + half, 1)
