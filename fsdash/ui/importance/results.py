"""The sections of the Importance page."""

from dataclasses import replace
from functools import partial

import streamlit as st

from fsdash.charts import importance as charts
from fsdash.charts.cohort_shap import beeswarm_chart, dependence_chart
from fsdash.charts.performance import auc_chart
from fsdash.learners import CLASSIFIERS
from fsdash.studies.importance import tables
from fsdash.studies.importance.result import ImportanceResult, descending
from fsdash.studies.importance.verdict import GINI_BIAS, refit_verdict, verdict
from fsdash.studies.study import Study
from fsdash.ui import running
from fsdash.ui.models.choice import library, use_model
from fsdash.ui.navigation import page_file
from fsdash.ui.parts import open_tab, show_chart, show_panel, show_verdict
from fsdash.ui.tables import show_table
from fsdash.ui.text import plain
from fsdash.validation.wording import METRICS, p_text, percent


def show_importance(study: Study) -> None:
    result: ImportanceResult = running.shown_result(study)
    settings, classifier = result.settings, result.settings.classifiers[0]
    if len(settings.classifiers) > 1:
        classifier = st.segmented_control(
            "Classifier shown",
            settings.classifiers,
            default=classifier,
            required=True,
            format_func=lambda name: CLASSIFIERS[name].label,
        )
    show_verdict(verdict(result, classifier))
    if settings.test:
        _permfit(result, classifier)
        _significant_model(study, result, classifier)
    views = {
        "Agreement": (_agreement, set(settings.methods) != {"ablation"}),
        "Classifiers": (_classifiers, settings.test and len(settings.classifiers) > 1),
        "p-values": (_p_values, settings.test),
        "SHAP": (_shap, "shap" in settings.methods),
        "Forest ranks": (_forest, "forest" in settings.methods),
        "Ablation": (_ablation, "ablation" in settings.methods),
    }
    ran = {title: partial(show, result, classifier) for title, (show, did) in views.items() if did}
    open_tab(ran, f"importance tab {study.id}")


def _permfit(result: ImportanceResult, classifier: str) -> None:
    show_chart(charts.permfit_chart(result, classifier), "PermFIT importance")
    joined = f" Near-duplicates, joined by +, are tested as one: {len(result.groups)} tests in all."
    grouped = any(len(members) > 1 for members in result.groups)
    st.caption(
        "Each variable was shuffled among unseen patients, to see how much worse their risks "
        "became (log-loss). An interval can clear 0 and still be chance, as many variables were "
        "tested. One that is not marked may matter too, unproven." + joined * grouped
    )


def _significant_model(study: Study, result: ImportanceResult, classifier: str) -> None:
    refit = result.of(classifier).refit
    if refit is None:
        if result.significant(classifier):
            with st.container(horizontal=True, vertical_alignment="center"):
                if running.run_button("Use the significant variables", "importance"):
                    running.start_variant(study, replace(result.settings, refit=True))
                    st.rerun()
                st.caption("Makes a model of them, and validates it on unseen patients.")
        return
    st.subheader("A model of the significant variables")
    show_verdict(refit_verdict(refit, result.candidates))
    if refit.model:
        show_panel(refit.model.names)
        aucs = {
            "Significant variables": refit.significant.performance.auc,
            "All variables": refit.all_variables.performance.auc,
        }
        show_chart(auc_chart(aucs), "AUC of the significant variables")
    helps = {each.label: each.help for each in METRICS.values()}
    show_table(tables.refit_table(result), "Significant and all variables", helps)
    if refit.model and st.button("Save it and score a patient", type="primary"):
        added = st.session_state.setdefault("significant models", {})
        key = (study.id, classifier)
        if added.get(key) not in library().models():
            name = f"{result.cohort.event}: significant variables, {CLASSIFIERS[classifier].label}"
            added[key] = library().add(refit.model, name)
        use_model(added[key])
        st.switch_page(page_file("patient"))


def _agreement(result: ImportanceResult, classifier: str) -> None:
    st.caption(
        "Stronger colour means more important; trust most what all methods agree on. Selection "
        f"frequency is the share of these {result.settings.folds} folds in which a search chose "
        "the variable, so it can differ from the Results page's. SHAP is its mean shift in a "
        "patient's risk, in percentage points. Forest rank 1 is the most used. Only PermFIT (✓) "
        "tests against chance."
    )
    show_chart(charts.agreement_chart(result, classifier), "Agreement of the methods")


def _classifiers(result: ImportanceResult, classifier: str) -> None:
    st.caption(
        "Adjusted p-values; ✓ marks what is beyond chance. Each classifier is corrected on its "
        "own, so treat with care what only one of several finds."
    )
    show_chart(charts.classifier_chart(result), "Classifiers side by side")
    show_table(tables.classifier_table(result), "Importance by classifier")


def _p_values(result: ImportanceResult, classifier: str) -> None:
    st.caption(
        "p is how often a useless variable would look this important. The adjusted p allows for "
        "the number of variables tested; go by that one."
    )
    show_table(tables.permfit_table(result, classifier), "PermFIT test")


def _shap(result: ImportanceResult, classifier: str) -> None:
    shap = result.of(classifier).shap
    assert shap
    st.caption(
        f"Each dot is one of {len(shap.values)} patients. A patient's shifts, added to a typical "
        f"risk of {percent(shap.explanation.base)}, give their predicted risk. SHAP shows what "
        "the model uses, which can include noise."
    )
    show_chart(beeswarm_chart(shap, result.variables), "SHAP beeswarm")
    order = descending(shap.mean_size).tolist()
    place = st.selectbox("How the risk depends on", order, format_func=result.names.__getitem__)
    show_chart(dependence_chart(shap, result.variables, place), "SHAP dependence")
    show_table(tables.shap_table(result, classifier), "Mean SHAP values")


def _forest(result: ImportanceResult, classifier: str) -> None:
    st.caption(
        "How much a random forest used each variable, over 10 resamples (Friedman "
        f"{plain(p_text(result.forest_ranks().p))}). {GINI_BIAS}"
    )
    show_chart(charts.forest_chart(result), "Forest ranks")
    show_table(tables.forest_table(result), "Gini ranks")


def _ablation(result: ImportanceResult, classifier: str) -> None:
    ablation = result.of(classifier).ablation
    assert ablation
    measure = st.radio(
        "Measure", list(ablation), format_func=lambda name: METRICS[name].label, horizontal=True
    )
    st.caption(
        f"{METRICS[measure].help} A quick, untuned model of every variable scored "
        f"{ablation[measure].whole.text()} in unseen patients, and was then refitted without each "
        "in turn. These intervals do not allow for the number of variables tried."
    )
    show_chart(charts.ablation_chart(result, measure, classifier), "Ablation")
    show_table(tables.ablation_table(result, classifier), "Ablation losses")
