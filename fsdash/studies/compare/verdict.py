"""A comparison's answer, in words."""

from fsdash.studies.compare.result import Cell, CompareResult
from fsdash.validation.held_out import ALPHA
from fsdash.validation.verdict import Verdict, too_good
from fsdash.validation.wording import p_text

# With fewer folds than this, even a clean sweep leaves the corrected signed-rank test short.
FEWEST_FOLDS_TO_WIN = 10


def verdict(result: CompareResult) -> Verdict:
    leader, total, close = result.leader, len(result.cells), len(result.contenders) - 1
    score = f"AUC {leader.auc:.3f}"
    useful = result.beats_chance
    if total == 1:
        return Verdict(f"{leader.pair} is the only finished method: {score}.", [], useful)
    if not useful:
        headline = (
            f"None of the {total} methods is clearly better than chance at predicting "
            f"{result.cohort.event}. The highest is {leader.pair} ({score})."
        )
    elif close == total - 1 and result.ranks.p < ALPHA:
        headline = (
            f"{leader.pair} scored highest ({score}). The methods' ranks differ, but each one's "
            "AUC is within noise of the leader's."
        )
    elif close == total - 1:
        headline = (
            f"The differences between the {total} methods are within noise. {leader.pair} scored "
            f"highest ({score}), but no method is clearly behind it."
        )
    elif close:
        headline = (
            f"{leader.pair} scored highest ({score}). It is clearly ahead of "
            f"{total - 1 - close} of the other {total - 1} methods, and within noise of {close}."
        )
    else:
        headline = f"{leader.pair} is clearly ahead of every other method ({score})."
    remarks = [
        "The winner's score is optimistic, because it was picked for being the highest: expect "
        f"about {result.winner_expected_auc:.3f} on new patients."
    ]
    if useful and (lean := leanest(result)) and lean is not leader:
        remarks.append(
            f"Of those within noise, {lean.pair} needs the fewest variables: about "
            f"{lean.size:.0f}, for an AUC of {lean.auc:.3f}."
        )
    if useful and close:
        remarks.append("Within noise does not mean equal: a small difference needs many patients.")
    return Verdict(headline, remarks + too_good(leader.auc), useful)


def leanest(result: CompareResult) -> Cell | None:
    selecting = (cell for cell in result.contenders if cell.pair.selects)
    return min(selecting, key=lambda cell: round(cell.size), default=None)


def rank_text(result: CompareResult) -> str:
    p = result.ranks.p
    finding = "differ beyond chance" if p < ALPHA else "are within noise"
    text = (
        f"The ranks {finding} (Friedman {p_text(p)}). Folds share training patients and are not "
        "independent, so every test and interval here is widened to allow for that."
    )
    if result.settings.folds < FEWEST_FOLDS_TO_WIN:
        text += f" With only {result.settings.folds} folds, the rank tests can find little."
    return text
