"""A selection study's answer, in words."""

from dataclasses import dataclass

from fsdash.studies.select.result import Baseline, SelectResult
from fsdash.validation.held_out import above_chance

GRADES = ((0.9, "very well"), (0.8, "well"), (0.7, "moderately well"), (0.0, "only weakly"))
SUSPICIOUS_AUC = 0.98


@dataclass(frozen=True)
class Verdict:
    headline: str
    remarks: list[str]
    useful: bool

    def __str__(self) -> str:
        return " ".join([self.headline, *self.remarks])


def verdict(result: SelectResult) -> Verdict:
    auc, size = result.performance.auc, len(result.panel)
    panel = f"This panel of {size} variable{'s' * (size != 1)}"
    if not above_chance(auc):
        hedge = "may be" if auc.low > 0.5 else "is"
        headline = (
            f"{panel} {hedge} no better than chance at predicting {result.cohort.event} in unseen "
            f"patients: AUC {auc.text()}. Do not use it to score patients."
        )
        return Verdict(headline, [], useful=False)
    grade = next(words for floor, words in GRADES if auc.value >= floor)
    headline = (
        f"{panel} predicts {result.cohort.event} {grade} in unseen patients: AUC {auc.text()}."
    )
    remarks = [_against(name, baseline) for name, baseline in result.baselines.items()]
    slope = result.performance.calibration_slope
    if slope.high < 1 and slope.value < 0.8:
        remarks.append(f"Its risks are too extreme (calibration slope {slope.value:.2f}).")
    if auc.value >= SUSPICIOUS_AUC:
        remarks.append(
            "An AUC this high is rare: check that no variable in the panel defines the outcome, "
            "or is recorded after it."
        )
    return Verdict(headline, remarks, useful=True)


def _against(name: str, baseline: Baseline) -> str:
    gain = baseline.comparison.auc_gain
    relation = (
        "better than" if gain.low > 0 else "worse than" if gain.high < 0 else "no better than"
    )
    rival = {
        "lasso": f"a lasso with about {baseline.variables:.0f} variables",
        "forest": f"a random forest with all {baseline.variables:.0f} variables",
    }.get(name, f"the {baseline.label[0].lower()}{baseline.label[1:]}")
    clear = gain.low > 0 or gain.high < 0
    ending = f", by {abs(gain.value):.3f}" if clear else ", nor clearly worse"
    return f"It is {relation} {rival} (AUC {baseline.comparison.auc.value:.2f}){ending}."
