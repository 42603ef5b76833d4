"""The model file. docs/formats.md describes it."""

from pathlib import Path

import numpy as np

from fsdash.archive import Format, write_atomically
from fsdash.cohort.encoding import Coding
from fsdash.cohort.reading.files import read_bytes
from fsdash.errors import InputError
from fsdash.learners import CLASSIFIERS
from fsdash.risk.inputs import QUANTILES, ModelInput
from fsdash.risk.model import RiskModel
from fsdash.risk.reliability import GRID

MODEL_FORMAT = Format("model", version=1, most_bytes=200_000_000)
MODEL_SUFFIX = ".fsmodel"


def save_model(model: RiskModel, path: str | Path, *, with_patient_data: bool = False) -> None:
    write_atomically(Path(path), model_bytes(model, with_patient_data=with_patient_data))


def load_model(path: str | Path) -> RiskModel:
    return parse_model(read_bytes(path), Path(path).name)


def model_bytes(model: RiskModel, *, with_patient_data: bool = False) -> bytes:
    if model.function.keeps_patient_rows and not with_patient_data:
        raise InputError(
            "This kind of model is made of the training patients' rows, so it is saved only when "
            "you ask for it with patient data."
        )
    return MODEL_FORMAT.pack(model)


def parse_model(data: bytes, name: str) -> RiskModel:
    model = MODEL_FORMAT.unpack(data, RiskModel, name)
    if model.function.classifier not in CLASSIFIERS:
        raise InputError(f"{name} needs a classifier that this fsdash lacks. Update fsdash.")
    checks = {
        "variables": _inputs_agree,
        "card": _card_adds_up,
        "summaries": _summaries_fit,
        "weights": _gives_risks,
    }
    for part, check in checks.items():
        try:
            sound = check(model)
        except (LookupError, TypeError, ValueError, ArithmeticError, MemoryError):
            sound = False
        if not sound:
            raise InputError(f"{name} is damaged: it is inconsistent in its {part}.")
    return model


def _inputs_agree(model: RiskModel) -> bool:
    pairs = zip(model.inputs, model.function.encoder.codings, strict=True)
    return 0 < len(set(model.names)) == len(model.names) and all(_codes(*pair) for pair in pairs)


def _codes(known: ModelInput, coding: Coding) -> bool:
    if not _finite(coding.knots, coding.outputs, coding.fill):
        return False
    if not known.variable.is_number:
        sizes = {len(known.variable.levels), len(known.shares), len(coding.outputs)}
        return len(sizes) == 1 and not len(coding.knots)
    return (
        len(coding.knots) > 0
        and len(known.quantiles) in (1, len(QUANTILES))
        and _finite(known.quantiles, known.observed, known.accepted)
        and bool((np.diff(coding.knots) > 0).all())
    )


def _card_adds_up(model: RiskModel) -> bool:
    return 0 < model.card.cohort.events < model.card.cohort.rows and 0 < model.threshold < 1


def _summaries_fit(model: RiskModel) -> bool:
    curve = [model.reliability.centre, model.reliability.error]
    return (
        model.correlation.shape == (len(model.inputs),) * 2
        and all(each.shape == GRID.shape for each in curve)
        and _finite(model.correlation, *curve)
    )


def _gives_risks(model: RiskModel) -> bool:
    """Scores a patient with every value missing, and patients across every range."""
    shares = np.linspace(0.01, 0.99, 9)
    values = np.column_stack([np.r_[np.nan, known.at_quantile(shares)] for known in model.inputs])
    risks = model.function.risk(values)
    return risks.shape == (len(values),) and _finite(risks)


def _finite(*arrays: object) -> bool:
    return all(np.isfinite(np.asarray(each)).all() for each in arrays)
