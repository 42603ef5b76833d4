"""A survival study's tables, as shown and as downloaded."""

import pandas as pd

from fsdash.studies.survival.groups import GRID, marked_steps
from fsdash.studies.survival.result import SurvivalResult
from fsdash.validation.wording import METRICS, Metric, percent


def measures(result: SurvivalResult) -> dict[str, Metric]:
    """By the name of each score."""
    unit, spec = result.settings.unit_name, result.settings.time_spec
    return {
        "auc": METRICS["auc"],
        "brier": METRICS["brier"],
        "mean_risk": Metric("Mean predicted risk", "It should match the observed risk.", ".1%"),
        "observed_risk": Metric(
            "Observed risk",
            "The share with the event by the horizon, allowing for censoring.",
            ".1%",
        ),
        "mae": Metric(
            f"MAE ({unit})",
            "Mean absolute error of the predicted time, for events by the horizon.",
            spec,
        ),
        "baseline_mae": Metric(
            "MAE of the median", "The error of giving everyone the training patients' median.", spec
        ),
        "mae_saved": Metric(
            "Error saved", "The median's MAE minus the model's. Above 0, the model helps.", spec
        ),
        "coverage": Metric(
            "In the likely range", "Real times within their predicted range. 80% is ideal.", ".0%"
        ),
    }


def score_table(result: SurvivalResult) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Measure": each.label,
            "Value (95% CI)": getattr(result.scores, name).compact(each.spec),
            "Meaning": each.help,
        }
        for name, each in measures(result).items()
    )


def group_table(result: SurvivalResult) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Group": group.label,
            "Patients": group.patients,
            "Predicted risk": percent(group.mean_risk),
            "Observed (95% CI)": group.observed_risk.compact(".1%"),
        }
        for group in result.groups
    )


def at_risk_table(result: SurvivalResult) -> pd.DataFrame:
    steps = marked_steps(result.settings.horizon)
    heading = f"Still followed at ({result.settings.unit_name})"
    return pd.DataFrame(
        {heading: group.label}
        | {f"{result.settings.horizon * GRID[step]:g}": group.at_risk[step] for step in steps}
        for group in result.groups
    )


def panel_table(result: SurvivalResult) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Variable": name,
            "Used for": "risk and time" if name in result.panel else "time only",
            "Folds that chose it for the risk": f"{result.frequency[name]:.0%}",
        }
        for name in result.panel + result.added_for_time
    )
