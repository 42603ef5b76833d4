"""A selection study's tables, as shown and as downloaded."""

import numpy as np
import pandas as pd

from fsdash.studies.select.result import SelectResult
from fsdash.validation.performance import compare
from fsdash.validation.ranking import auc
from fsdash.validation.threshold import flag_metrics
from fsdash.validation.wording import METRICS


def baseline_table(result: SelectResult) -> pd.DataFrame:
    own = result.performance
    rows = [
        {
            "Model": "This panel",
            "Variables, mean of folds": round(float(result.fold_panels.sum(axis=1).mean()), 1),
            "Patients": result.cohort.rows,
            "AUC": own.auc.compact(),
            "Panel's AUC minus this": "",
            "Brier": own.brier.compact(),
            "Panel's Brier minus this": "",
        }
    ]
    for baseline in result.baselines.values():
        rival = baseline.comparison
        estimates = (rival.auc, rival.auc_gain, rival.brier, rival.brier_gain)
        cells = [each.compact() if each else "" for each in estimates]
        row = [baseline.label, round(baseline.variables, 1), rival.rows, *cells]
        rows.append(dict(zip(rows[0], row, strict=True)))
    return pd.DataFrame(rows)


def fold_table(result: SelectResult, threshold: float | None = None) -> pd.DataFrame:
    flagged, rows = result.flagged(threshold), []
    for (repeat, number, test), fold in zip(result.held_out.splits(), result.folds, strict=True):
        outcome, risks = result.held_out.outcome[test], result.risks[repeat, test]
        metrics = flag_metrics(flagged[repeat, test], outcome)
        rows.append(
            {
                "Repeat": repeat + 1,
                "Fold": number + 1,
                "Patients": len(test),
                "Events": int(outcome.sum()),
                "Search's own AUC": fold.search.own_auc,
                "Held-out AUC": auc(risks, outcome),
                "Brier": np.mean((risks - outcome) ** 2),
                **{METRICS[name].label: value for name, value in metrics.items()},
                "Variables": fold.search.size,
                "Panel": ", ".join(result.variables[index] for index in fold.search.trace.panel),
            }
        )
    return pd.DataFrame(rows).round(3)


def studies_table(results: dict[int, SelectResult]) -> pd.DataFrame:
    reference, first = next(iter(results.items()))

    def gain(result: SelectResult) -> str:
        same_split = all(
            map(np.array_equal, vars(result.held_out).values(), vars(first.held_out).values())
        )
        if result is first or result.cohort.digest != first.cohort.digest or not same_split:
            return ""
        return compare(
            first.held_out, result.risks, first.risks, first.settings.seed
        ).auc_gain.compact()

    return pd.DataFrame(
        {
            "Study": number,
            "AUC (95% CI)": result.performance.auc.compact(),
            f"AUC minus study {reference}": gain(result),
            "Variables": len(result.panel),
            "Settings": str(result.settings),
            "Cohort": str(result.cohort),
            "Panel": ", ".join(result.panel),
        }
        for number, result in results.items()
    )
