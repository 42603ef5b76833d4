"""Held-out predictions of both stages -> their scores, weighted for censoring."""

import numpy as np

from fsdash.arrays import Floats
from fsdash.studies.survival.result import Scores
from fsdash.validation.censoring import Fates
from fsdash.validation.held_out import Estimate, HeldOut, Statistic
from fsdash.validation.ranking import ratio


def measure_scores(
    held_out: HeldOut,
    fates: Fates,
    times: Floats,
    risks: Floats,
    predicted: list[Floats],
    seed: int,
) -> Scores:
    """`predicted` holds the earliest, median and latest times, and then the training median."""
    earliest, median, latest, baseline = predicted
    deaths, ranked = fates.weights * fates.died, held_out.auc(risks)
    statistics = {
        "auc": lambda drawn: ranked(drawn * fates.weights[:, None]),
        "brier": _mean((risks - fates.died) ** 2, fates.weights),
        "mean_risk": _mean(risks, fates.weights),
        "observed_risk": _mean(fates.died[None], fates.weights),
        "mae": _mean(np.abs(median - times), deaths),
        "baseline_mae": _mean(np.abs(baseline - times), deaths),
        "coverage": _mean((earliest <= times) & (times <= latest), deaths),
    }
    draws = held_out.resample(statistics, seed)
    draws["mae_saved"] = draws["baseline_mae"] - draws["mae"]
    return Scores(**{name: Estimate.of(values) for name, values in draws.items()})


def _mean(values: Floats, weights: Floats) -> Statistic:
    """`values` is repeats x rows."""
    weighted = values.mean(axis=0) * weights
    return lambda drawn: ratio(weighted @ drawn, weights @ drawn)
