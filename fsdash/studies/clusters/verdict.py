"""A cluster study's answer, in words."""

from fsdash.studies.clusters.result import CheckedRule, Findings
from fsdash.subgroups.combinations import Combinations
from fsdash.subgroups.confirmation import Group, events_needed
from fsdash.subgroups.profile import MOST_PHRASES
from fsdash.subgroups.scheme import cluster_name
from fsdash.validation.held_out import ALPHA
from fsdash.validation.verdict import Verdict, direction
from fsdash.validation.wording import p_text

# With fewer held-out patients than this on either side of the outcome, only a near-perfect
# cluster could be confirmed.
FEWEST_TO_CONFIRM = 10
SUSPICIOUS_RATE, SUSPICIOUS_LIFT = 0.98, 1.5


def rate_spec(rate: float) -> str:
    return ".1%" if rate < 0.2 else ".0%"


def too_small(findings: Findings) -> bool:
    half = findings.held_out
    few = min(half.events, half.patients - half.events) < FEWEST_TO_CONFIRM
    return few and not any(group.confirmed for group in findings.groups)


def verdict(findings: Findings) -> Verdict:
    lead, half, event = findings.headline, findings.held_out, findings.cohort.event
    who = findings.schemes[0].profile.describe(0, MOST_PHRASES if lead.confirmed else 2)
    overall = f"{half.prevalence:{rate_spec(half.prevalence)}}"
    if lead.confirmed:
        headline = (
            f"A cluster of {lead.size:,} patients is enriched for {event}: "
            f"{lead.rate.text(rate_spec(lead.rate.value))} of its held-out patients had it, "
            f"against {overall} overall."
        )
        remarks = [f"In this cluster, {who}."]
        if findings.single:
            remarks.append(_against(findings.single))
        if lead.rate.value >= SUSPICIOUS_RATE and lead.lift.value >= SUSPICIOUS_LIFT:
            remarks.append("Check that no variable here defines the outcome, or follows it.")
        return Verdict(headline, remarks, useful=True)

    others = [
        f"{cluster_name(cluster).lower()} of scheme {number}"
        for number, checked in enumerate(findings.schemes, 1)
        for cluster, group in enumerate(checked.clusters)
        if group.confirmed
    ]
    if too_small(findings):
        headline = (
            f"This cohort is too small to confirm a cluster: its held-out half has "
            f"{half.events:,} patients with {event}, and {half.patients - half.events:,} without."
        )
    elif others:
        headline = f"The leading cluster was not confirmed as enriched for {event}."
    else:
        headline = f"No cluster was confirmed as enriched for {event}."
    remarks = [
        f"In the leading cluster ({who}), {lead.held_out_events:,} of {lead.held_out_size:,} "
        f"held-out patients had it{_as_rate(lead)}, against {overall} overall; adjusted "
        f"{p_text(lead.p_adjusted)}."
    ]
    needed = events_needed(lead.held_out_size, half.events, half.patients)
    if needed is None:
        remarks.append("No result could have confirmed a cluster of this size.")
    elif needed > lead.held_out_events:
        remarks.append(
            f"It would have taken about {needed:,} of the {half.events:,} held-out events to "
            "confirm it, so a real but smaller excess is not ruled out."
        )
    if others:
        remarks.append(f"Lower-ranked clusters were confirmed: {', '.join(others)}.")
    if findings.single and findings.single.group.confirmed:
        remarks.append(f"The one-variable rule “{findings.single.rule}” was confirmed.")
    return Verdict(headline, remarks, useful=False)


def _as_rate(group: Group) -> str:
    return f", or {group.rate.value:{rate_spec(group.rate.value)}}" if group.held_out_size else ""


def _against(single: CheckedRule) -> str:
    rule, gain = f"the best one-variable rule, “{single.rule}”", single.gain
    if gain.same_patients:
        return f"Clustering adds nothing to {rule}, which picks the same held-out patients."
    rate = direction(gain.rate, "a higher rate", "a lower rate", "a similar rate")
    cases = direction(gain.captured, "more", "fewer", "a similar share")
    own = single.group
    return (
        f"Beside {rule} (rate {own.rate.value:{rate_spec(own.rate.value)}}, holding "
        f"{own.captured.value:.0%} of cases), it has {rate} and holds {cases} of the cases."
    )


def combination_answer(combinations: Combinations) -> str:
    if not combinations.flags:
        return "This cohort has no yes/no variables to combine."
    raised = [each for each in combinations.found if each.p_adjusted < ALPHA and each.ratio > 1]
    if not raised:
        return (
            f"Of {len(combinations.found):,} frequent yes/no variables and combinations, none is "
            "commoner in cases beyond chance."
        )
    best = min(raised, key=lambda each: (each.p_adjusted, -each.cases))
    return (
        f"Of {len(combinations.found):,} frequent yes/no variables and combinations, "
        f"{len(raised):,} {'is' if len(raised) == 1 else 'are'} commoner in cases beyond chance. "
        f"The clearest is {best}: {best.in_cases:.1%} of cases against {best.in_controls:.1%} "
        "of controls."
    )
