"""One patient's risk, taken apart. `values` is that patient's coded row."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import softmax

from fsdash.arrays import Floats
from fsdash.importance.shapley import Explanation, shap_values
from fsdash.risk.model import RiskModel

# An explanation scores about 500 rows for each reference patient, so large models get fewer.
REFERENCE_PATIENTS, FEWER_REFERENCE_PATIENTS = 24, 8
LARGE_MODEL = 20_000
REFERENCE_DRAWS = 48
STEEPEST_TILT = 2.0
CURVE_POINTS = 60
RANDOM_FILLINGS = 256

Span = tuple[float, float]


@dataclass(frozen=True)
class Leeway:
    """The lowest and highest risk as the missing variables take their usual values."""

    by_variable: dict[str, Span]
    together: Span


def reference_patients(model: RiskModel) -> Floats:
    """Made-up patients who follow the training cohort's quantiles and correlations.

    A model holds no patient's row to compare with. Of several draws, the one kept has the mean
    risk nearest to the prevalence.
    """
    large = sum(array.size for array in model.function.weights.values()) > LARGE_MODEL
    count, width = FEWER_REFERENCE_PATIENTS if large else REFERENCE_PATIENTS, len(model.inputs)
    normal = np.random.default_rng(0).multivariate_normal(
        np.zeros(width), model.correlation, (REFERENCE_DRAWS, count), "ignore", method="eigh"
    )
    shares = (normal.argsort(axis=1).argsort(axis=1) + 0.5) / count
    draws = np.stack([each.at_quantile(shares[..., i]) for i, each in enumerate(model.inputs)], -1)
    means = model.function.risk(draws.reshape(-1, width)).reshape(-1, count).mean(axis=1)
    return draws[np.abs(means - model.card.cohort.prevalence).argmin()]


def explain(model: RiskModel, values: Floats, reference: Floats | None = None) -> Explanation:
    """SHAP values, which lead from the prevalence to this patient's risk."""
    reference = reference_patients(model) if reference is None else reference
    weights = _weights_for(model.function.risk(reference), model.card.cohort.prevalence)
    return shap_values(model.function.risk, values[None], reference, weights=weights)


def _weights_for(risks: Floats, prevalence: float) -> Floats | None:
    """The most even weights that make the mean risk the prevalence, if any do.

    Made-up patients miss it by a few points, which would put two "average" risks on one page.
    """
    spread = (risks - risks.mean()) / (risks.std() or 1)

    def excess(tilt: float) -> float:
        return float(softmax(tilt * spread) @ risks - prevalence)

    if not excess(-STEEPEST_TILT) < 0 < excess(STEEPEST_TILT):
        return None
    return softmax(brentq(excess, -STEEPEST_TILT, STEEPEST_TILT) * spread)


def risks_with(model: RiskModel, values: Floats, index: int, trials: Floats) -> Floats:
    """The risk as one variable takes each of `trials`, and the others stay as they are."""
    rows = np.tile(values, (len(trials), 1))
    rows[:, index] = trials
    return model.function.risk(rows)


def curve_values(model: RiskModel, index: int, *patients: Floats) -> Floats:
    """Every known level; or the usual range, widened to take in the patients' own values."""
    known = model.inputs[index]
    if not known.variable.is_number:
        return known.plausible
    marks = np.array([*known.usual, *(values[index] for values in patients)])
    marks = marks[~np.isnan(marks)]
    return np.union1d(np.linspace(marks.min(), marks.max(), CURVE_POINTS), marks)


def leeway(model: RiskModel, values: Floats) -> Leeway:
    missing = np.flatnonzero(np.isnan(values)).tolist()
    own = float(model.function.risk(values[None])[0])
    by_variable = {}
    for index in missing:
        risks = risks_with(model, values, index, model.inputs[index].plausible)
        by_variable[model.names[index]] = (
            float(risks.min(initial=own)),
            float(risks.max(initial=own)),
        )
    ends = [own, *(end for span in by_variable.values() for end in span)]
    ends += [_furthest(model, values, missing, direction) for direction in (-1, 1)]
    return Leeway(by_variable, (min(ends), max(ends)))


def _furthest(model: RiskModel, values: Floats, missing: list[int], direction: int) -> float:
    """The furthest of many random fillings, pushed on one missing variable at a time."""
    rows, rng = np.tile(values, (RANDOM_FILLINGS, 1)), np.random.default_rng(0)
    choices = {i: trials for i in missing if len(trials := model.inputs[i].plausible)}
    for index, trials in choices.items():
        rows[:, index] = rng.choice(trials, RANDOM_FILLINGS)
    values = rows[np.argmax(direction * model.function.risk(rows))]
    for index, trials in choices.items():
        values[index] = trials[np.argmax(direction * risks_with(model, values, index, trials))]
    return float(model.function.risk(values[None])[0])
