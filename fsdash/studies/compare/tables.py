"""A comparison's measures and tables, as shown and as downloaded."""

import numpy as np
import pandas as pd

from fsdash.studies.compare.result import Cell, CompareResult
from fsdash.studies.compare.settings import CompareSettings
from fsdash.validation.wording import METRICS, Metric, p_text

# What is measured in each fold.
MEASURES = {name: each for name, each in METRICS.items() if not name.startswith("calibration")} | {
    "size": Metric("Variables", "The number of variables in the panel.", ".0f"),
    "seconds": Metric("Seconds", "Processor time to search and fit one fold."),
}
STABILITY = Metric("Stability", "1 if every fold chose the same panel, about 0 if at random.")
COLUMN_HELP = {
    "AUC (95% CI)": METRICS["auc"].help,
    "Behind the leader": "Corrected resampled t-test, allowing for the leader having been picked.",
    "Mean rank": "The method's place by AUC, averaged over the folds. 1 is best.",
    "Win / tie / loss": "Against each other method, by the Wilcoxon signed-rank test at 0.05.",
    **{each.label: each.help for each in (MEASURES["size"], STABILITY, MEASURES["seconds"])},
}


def method_table(result: CompareResult) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Method": str(cell.pair),
            "AUC (95% CI)": result.auc(cell).compact(),
            "Behind the leader": _behind(result, cell),
            "Mean rank": round(result.ranks.mean_ranks[str(cell.pair)], 2),
            "Win / tie / loss": str(result.tallies[str(cell.pair)]),
            "Variables": round(cell.size, 1),
            "Stability": "" if (stability := cell.stability) is None else f"{stability:.2f}",
            "Seconds": round(cell.seconds, 2),
        }
        for cell in result.cells
    )


def _behind(result: CompareResult, cell: Cell) -> str:
    if cell is result.leader:
        return "leader"
    gap = result.gaps[cell.pair]
    return f"{'clearly' if gap.clear else 'within noise'} ({p_text(gap.p)})"


def fold_table(result: CompareResult) -> pd.DataFrame:
    tables = []
    for cell in result.cells:
        repeat, fold = np.divmod(np.arange(len(cell.folds)), result.settings.folds)
        measures = {each.label: cell.by_fold(name) for name, each in MEASURES.items()}
        place = {"Method": str(cell.pair), "Repeat": repeat + 1, "Fold": fold + 1}
        tables.append(pd.DataFrame(place | measures))
    return pd.concat(tables, ignore_index=True).round(4)


def grid_table(settings: CompareSettings, cells: list[Cell]) -> pd.DataFrame:
    """Optimizers by classifiers: each finished pair's AUC, and how far the others have come."""
    found, folds = {cell.pair: cell for cell in cells}, settings.folds * settings.repeats
    rows: dict[str, dict[str, str]] = {}
    for pair in settings.pairs:
        done = len(found[pair].folds) if pair in found else 0
        text = f"{found[pair].auc:.3f}" if done == folds else f"{done} of {folds} folds"
        row = rows.setdefault(pair.optimizer, {"Held-out AUC": pair.optimizer_label})
        row[pair.classifier_label] = text if done else "…"
    return pd.DataFrame(rows.values())
