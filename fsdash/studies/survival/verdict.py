"""A survival study's answer, in words."""

from fsdash.studies.survival.result import SurvivalResult
from fsdash.validation.verdict import Verdict, direction, panel_headline, too_good
from fsdash.validation.wording import percent
from fsdash.words import listing

# Fewer patients than this on one side of the horizon leave every figure uncertain.
FEW = 30


def verdict(result: SurvivalResult) -> Verdict:
    auc, flow = result.scores.auc, result.flow
    headline = panel_headline(len(result.panel), result.question, auc)
    remarks = [_time_text(result)]
    if min(flow.died, flow.survived) < FEW:
        side = "had the event by" if flow.died < FEW else "are known to have passed"
        remarks.append(
            f"Only {min(flow.died, flow.survived)} patients {side} the horizon, so the risks are "
            "uncertain."
        )
    return Verdict(headline, remarks + too_good(auc.value), result.beats_chance)


def _time_text(result: SurvivalResult) -> str:
    scores, span = result.scores, result.settings.span
    error = "For patients who had the event by the horizon, the predicted time is off by"
    relation = direction(scores.mae_saved, "better than", "worse than", "no better than")
    return (
        f"{error} {span(scores.mae.value)} on average. That is {relation} always predicting "
        f"the median (off by {span(scores.baseline_mae.value)})."
    )


def censoring_text(result: SurvivalResult) -> list[str]:
    flow = result.flow
    lines = [
        f"By {result.settings.horizon_text}, {flow.died:,} patients had the event and "
        f"{flow.survived:,} were known to be free of it."
    ]
    if flow.censored:
        lines.append(
            f"The follow-up of {flow.censored:,} ended earlier (censored). They are never counted "
            "as survivors. Simply leaving them out would give a risk of "
            f"{percent(flow.died / (flow.died + flow.survived))}; weighted for censoring it is "
            f"{percent(result.scores.observed_risk.value)}, and all risks and scores here are "
            "corrected in that way. This assumes that those lost fare like similar patients "
            "who stayed."
        )
    if flow.linked:
        lines.append(
            f"The length of follow-up depends on {listing(flow.linked)}, so the correction is "
            "made within groups that are followed alike."
        )
    if flow.unfollowed:
        lines.append(
            f"{flow.unfollowed:,} patients of known fate take no part, as hardly anyone like them "
            "was followed to the horizon. The risks are untested for such patients."
        )
    if flow.without_time:
        lines.append(f"{flow.without_time:,} patients have no follow-up time, and are left out.")
    if flow.copies_of_time:
        lines.append(f"Left out for mirroring the follow-up time: {listing(flow.copies_of_time)}.")
    return lines
