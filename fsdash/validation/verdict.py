"""An analysis's answer in words: one sentence, and what qualifies it."""

from dataclasses import dataclass

from fsdash.validation.held_out import Estimate, above_chance
from fsdash.words import counted

GRADES = ((0.9, "very well"), (0.8, "well"), (0.7, "moderately well"), (0.0, "only weakly"))
SUSPICIOUS_AUC = 0.98


@dataclass(frozen=True)
class Verdict:
    headline: str
    remarks: list[str]
    useful: bool

    def __str__(self) -> str:
        return " ".join([self.headline, *self.remarks])


def panel_headline(size: int, question: object, auc: Estimate) -> str:
    panel, score = f"This panel of {counted(size, 'variable')}", f"AUC {auc.text()}"
    if above_chance(auc):
        grade = next(words for floor, words in GRADES if auc.value >= floor)
        return f"{panel} predicts {question} {grade} in unseen patients: {score}."
    return (
        f"{panel} {'may be' if auc.low > 0.5 else 'is'} no better than chance at predicting "
        f"{question} in unseen patients: {score}. Do not use it to score patients."
    )


def too_good(auc: float) -> list[str]:
    remark = (
        "An AUC this high is rare: check that no variable defines the outcome, or is recorded "
        "after it."
    )
    return [remark] * (auc >= SUSPICIOUS_AUC)


def direction(gain: Estimate, higher: str, lower: str, unclear: str) -> str:
    """The words for a difference, by the side of 0 that its interval lies on."""
    return higher if gain.low > 0 else lower if gain.high < 0 else unclear
