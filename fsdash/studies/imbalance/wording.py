"""A comparison of rare-outcome methods, in words and as a table."""

import pandas as pd

from fsdash.studies.imbalance.result import ImbalanceResult
from fsdash.studies.imbalance.run import RARE
from fsdash.studies.imbalance.settings import METHODS
from fsdash.validation.held_out import Estimate, above_chance
from fsdash.validation.verdict import Verdict, direction
from fsdash.validation.wording import METRICS, Metric

COMPARED = ("sensitivity", "specificity", "ppv", "npv", "f1", "geometric_mean")
FLAGGED_PER_CASE = Metric(
    "Flagged per case found", "How many patients are flagged for each one with the event.", ".1f"
)


def verdict(result: ImbalanceResult) -> Verdict:
    event = result.cohort.event
    if not any(above_chance(method.auc) for method in result.methods.values()):
        aucs = " and ".join(method.auc.text() for method in result.methods.values())
        headline = f"Neither method is clearly better than chance at flagging {event}: AUC {aucs}."
        return Verdict(headline, [], useful=False)
    plain, balanced = (
        f"{method.counts.metrics['sensitivity'].value:.0%} of cases, flagging "
        f"{method.flagged_per_case.value:.1f} patients for each"
        if method.counts.true_positives
        else "no case"
        for method in result.methods.values()
    )
    headline = (
        f"For {event}, the forest at the class ratio finds {plain}. "
        f"The balanced forests find {balanced}."
    )
    remarks = [
        f"By {label}, {_leader(result.gains[name])}."
        for name, label in (("geometric_mean", "geometric mean"), ("f1", "F1"))
    ]
    if result.cohort.prevalence >= RARE:
        remarks.append("This outcome is not rare, so both methods flag at its prevalence.")
    return Verdict(headline, remarks, useful=True)


def _leader(gain: Estimate) -> str:
    ahead, behind = "the balanced forests lead", "the plain forest leads"
    return direction(gain, ahead, behind, "neither clearly leads")


def comparison_table(result: ImbalanceResult) -> pd.DataFrame:
    methods = result.methods.values()
    measures = {name: [method.counts.metrics[name] for method in methods] for name in COMPARED}
    measures["auc"] = [method.auc for method in methods]
    rows = []
    for name, estimates in measures.items():
        metric = METRICS[name]
        cells = [each.compact(metric.spec) for each in (*estimates, result.gains[name])]
        rows.append([metric.label, *cells, metric.help])
    per_case = [method.flagged_per_case.compact(FLAGGED_PER_CASE.spec) for method in methods]
    rows.append([FLAGGED_PER_CASE.label, *per_case, "", FLAGGED_PER_CASE.help])
    cuts = [f"{method.threshold:.2%}" for method in methods]
    rows.append(["Threshold", *cuts, "", "The risk from which a patient is flagged."])
    means = [f"{method.mean_risk:.2%}" for method in methods]
    rows.append(
        ["Mean risk", *means, "", f"Ideally the prevalence, {result.cohort.prevalence:.2%}."]
    )
    columns = ["Measure (95% CI)", *METHODS.values(), "Balanced minus plain", "Meaning"]
    return pd.DataFrame(rows, columns=columns)
