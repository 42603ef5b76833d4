"""The report's section on the rare-outcome methods."""

from fsdash.charts.imbalance import imbalance_chart
from fsdash.report.section import Section
from fsdash.studies.imbalance.result import ImbalanceResult
from fsdash.studies.imbalance.wording import comparison_table, verdict


def sections(result: ImbalanceResult) -> list[Section]:
    settings, (plain, balanced) = result.settings, result.methods.values()
    methods = (
        f"Two methods for a rare outcome were trained on all variables, and tested on the same "
        f"{settings.folds} stratified folds (seed {settings.seed}), which kept each patient's "
        "rows together and were never rebalanced. The first is a random forest that flags from a "
        f"risk of {plain.threshold:.2%}, set by the training patients' class sizes. The second "
        "averages forests that each saw all of the rarer class and an equal, disjoint set of the "
        "other; its risk is corrected to the training prevalence, and it flags from "
        f"{balanced.threshold:.2%}. Intervals are from a bootstrap of patients."
    )
    return [
        Section(
            "Rare-outcome methods",
            [methods, str(verdict(result))],
            {"Both methods on the same unseen patients": imbalance_chart(result)},
            {"Rare-outcome methods compared": comparison_table(result)},
            verdict(result).headline,
        )
    ]
