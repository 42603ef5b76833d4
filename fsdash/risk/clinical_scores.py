"""Wells, revised Geneva, PESI and sPESI. A missing item is never taken as "no"."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fsdash.cohort.variable import Variable
from fsdash.errors import InputError
from fsdash.risk.inputs import ModelInput
from fsdash.risk.values import Patient, check_patient


def _number(name: str, usual: tuple[float, float], possible: tuple[float, float]) -> ModelInput:
    return ModelInput(Variable(name, "number"), 0, possible, possible, quantiles=usual)


def _flag(name: str, levels: tuple[str, str] = ("no", "yes")) -> ModelInput:
    return ModelInput(Variable(name, "binary", levels), shares=(0.5, 0.5))


ITEMS = {
    "age": _number("Age (years)", (18, 95), (15, 120)),
    "pulse": _number("Heart rate (/min)", (50, 140), (20, 300)),
    "dvt_signs": _flag("Clinical signs of DVT"),
    "pe_likeliest": _flag("Another diagnosis is less likely than PE"),
    "immobile": _flag("Immobilised 3 days or more, or surgery within 4 weeks"),
    "previous_clot": _flag("Previous DVT or PE"),
    "haemoptysis": _flag("Haemoptysis"),
    "treated_cancer": _flag("Cancer treated within 6 months, or palliative"),
    "active_cancer": _flag("Active cancer"),
    "surgery": _flag("Surgery under general anaesthesia, or leg fracture, within a month"),
    "leg_pain": _flag("One-sided leg pain"),
    "tender_oedema": _flag("Pain on deep-vein palpation with one-sided oedema"),
    "systolic": _number("Systolic pressure (mmHg)", (80, 180), (30, 300)),
    "breaths": _number("Respiratory rate (/min)", (10, 35), (4, 80)),
    "temperature": _number("Temperature (°C)", (35.5, 39), (25, 45)),
    "saturation": _number("Oxygen saturation (%)", (85, 100), (30, 100)),
    "male": _flag("Sex", ("female", "male")),
    "cancer": _flag("Cancer"),
    "heart_failure": _flag("Heart failure"),
    "lung_disease": _flag("Chronic lung disease"),
    "confused": _flag("Altered mental state"),
}

Items = dict[str, float]


@dataclass(frozen=True)
class Tally:
    """The least and most points that the missing items allow, and the classes between them."""

    least: float
    most: float
    classes: list[str]
    missing: list[str]


@dataclass(frozen=True)
class ClinicalScore:
    """`classes` gives each class's highest total. No item's points both rise and fall with it."""

    name: str
    population: str
    items: str
    points: Callable[[Items], float]
    classes: dict[str, float]

    def tally(self, patient: Patient) -> Tally:
        """`patient` is by the items' names; one that is absent or None is unknown."""
        keys = self.items.split()
        inputs = [ITEMS[key] for key in keys]
        checked = check_patient(inputs, {each.name: patient.get(each.name) for each in inputs})
        if checked.faults.any():
            faulty = [each.name for each, bad in zip(inputs, checked.faults[0], strict=True) if bad]
            raise InputError(
                f"Check {' and '.join(faulty)}: the value or its unit is not possible."
            )
        given = dict(zip(keys, checked.values[0].tolist(), strict=True))
        missing = [key for key in keys if np.isnan(given[key])]
        least, most = (self.points(given | _extremes(missing, worst)) for worst in (False, True))
        first, last = np.searchsorted(list(self.classes.values()), [least, most])
        names = [ITEMS[key].name for key in missing]
        return Tally(least, most, list(self.classes)[first : last + 1], names)


WORSE_WHEN_LOW = ("systolic", "temperature", "saturation")


def _extremes(keys: list[str], worst: bool) -> Items:
    ends = {key: ITEMS[key].accepted if ITEMS[key].variable.is_number else (0, 1) for key in keys}
    return {key: ends[key][worst != (key in WORSE_WHEN_LOW)] for key in keys}


def _wells(p: Items) -> float:
    return (
        3 * (p["dvt_signs"] + p["pe_likeliest"])
        + 1.5 * ((p["pulse"] > 100) + p["immobile"] + p["previous_clot"])
        + (p["haemoptysis"] + p["treated_cancer"])
    )


def _geneva(p: Items) -> float:
    return (
        (p["age"] > 65)
        + 2 * (p["surgery"] + p["active_cancer"] + p["haemoptysis"])
        + 3 * (p["previous_clot"] + p["leg_pain"])
        + 4 * p["tender_oedema"]
        + (5 if p["pulse"] >= 95 else 3 if p["pulse"] >= 75 else 0)
    )


def _pesi(p: Items) -> float:
    vital_signs = (
        p["pulse"] >= 110,
        p["breaths"] >= 30,
        p["temperature"] < 36,
        p["saturation"] < 90,
    )
    return (
        int(p["age"])
        + 10 * (p["male"] + p["heart_failure"] + p["lung_disease"])
        + 20 * sum(vital_signs)
        + 30 * (p["cancer"] + (p["systolic"] < 100))
        + 60 * p["confused"]
    )


def _simplified_pesi(p: Items) -> float:
    illnesses = p["cancer"] + max(p["heart_failure"], p["lung_disease"])
    signs = (p["age"] > 80, p["pulse"] >= 110, p["systolic"] < 100, p["saturation"] < 90)
    return illnesses + sum(signs)


SUSPECTED = "For suspected PE: how likely is PE?"
CONFIRMED = "For confirmed PE: death within 30 days."
SCORES = {
    "wells": ClinicalScore(
        "Wells",
        SUSPECTED,
        "pulse dvt_signs pe_likeliest immobile previous_clot haemoptysis treated_cancer",
        _wells,
        {
            "PE unlikely (low)": 1.5,
            "PE unlikely (moderate)": 4,
            "PE likely (moderate)": 6,
            "PE likely (high)": np.inf,
        },
    ),
    "geneva": ClinicalScore(
        "Revised Geneva",
        SUSPECTED,
        "age pulse previous_clot haemoptysis active_cancer surgery leg_pain tender_oedema",
        _geneva,
        {"Low": 3, "Intermediate": 10, "High": np.inf},
    ),
    "pesi": ClinicalScore(
        "PESI",
        CONFIRMED,
        "age pulse systolic breaths temperature saturation male cancer heart_failure "
        "lung_disease confused",
        _pesi,
        {"Class I": 65, "Class II": 85, "Class III": 105, "Class IV": 125, "Class V": np.inf},
    ),
    "spesi": ClinicalScore(
        "sPESI",
        CONFIRMED,
        "age pulse systolic saturation cancer heart_failure lung_disease",
        _simplified_pesi,
        {"Low risk": 0, "High risk": np.inf},
    ),
}
