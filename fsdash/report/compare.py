"""The report's sections for a comparison."""

from fsdash.charts import compare as charts
from fsdash.charts.ranks import critical_difference_chart
from fsdash.report.section import Section
from fsdash.studies.compare.result import CompareResult
from fsdash.studies.compare.tables import method_table
from fsdash.studies.compare.verdict import rank_text, verdict


def sections(result: CompareResult) -> list[Section]:
    figures = {
        "AUC of each method on unseen patients": charts.leaderboard_chart(result),
        "Friedman ranks and the Nemenyi critical difference": critical_difference_chart(
            result.ranks
        ),
        "AUC in each fold": charts.box_chart(result, "auc"),
        "Panel size in each fold": charts.box_chart(result, "size"),
        "Stability of the panels": charts.stability_chart(result),
        "Convergence: the search's own score, averaged over folds": charts.convergence_chart(
            result
        ),
    }
    paragraphs = [_methods(result), str(verdict(result)), rank_text(result)]
    tables = {"Each method": method_table(result)}
    return [Section("Comparison of methods", paragraphs, figures, tables, verdict(result).headline)]


def _methods(result: CompareResult) -> str:
    settings = result.settings
    optimizers = dict.fromkeys(pair.optimizer_label for pair in settings.pairs if pair.selects)
    classifiers = dict.fromkeys(pair.classifier_label for pair in settings.pairs)
    return (
        f"Each optimizer ({', '.join(optimizers)}) was paired with each classifier "
        f"({', '.join(classifiers)}), and each classifier was also fitted on all variables. All "
        f"methods met the same {settings.shared.validation_text}, "
        "with imputation, scaling, selection, tuning and calibration inside "
        f"each training fold. Every search tried {settings.budget:,} panels with a swarm of "
        f"{settings.search.population}, under the {settings.search.preset} preset. Held-out AUCs "
        "were compared by the Friedman, Nemenyi, Wilcoxon signed-rank and resampled t-tests, each "
        "with Nadeau and Bengio's variance correction for overlapping training sets."
    )
