"""An external validation as a report of its own."""

from fsdash.charts.batch import difference_chart
from fsdash.report.page import html_page
from fsdash.report.section import Section
from fsdash.report.select import curve_figures, model_section, threshold_tables
from fsdash.risk.external import ExternalValidation, validation_verdict
from fsdash.validation.wording import metric_table


def validation_report(found: ExternalValidation) -> bytes:
    model = found.model
    methods = (
        f"A model made from {model.card.cohort} was applied unchanged to {found.cohort.name}. "
        "Nothing was refitted or recalibrated, and the threshold was the model's own. The 95% "
        f"intervals come from bootstrap resamples of patients (seed {found.seed})."
    )
    differ = "Differences between the cohorts"
    sections = [
        Section(
            "Performance",
            [methods, str(validation_verdict(found))],
            curve_figures(found.held_out, {"This model": found.risks}, {}),
            {"Performance": metric_table(vars(found.performance))}
            | threshold_tables(found.at_threshold(), model.threshold),
        ),
        Section(
            "How the cohorts differ",
            figures={differ: difference_chart(found.differences)},
            tables={differ: found.differences},
        ),
        model_section(model),
    ]
    return html_page("Validation of a model", found.cohort, {"Validation": sections}, {})
