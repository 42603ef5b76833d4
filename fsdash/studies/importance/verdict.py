"""An importance study's answer, in words."""

from fsdash.learners import CLASSIFIERS
from fsdash.risk.card import leak_caution
from fsdash.studies.importance.result import ImportanceResult, Refit, descending
from fsdash.studies.importance.settings import METHODS
from fsdash.validation.held_out import above_chance
from fsdash.validation.verdict import Verdict, direction
from fsdash.words import counted, in_words

GINI_BIAS = (
    "Gini importance favours continuous variables and those with many levels, even useless ones. "
    "The resamples share most patients, so the Friedman-Nemenyi test says only whether the order "
    "is steady in this cohort, not whether a variable matters."
)


def verdict(result: ImportanceResult, classifier: str | None = None) -> Verdict:
    found, settings, event = result.of(classifier), result.settings, result.cohort.event
    if found.auc is None:
        scores = result.scores(classifier)[settings.methods[0]]
        top = in_words([result.names[place] for place in descending(scores)[:3]])
        headline = f"By {METHODS[settings.methods[0]].label}, {event} depends most on {top}."
        return Verdict(headline, ["This is a ranking, and not a test against chance."], False)

    significant, total = result.significant(classifier), len(result.variables)
    among = f"the panel's {total}" if settings.on_panel else f"the {total}"
    among += " variables" if total > 1 else " variable"
    label = CLASSIFIERS[classifier or settings.classifiers[0]].label
    model = f"The tested model ({label}) has an AUC of {found.auc.text()} in unseen patients."
    if not significant:
        headline = f"None of {among} is shown to matter beyond chance for {event}."
        why = (
            "So the variables do hold information, but no single one can be shown to add to the "
            "rest. They may overlap, or there may be too few patients to tell. Testing a "
            "search's panel, or the other methods below, may say more."
            if above_chance(found.auc)
            else "That is not clearly better than chance, so there is little to find."
        )
        return Verdict(headline, [model, why], useful=False)

    count = sum(group in significant for group in result.group_of)
    names = in_words([result.group_names[group] for group in significant])
    headline = f"{count} of {among} matter{'s' * (count == 1)} beyond chance for {event}: {names}."
    remarks = [
        f"The test aims to keep false findings under {settings.false_discovery_rate * 100:g}%."
        if settings.test == "conditional"
        else "The plain test also flags useless variables that only go along with useful ones.",
        model,
        "A variable that matters for prediction need not be a cause.",
    ]
    if any(len(result.groups[group]) > 1 for group in significant):
        remarks.insert(
            0, "Names joined by + stand in for each other; at least one of them matters."
        )
    return Verdict(headline, remarks, useful=True)


def refit_verdict(refit: Refit, candidates: int) -> Verdict:
    if refit.model is None:
        return Verdict("No variable is significant, so no model was made.", [], useful=False)
    auc, rival, size = refit.significant.performance.auc, refit.comparison, len(refit.model.inputs)
    headline = (
        f"Keeping only the significant variables, here {size}, gives an AUC of {auc.text()} in "
        "unseen patients."
    )
    gain = rival.auc_gain
    relation = direction(gain, "better than", "worse than", "not clearly better or worse than")
    remarks = [
        f"That is {relation} a model of all {candidates} (AUC {rival.auc.value:.2f}): the "
        f"difference is {gain.text('+.3f')}.",
        "That scores the whole procedure, not these very variables: the test was repeated inside "
        f"each fold, where it kept {_span(refit.sizes)}.",
    ]
    if empty := refit.sizes.count(0):
        remarks.append(
            f"In {empty} of {len(refit.sizes)} folds it kept none and ranked nobody, which pulls "
            "the figure down. The Select page is the better way to a small panel here."
        )
    if not above_chance(auc):
        remarks.append("It is not clearly better than chance. Do not use it to score patients.")
    leaking = leak_caution(refit.model)
    useful = above_chance(auc) and gain.high >= 0 and not leaking
    return Verdict(headline, leaking + remarks, useful)


def _span(sizes: list[int]) -> str:
    low, high = min(sizes), max(sizes)
    return counted(low, "variable") if low == high else f"{low} to {high} variables"
