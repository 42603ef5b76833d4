"""The report's sections for a survival study."""

from fsdash.charts.survival import error_chart, kaplan_meier_chart
from fsdash.report.section import Section
from fsdash.studies.survival import tables
from fsdash.studies.survival.result import SurvivalResult
from fsdash.studies.survival.verdict import censoring_text, verdict


def sections(result: SurvivalResult) -> list[Section]:
    return [
        Section(
            "Survival",
            [_methods(result), str(verdict(result)), " ".join(censoring_text(result))],
            {
                "Kaplan-Meier curves by third of held-out risk": kaplan_meier_chart(result),
                "Error of the predicted time": error_chart(result),
            },
            {
                "Patients at risk": tables.at_risk_table(result),
                "Risk by the horizon": tables.group_table(result),
                "Both stages on unseen patients": tables.score_table(result),
                "Variables": tables.panel_table(result),
            },
            verdict(result).headline,
        )
    ]


def _methods(result: SurvivalResult) -> str:
    settings = result.settings
    return (
        f"Stage one predicted {result.question}, with times from "
        f"'{result.cohort.choices.follow_up}'. Variables were chosen by {settings.search}, trying "
        f"{settings.search.budget:,} panels, among patients whose fate at the horizon was known; "
        "the risks were then shifted to the Kaplan-Meier risk. Stage two predicted the median time "
        "of the event among patients who had it by the horizon, by ridge regression on the normal "
        "scores of those times. Both stages were fitted inside each training fold of a "
        f"{settings.select.validation_text}. Stage two and "
        "all scores were weighted by the inverse probability of remaining uncensored. Intervals "
        "are from a bootstrap of patients."
    )
