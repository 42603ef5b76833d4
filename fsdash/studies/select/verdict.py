"""A selection study's answer, in words."""

from fsdash.risk.card import leak_caution
from fsdash.studies.select.result import Baseline, SelectResult
from fsdash.validation.held_out import above_chance
from fsdash.validation.verdict import Verdict, direction, panel_headline, too_good
from fsdash.words import counted

TOO_CLOSE = "The interval clears 0.5, but variables with no information sometimes get this far."


def verdict(result: SelectResult) -> Verdict:
    auc = result.performance.auc
    headline = panel_headline(len(result.panel), result.cohort.event, auc)
    if not above_chance(auc):
        return Verdict(headline, [TOO_CLOSE] * (auc.low > 0.5), useful=False)
    remarks = _beside_baselines(result.baselines)
    slope = result.performance.calibration_slope
    if slope.high < 1 and slope.value < 0.8:
        remarks.append(f"Its risks are too extreme (calibration slope {slope.value:.2f}).")
    if leaking := leak_caution(result.model):
        return Verdict(" ".join([headline, *leaking]), remarks, useful=False)
    return Verdict(headline, remarks + too_good(auc.value), useful=True)


def _beside_baselines(baselines: dict[str, Baseline]) -> list[str]:
    """A sentence for each clear difference, and one for all the rest."""
    said, level = [], []
    for name, baseline in baselines.items():
        rival = {
            "lasso": f"a lasso with about {counted(round(baseline.variables), 'variable')}",
            "forest": f"a random forest with all {baseline.variables:.0f}",
        }.get(name, f"the {baseline.label[0].lower()}{baseline.label[1:]}")
        rival += f" (AUC {baseline.comparison.auc.value:.2f})"
        gain = baseline.comparison.auc_gain
        if relation := direction(gain, "better", "worse", ""):
            said.append(f"It is {relation} than {rival}, by {abs(gain.value):.3f}.")
        else:
            level.append(rival)
    return said + [f"It is no better than {' or '.join(level)}, nor clearly worse."] * bool(level)
