"""The papers' accuracy beside the search's own score and the held-out score.

python -m benchmarks.paper_claims
"""

import numpy as np

from benchmarks.cohorts import public_cohort, sample_cohort
from benchmarks.table import heading, row
from fsdash.cohort.cohort import Cohort
from fsdash.selection.settings import PAPER_PAIRS, SearchSettings
from fsdash.studies.runner import Runner
from fsdash.studies.select.run import run_select
from fsdash.studies.select.settings import SelectSettings

# Cohort, the paper's pair, and the accuracy that it claims.
CLAIMS = (
    ("wisconsin", "bSSACS-KELM", "98.8%"),
    ("wpbc", "Squirrel with naive Bayes", "98.78%"),
    ("sani", "STSSA-KELM", "84.40%"),
)


def scores(cohort: Cohort, search: SearchSettings) -> list[str]:
    """Both accuracies are at the classifier's own cut, as in the papers."""
    result = run_select(cohort, SelectSettings(search), Runner(1))
    area = result.performance.auc
    return [
        f"{np.mean([fold.search.own_accuracy for fold in result.folds]):.1%}",
        f"{np.mean([fold.accuracy_at_own_cut for fold in result.folds]):.1%}",
        f"{area.value:.3f} ({area.low:.3f} to {area.high:.3f})",
        f"{result.fold_panels.sum(axis=1).mean():.1f}",
    ]


def main() -> None:
    heading(
        *("Cohort", "Commoner outcome", "Method", "Claimed"),
        *("Search's own", "Held out", "Held-out AUC", "Variables"),
    )
    for name, pair, claim in CLAIMS:
        cohort = sample_cohort(name) if name == "wisconsin" else public_cohort(name)
        if cohort:
            commoner = f"{max(cohort.card.prevalence, 1 - cohort.card.prevalence):.1%}"
            row(name, commoner, pair, claim, *scores(cohort, PAPER_PAIRS[pair]))
            row("", "", "Recommended", "", *scores(cohort, SearchSettings()))


if __name__ == "__main__":
    main()
