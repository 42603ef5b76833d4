"""An importance study's tables, as shown and as downloaded."""

import pandas as pd

from fsdash.learners import CLASSIFIERS
from fsdash.studies.importance.result import ImportanceResult, descending
from fsdash.validation.held_out import Estimate
from fsdash.validation.wording import METRICS, p_cell

REFIT_METRICS = ("auc", "pr_auc", "brier", "sensitivity", "specificity", "accuracy")


def permfit_table(result: ImportanceResult, classifier: str | None = None) -> pd.DataFrame:
    test, significant = result.of(classifier).test, result.significant(classifier)
    assert test
    names = result.group_names
    return pd.DataFrame(
        {
            "Variable": names[group],
            "Importance (95% CI)": _importance_text(test.estimate(group)),
            "p": p_cell(test.p[group]),
            "Adjusted p": p_cell(test.p_adjusted[group]),
            "Beyond chance": "Yes" if group in significant else "No",
        }
        for group in descending(test.importance)
    )


def classifier_table(result: ImportanceResult) -> pd.DataFrame:
    """The variables that most classifiers find come first."""
    table = pd.DataFrame({"Variable": result.group_names, "Found by": 0})
    for name, found in result.findings.items():
        assert found.test
        label = CLASSIFIERS[name].label
        table.loc[result.significant(name), "Found by"] += 1
        table[f"{label}: importance"] = found.test.importance.round(4)
        table[f"{label}: p"] = list(map(p_cell, found.test.p))
        table[f"{label}: adjusted p"] = list(map(p_cell, found.test.p_adjusted))
    return table.sort_values(list(table.columns[1:3]), ascending=False)


def refit_table(result: ImportanceResult) -> pd.DataFrame:
    prevalence, rows = result.cohort.prevalence, []
    for name, found in result.findings.items():
        assert found.refit
        size = len(found.refit.model.inputs) if found.refit.model else 0
        for variables, each in (
            (f"{size} significant", found.refit.significant),
            (f"All {result.candidates}", found.refit.all_variables),
        ):
            estimates = vars(each.performance) | each.at_threshold.metrics
            cells = [estimates[metric].compact(METRICS[metric].spec) for metric in REFIT_METRICS]
            rows.append([CLASSIFIERS[name].label, variables, *cells])
    majority = prevalence > 0.5
    chance = (0.5, prevalence, prevalence * (1 - prevalence), majority, not majority)
    values = zip(REFIT_METRICS, (*chance, max(prevalence, 1 - prevalence)), strict=True)
    rows.append(["One answer for all", "None", *(f"{v:{METRICS[m].spec}}" for m, v in values)])
    headings = (METRICS[metric].label for metric in REFIT_METRICS)
    return pd.DataFrame(rows, columns=["Model", "Variables", *headings])


def shap_table(result: ImportanceResult, classifier: str | None = None) -> pd.DataFrame:
    sizes, title = result.scores(classifier)["shap"], "Mean shift in risk (percentage points)"
    table = pd.DataFrame({"Variable": result.names, title: (100 * sizes).round(2)})
    return table.iloc[descending(sizes)]


def forest_table(result: ImportanceResult) -> pd.DataFrame:
    ranks = result.forest_ranks()
    shares = dict(zip(result.names, result.scores()["forest"], strict=True))
    kinds = {variable.name: variable.kind for variable in result.variables}
    reach = min(ranks.mean_ranks.values()) + ranks.critical_difference
    return pd.DataFrame(
        {
            "Variable": name,
            "Kind": kinds[name],
            "Mean rank": round(rank, 1),
            "Gini share": round(shares[name], 4),
            "Level with the first": "Yes" if rank <= reach else "No",
        }
        for name, rank in ranks.mean_ranks.items()
    )


def ablation_table(result: ImportanceResult, classifier: str | None = None) -> pd.DataFrame:
    ablation = result.of(classifier).ablation
    assert ablation
    table = pd.DataFrame({"Without": result.group_names})
    for name, each in ablation.items():
        lost = [loss.compact("z.3f") for loss in each.losses]
        table[f"{METRICS[name].label} lost (95% CI)"] = lost
    return table.iloc[descending([loss.value for loss in ablation["auc"].losses])]


def _importance_text(estimate: Estimate) -> str:
    """Among hundreds of overlapping variables, each adds too little for four decimals."""
    return estimate.compact(".1e" if 0 < estimate.high < 5e-4 else ".4f")
