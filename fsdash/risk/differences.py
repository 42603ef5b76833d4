"""How some patients differ from those that a model was trained on."""

import numpy as np
import pandas as pd

from fsdash.arrays import Floats
from fsdash.risk.inputs import ModelInput, rounded
from fsdash.risk.model import RiskModel

DIFFERENCE = "Standardised difference"
# Fewer shares than this could all agree by chance in two cohorts of one size.
TELLING_SHARES = 4


def are_training_patients(model: RiskModel, values: Floats) -> bool:
    """Whether `values` have the training cohort's very size and summaries, in any row order."""
    free_shares = sum(max(sum(known.seen) - 1, 0) for known in model.inputs)
    telling = free_shares >= TELLING_SHARES or any(len(set(k.quantiles)) > 2 for k in model.inputs)
    if not telling or len(values) != model.card.cohort.rows:
        return False
    return all(
        np.allclose(_figures(old), _figures(ModelInput.of(old.variable, column)), 1e-6, 1e-12)
        for old, column in zip(model.inputs, values.T, strict=True)
    )


def _figures(known: ModelInput) -> list[float]:
    return [known.missing_share, known.mean, known.deviation, *known.shares]


def differences(model: RiskModel, values: Floats) -> pd.DataFrame:
    """A row for each number and level: the training cohort beside `values`."""
    rows = []
    for old, column in zip(model.inputs, values.T, strict=True):
        new = ModelInput.of(old.variable, column)
        missing = [f"{each.missing_share:.0%}" for each in (old, new)]
        for (name, text, mean, variance), (_, text_here, mean_here, variance_here) in zip(
            _summaries(old), _summaries(new), strict=True
        ):
            spread = np.sqrt((variance + variance_here) / 2)
            gap = (mean_here - mean) / spread if spread else 0.0
            here = ["", np.nan] if new.missing_share == 1 else [text_here, round(gap, 2)]
            rows.append([name, text, *here, *missing])
    headings = ["Variable", "Training", "This file", DIFFERENCE, "Missing, training"]
    return pd.DataFrame(rows, columns=[*headings, "Missing, this file"])


def _summaries(known: ModelInput) -> list[tuple[str, str, float, float]]:
    """Name, text, mean and variance."""
    if known.variable.is_number:
        text = f"{known.text(known.mean)} (SD {rounded(known.deviation)})"
        return [(known.name, text, known.mean, known.deviation**2)]
    levels = list(zip(known.variable.levels, known.shares, strict=True))
    shown = levels[1:] if len(levels) == 2 else levels
    return [(f"{known.name}: {level}", f"{p:.1%}", p, p * (1 - p)) for level, p in shown]
