"""A selection study's part of the report."""

import pandas as pd
import plotly.graph_objects as go

from fsdash.arrays import Floats
from fsdash.charts import performance as charts
from fsdash.charts.selection import convergence_chart, frequency_chart, size_chart
from fsdash.learners import CLASSIFIERS
from fsdash.report.section import Section
from fsdash.risk.card import card_table, cautions, input_table
from fsdash.risk.model import RiskModel
from fsdash.selection.settings import tuned_text
from fsdash.studies.select.result import SelectResult
from fsdash.studies.select.tables import baseline_table, fold_table
from fsdash.studies.select.verdict import verdict
from fsdash.swarm import OPTIMIZERS
from fsdash.validation.held_out import HeldOut
from fsdash.validation.threshold import AtThreshold
from fsdash.validation.wording import confusion_table, metric_table

SCALINGS = {
    "normal": "turned into normal scores",
    "range": "scaled to between −1 and 1",
    "standard": "standardised",
}


def sections(result: SelectResult) -> list[Section]:
    return [
        Section("Methods of selection", _methods(result)),
        _variables(result),
        _performance(result),
        model_section(result.model),
    ]


def _methods(result: SelectResult) -> list[str]:
    settings, search = result.settings, result.settings.search
    classifier, method = CLASSIFIERS[search.classifier].label, search.method
    limits = [
        (search.locked, f"Every panel had to hold {', '.join(search.locked)}."),
        (search.max_variables, f"A panel could hold {search.max_variables} variables at most."),
        (search.panel_size, f"The panel was then cut or extended to {search.panel_size}."),
        (search.tunes, tuned_text(result.final_search.tuned)),
    ]
    choice = (
        "The search started from a ranking of the variables, and the panel was the consensus of "
        "its best subsets."
        if method.guided
        else "The search started at random, and the panel was its best subset."
    )
    grouped = len(set(result.held_out.patients.tolist())) < result.cohort.rows
    return [
        f"A panel to predict {result.cohort.event} was chosen from {len(result.variables)} "
        f"candidate variables by the {OPTIMIZERS[search.optimizer].label} optimizer, with a "
        f"population of {search.population} and {search.budget:,} evaluations in each search. "
        f"Each subset was scored by the inner cross-validation of a {classifier} classifier "
        f"({search.preset} preset; fitness: {method.fitness_label.lower()}). {choice} "
        + " ".join(sentence for applies, sentence in limits if applies),
        f"Numbers were {SCALINGS[method.scaling]}, and a missing number was given the training "
        "median. A category was coded as indicators that were selected together, and a missing "
        "category was given the training shares. The classifier's scores were calibrated to the "
        "cohort's prevalence by Platt scaling of cross-validated scores, with the slope shrunk "
        "for the luck in choosing the panel. The threshold was the training prevalence.",
        f"Performance was measured by {settings.validation_text}"
        f"{', with all rows of a patient in one fold' if grouped else ''}. "
        "Imputation, scaling, selection, tuning, calibration and the threshold were repeated in "
        "each training fold, and held-out patients were never rebalanced. The AUC compares "
        "patients within a fold. The 95% intervals come from bootstrap resamples of patients with "
        "their held-out risks. A lasso and a random forest were given all variables and the same "
        "folds. The final model is the same procedure applied to all patients.",
    ]


def _variables(result: SelectResult) -> Section:
    frequency, stability = result.frequency, result.stability
    order = (
        "locked variables and then the strongest" if result.settings.search.locked else "strongest"
    )
    said = f"The panel, {order} first: {', '.join(result.panel)}."
    if stability is not None:
        said += (
            f" Its stability over the folds was {stability:.2f} (Nogueira; 1 is full agreement)."
        )
    chosen = pd.DataFrame(
        {
            "Variable": name,
            "In the panel": "yes" if name in result.panel else "no",
            "Folds that chose it": f"{frequency[name]:.0%}",
        }
        for name in sorted(frequency, key=lambda name: -frequency[name])
        if frequency[name] or name in result.panel
    )
    figures = {
        "How often each variable was chosen": frequency_chart(result),
        "Held-out AUC by panel size": size_chart(result),
        "Convergence of the search's own score, which is not performance": convergence_chart(
            result
        ),
    }
    return Section("The panel", [said], figures, {"Variables chosen in any fold": chosen})


def _performance(result: SelectResult) -> Section:
    folds = fold_table(result)
    return Section(
        "Performance in unseen patients",
        [
            str(verdict(result)),
            f"On the patients that it searched, the search scored an AUC of "
            f"{result.search_auc:.2f}. That figure is optimistic, and is not performance.",
        ],
        {"AUC beside the baselines": charts.auc_chart(result.aucs)}
        | curve_figures(result.held_out, *result.predictions),
        {"Held-out performance": metric_table(vars(result.performance))}
        | threshold_tables(result.at_threshold(), result.model.threshold)
        | {
            "Baselines on the same folds, with 95% intervals": baseline_table(result),
            "Each fold": folds.filter(
                ["Repeat", "Fold", "Patients", "Events", "Held-out AUC", "Brier", "Variables"]
            ),
        },
        f"{verdict(result)} The panel is: {', '.join(result.panel)}.",
    )


def curve_figures(
    held_out: HeldOut, risks: dict[str, Floats], scores: dict[str, Floats]
) -> dict[str, go.Figure]:
    outcome = held_out.outcome
    return {
        "ROC curve": charts.roc_chart(held_out, risks | scores),
        "Precision and recall": charts.precision_recall_chart(outcome, risks),
        "Calibration": charts.calibration_chart(outcome, next(iter(risks.values()))),
        "Decision curve": charts.decision_chart(outcome, risks),
    }


def threshold_tables(counts: AtThreshold, threshold: float) -> dict[str, pd.DataFrame]:
    return {
        f"Flagging patients at a risk of {threshold:.1%} or more": metric_table(counts.metrics),
        "Confusion matrix": confusion_table(counts),
    }


def model_section(model: RiskModel) -> Section:
    behaviour = (
        "The complete model is its exported file. A missing value is given a typical one, and is "
        "named beside the risk. An unknown category, or a number outside the accepted range, "
        "gives no risk."
    )
    tables = {"Model card": card_table(model), "The model's variables": input_table(model)}
    return Section("Model card", [*cautions(model), behaviour], tables=tables)
