"""A model described in words and tables, for the pages, the commands and the report."""

import numpy as np
import pandas as pd

from fsdash.learners import CLASSIFIERS
from fsdash.risk.inputs import ModelInput
from fsdash.risk.model import RiskModel
from fsdash.validation.wording import METRICS, percent
from fsdash.words import listing


def cautions(model: RiskModel) -> list[str]:
    """What must be said beside any risk from this model."""
    said = leak_caution(model)
    if not model.beats_chance:
        how = "not clearly" if model.card.held_out.auc.low > 0.5 else "no"
        said.append(
            f"This model was {how} better than chance in unseen patients: AUC "
            f"{model.card.held_out.auc.text()}. Do not act on its risks."
        )
    if model.demonstration:
        said.append("This is a demonstration model, made from synthetic data. It is not for care.")
    elif model.card.cohort.synthetic:
        said.append("This model was made from synthetic data. It is not for care.")
    return said


def leak_caution(model: RiskModel) -> list[str]:
    if not model.suspects:
        return []
    one = len(model.suspects) == 1
    return [
        f"{listing(model.suspects)} may give the outcome away. Unless "
        f"{'it is' if one else 'they are'} known before the outcome, this model's AUC is inflated "
        f"and its risks are wrong: leave {'it' if one else 'them'} out, and search again."
    ]


def card_table(model: RiskModel) -> pd.DataFrame:
    card, cohort = model.card, model.card.cohort
    search = card.search
    chosen = f"population: {search.population}; panels tried: {search.budget}"
    items = {
        "Event": str(cohort.event),
        "Cohort": str(cohort),
        "Cohort digest (SHA-256)": cohort.digest,
        "Panel": ", ".join(model.names),
        "Classifier": CLASSIFIERS[model.function.classifier].label,
        "Settings": card.chosen_by or f"{search} ({chosen})",
        "Validation": f"{card.repeats} × {card.folds}-fold cross-validation of every step",
        "Seed": str(card.seed),
        "Threshold": f"{percent(model.threshold)}, the prevalence",
        **{
            f"{METRICS[name].label}, held out": estimate.text(METRICS[name].spec)
            for name, estimate in vars(card.held_out).items()
        },
        "Holds patients' rows": "yes" if model.function.keeps_patient_rows else "no",
        "Versions": ", ".join(f"{name} {number}" for name, number in card.versions.items()),
    }
    return pd.DataFrame(items.items(), columns=["Item", "Value"])


def input_table(model: RiskModel) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Variable": known.name,
            "Usual values (middle 95%)": known.usual_text,
            "Accepted": _accepted(known),
            "Missing in training": f"{known.missing_share:.1%}",
        }
        for known in model.inputs
    )


def _accepted(known: ModelInput) -> str:
    if not known.variable.is_number:
        return "those levels"
    zero_too = known.accepted[0] > 0 and not known.is_far(np.zeros(1))[0]
    return "0, or " * zero_too + known.text(*known.accepted)


def comparison_table(models: list[RiskModel]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Model": model.name,
            "Held-out AUC (95% CI)": model.card.held_out.auc.compact(".2f"),
            "Event": str(model.card.cohort.event),
            "Patients": model.card.cohort.rows,
            "Variables": len(model.inputs),
            "Panel": ", ".join(model.names),
            "Cohort": model.card.cohort.name,
            "Settings": model.card.procedure,
        }
        for model in models
    )
