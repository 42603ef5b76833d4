"""Shows held-out performance: a study's, or a frozen model's on another cohort."""

import streamlit as st

from fsdash.arrays import Floats
from fsdash.charts import performance as charts
from fsdash.ui.parts import show_chart
from fsdash.ui.tables import show_table
from fsdash.validation.held_out import Estimate, HeldOut
from fsdash.validation.threshold import AtThreshold
from fsdash.validation.wording import METRICS, confusion_table


def metric_tiles(estimates: dict[str, Estimate], notes: dict[str, str] | None = None) -> None:
    """`notes` adds to a metric's line, such as what chance would score."""
    with st.container(horizontal=True):
        for name, metric in METRICS.items():
            if name not in estimates:
                continue
            value, _, interval = estimates[name].text(metric.spec).partition(" (")
            with st.container(border=True, width=176, gap=None, height="stretch"):
                st.metric(metric.label, value, help=metric.help)
                st.caption("  \n".join([interval.rstrip(")"), (notes or {}).get(name, "")]))


def chance_notes(prevalence: float) -> dict[str, str]:
    return {
        "auc": "Chance: 0.50",
        "pr_auc": f"Chance: {prevalence:.2f}",
        "brier": f"Chance: {prevalence * (1 - prevalence):.3f}",
        "calibration_slope": "Ideal: 1",
        "calibration_intercept": "Ideal: 0",
        "ppv": f"Prevalence: {prevalence:.1%}",
        "accuracy": f"One answer for all: {max(prevalence, 1 - prevalence):.1%}",
    }


def threshold_slider(default: float, key: str) -> float | None:
    """None while it stands at the default."""
    step, top = (0.01, 20.0) if default < 0.02 else (0.1, 99.0)
    start = min(max(round(100 * default / step) * step, step), top)
    chosen = st.slider(
        "Flag a patient at this risk or above",
        step,
        top,
        start,
        step,
        "%.2f%%" if step < 0.1 else "%.1f%%",
        key=f"threshold {key}",
        persist_state="session",
        help="It starts at the prevalence, which balances sensitivity and specificity. Set it "
        "by the costs of a miss and of a false alarm, not by which value scores best here.",
    )
    st.caption(f"This is for exploring. The model itself keeps its threshold of {default:.1%}.")
    return None if abs(chosen - start) < step / 2 else chosen / 100


def threshold_results(counts: AtThreshold, prevalence: float) -> None:
    metric_tiles(counts.metrics, chance_notes(prevalence))
    show_table(confusion_table(counts), "Confusion matrix")


def curve_grid(
    held_out: HeldOut, risks: dict[str, Floats], scores: dict[str, Floats] | None = None
) -> None:
    """The first of `risks` is the model in question. `scores` rank patients but are not risks."""
    outcome, own = held_out.outcome, next(iter(risks.values()))
    left, right = st.columns(2)
    with left:
        st.markdown("**ROC curve**", help="Closer to the top left is better.")
        show_chart(charts.roc_chart(held_out, risks | (scores or {})), "ROC curve")
        st.markdown("**Calibration**", help="On the diagonal, a risk of 20% means 20 in 100.")
        show_chart(charts.calibration_chart(outcome, own), "Calibration curve")
    with right:
        st.markdown("**Precision and recall**", help="Higher is better.")
        show_chart(charts.precision_recall_chart(outcome, risks), "Precision-recall curve")
        st.markdown("**Decision curve**", help="A model helps where it is above both grey lines.")
        show_chart(charts.decision_chart(outcome, risks), "Decision curve")
