"""The model file."""

from pathlib import Path

import numpy as np

from fsdash.archive import Format, write_atomically
from fsdash.cohort.reading import read_bytes
from fsdash.errors import InputError
from fsdash.risk.model import RiskModel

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
    try:
        sound = _gives_risks(model)
    except (KeyError, IndexError, TypeError, ValueError, ZeroDivisionError):
        sound = False
    if not sound:
        raise InputError(f"{name} is damaged: its parts are inconsistent, and give no risk.")
    return model


def _gives_risks(model: RiskModel) -> bool:
    """Scores a patient with every value missing, and one at the top of every range."""
    top = [len(each.seen) - 1 if each.seen else each.observed[1] for each in model.inputs]
    risks = model.function.risk(np.array([np.full(len(top), np.nan), top]))
    return risks.shape == (2,) and bool(np.isfinite(risks).all()) and 0 < model.threshold < 1
