"""The part of `fsdash clusters` that compares the rare-outcome methods."""

from typing import Any

from fsdash.studies.imbalance.result import ImbalanceResult
from fsdash.studies.imbalance.settings import ImbalanceSettings
from fsdash.studies.imbalance.wording import comparison_table, verdict


def flags(settings: ImbalanceSettings) -> list[str]:
    """The options of `fsdash clusters` that reproduce these settings."""
    return ["--imbalance", f"--folds={settings.folds}", f"--seed={settings.seed}"]


def data(result: ImbalanceResult) -> dict[str, Any]:
    methods = {
        name: method.counts.metrics
        | {
            "auc": method.auc,
            "flagged_per_case": method.flagged_per_case,
            "threshold": method.threshold,
            "mean_risk": method.mean_risk,
        }
        for name, method in result.methods.items()
    }
    return {"verdict": str(verdict(result)), "methods": methods, "gains": result.gains}


def text(result: ImbalanceResult) -> str:
    table = comparison_table(result).drop(columns="Meaning")
    return f"{verdict(result)}\n{table.to_string(index=False)}"
