"""An importance study's part of the report."""

from fsdash.charts import importance as charts
from fsdash.charts.cohort_shap import mean_shap_chart
from fsdash.importance.forest_ranks import RESAMPLES, TREES
from fsdash.importance.permfit import draws_for
from fsdash.learners import CLASSIFIERS
from fsdash.report.section import Section
from fsdash.studies.importance import tables
from fsdash.studies.importance.result import ImportanceResult
from fsdash.studies.importance.verdict import GINI_BIAS, refit_verdict, verdict
from fsdash.validation.wording import p_text


def sections(result: ImportanceResult) -> list[Section]:
    settings = result.settings
    answer = verdict(result)
    main = Section(
        "Variable importance", [methods_text(result), str(answer)], answer=answer.headline
    )
    if settings.test and len(result.findings) > 1:
        main.tables["The classifiers side by side"] = tables.classifier_table(result)
    if set(settings.methods) != {"ablation"}:
        main.figures["The methods side by side"] = charts.agreement_chart(result)
    found = [main, *(_classifier_section(result, name) for name in result.findings)]
    if settings.refit:
        said = [
            f"{CLASSIFIERS[name].label}: {refit_verdict(each.refit, result.candidates)}"
            for name, each in result.findings.items()
            if each.refit
        ]
        table = {"Performance in unseen patients, with 95% CI": tables.refit_table(result)}
        found.append(Section("Models of the significant variables", said, tables=table))
    if result.gini is not None:
        text = f"Friedman test: {p_text(result.forest_ranks().p)}. {GINI_BIAS}"
        figures = {"Mean Gini rank": charts.forest_chart(result)}
        table = {"Gini ranks": tables.forest_table(result)}
        found.append(Section("Forest ranks", [text], figures, table))
    return [each for each in found if each.paragraphs or each.figures or each.tables]


def methods_text(result: ImportanceResult) -> str:
    settings = result.settings
    classifiers = ", ".join(CLASSIFIERS[name].label for name in settings.classifiers)
    text = [
        f"Importance was assessed for {len(result.variables)} variables with {classifiers} "
        f"({settings.search.preset} preset, seed {settings.seed})."
    ]
    if settings.on_panel:
        text.append(
            f"They are the panel chosen from {result.candidates} by {settings.search}. The search "
            "was repeated in each training fold, and p-values and intervals allow for the choice."
        )
    if settings.test:
        shuffle = {
            "conditional": "conditionally on the other variables",
            "plain": "regardless of the other variables",
        }[settings.test]
        text.append(
            f"PermFIT, cross-fitted over {settings.folds} stratified folds, measured the rise in "
            f"held-out log-loss when a variable was permuted {shuffle} (every level of a category; "
            f"{settings.draws or draws_for(result.cohort.rows)} stratified draws of a number). "
            "One-sided z-tests over patients were adjusted by the Benjamini-Hochberg procedure, at "
            f"a false-discovery rate of {settings.false_discovery_rate:g}."
        )
    if any(len(members) > 1 for members in result.groups):
        text.append(
            f"Variables with a correlation or partial correlation above {settings.group_above:g} "
            "were permuted and dropped as a group."
        )
    if shap := result.of().shap:
        text.append(
            f"Kernel SHAP explained the risks of {len(shap.values)} randomly chosen rows, under "
            "the model fitted on all patients."
        )
    described = {
        "forest": f"Gini importance was ranked in {TREES}-tree forests on {RESAMPLES} balanced "
        "resamples, and the ranks compared by the Friedman-Nemenyi test.",
        "ablation": "For the ablation, the model was refitted without each variable in each of "
        f"{settings.folds} folds; intervals come from a bootstrap of patients.",
        "frequency": f"Selection frequency is the share of {settings.folds} training folds in "
        f"which a search ({settings.search}) chose the variable.",
    }
    text += [words for method, words in described.items() if method in settings.methods]
    if settings.refit:
        text.append("To validate the significant variables, the test was repeated in each fold.")
    return " ".join(text)


def _classifier_section(result: ImportanceResult, name: str) -> Section:
    section, found = Section(f"Importance with {CLASSIFIERS[name].label}"), result.of(name)
    if found.test:
        section.figures["PermFIT importance"] = charts.permfit_chart(result, name)
        section.tables["PermFIT test"] = tables.permfit_table(result, name)
    if found.shap:
        section.figures["Mean SHAP value"] = mean_shap_chart(found.shap, result.names)
    if found.ablation:
        section.tables["Ablation"] = tables.ablation_table(result, name)
    return section
