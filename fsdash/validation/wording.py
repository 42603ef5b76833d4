"""Each metric's name, line of help and number format, and the tables made from them."""

from dataclasses import dataclass

import pandas as pd

from fsdash.validation.held_out import Estimate
from fsdash.validation.threshold import AtThreshold

WHOLE_PERCENT_FROM = 0.0995


@dataclass(frozen=True)
class Metric:
    label: str
    help: str
    spec: str = ".2f"


METRICS = {
    "auc": Metric(
        "AUC",
        "How often a patient with the event gets a higher risk than one without. "
        "0.5 is chance, 1 is perfect.",
    ),
    "pr_auc": Metric(
        "PR-AUC", "The mean PPV over all thresholds. Chance gives the prevalence, 1 is perfect."
    ),
    "brier": Metric("Brier score", "The mean squared error of the risks. Lower is better.", ".3f"),
    "calibration_slope": Metric(
        "Calibration slope", "1 is ideal. Under 1 the risks are too extreme; over 1, too timid."
    ),
    "calibration_intercept": Metric(
        "Calibration intercept", "0 is ideal. Over 0 the risks are too low; under 0, too high."
    ),
    "sensitivity": Metric("Sensitivity", "Of patients with the event, the share flagged.", ".1%"),
    "specificity": Metric(
        "Specificity", "Of patients without the event, the share not flagged.", ".1%"
    ),
    "ppv": Metric("PPV", "Of flagged patients, the share with the event.", ".1%"),
    "npv": Metric("NPV", "Of patients not flagged, the share without the event.", ".1%"),
    "accuracy": Metric(
        "Accuracy", "The share of patients put on the right side. It flatters a rare event.", ".1%"
    ),
    "f1": Metric("F1", "The harmonic mean of sensitivity and PPV. 1 is perfect."),
    "mcc": Metric("MCC", "The correlation of flag and outcome. 0 is chance, 1 is perfect."),
    "geometric_mean": Metric("Geometric mean", "The square root of sensitivity × specificity."),
}


def metric_table(estimates: dict[str, Estimate]) -> pd.DataFrame:
    return pd.DataFrame(
        {"Measure": m.label, "Value (95% CI)": estimates[name].compact(m.spec), "Meaning": m.help}
        for name, m in METRICS.items()
        if name in estimates
    )


def confusion_table(counts: AtThreshold) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Patients": ["Flagged", "Not flagged"],
            "Had the event": [counts.true_positives, counts.false_negatives],
            "Did not": [counts.false_positives, counts.true_negatives],
        }
    ).round(1)


def percent(risk: float) -> str:
    """No cohort supports "0%" or "100%"."""
    if not 0.001 <= risk <= 0.99:
        return "under 0.1%" if risk < 0.001 else "over 99%"
    return f"{risk:.1%}" if risk < WHOLE_PERCENT_FROM else f"{risk:.0%}"


def p_cell(p: float) -> str:
    return "<0.001" if p < 0.001 else ">0.99" if p > 0.99 else f"{p:.3f}"


def p_text(p: float) -> str:
    cell = p_cell(p)
    return f"p = {cell}" if cell[0].isdigit() else f"p {cell[0]} {cell[1:]}"
