"""One fold's work. The panel and every model come from the other folds' patients alone."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from fsdash.arrays import Floats, Indices, Mask
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.encoding import Encoder
from fsdash.importance import permfit
from fsdash.importance.ablation import ablated_margins
from fsdash.importance.cohort_shap import design_risk
from fsdash.importance.shuffles import held_out_shuffles
from fsdash.learners import make_learner
from fsdash.risk.fitting import fit_panel
from fsdash.studies.importance.scope import Scope, searched_panel
from fsdash.studies.importance.settings import ImportanceSettings

Watch = Callable[[float], None]


@dataclass(frozen=True)
class FoldOutput:
    """`searched` is the search's panel, if one ran. The rest is by classifier."""

    searched: Mask | None
    risks: dict[str, Floats] = field(default_factory=dict)
    changes: dict[str, permfit.LossChanges] = field(default_factory=dict)
    margins: dict[str, Floats] = field(default_factory=dict)


def run_fold(
    cohort: Cohort,
    test: Indices,
    scope: Scope,
    settings: ImportanceSettings,
    seed: int,
    report: Watch,
) -> FoldOutput:
    rest = np.delete(np.arange(len(cohort.outcome)), test)
    train, searches = cohort.take(rest), settings.on_panel or "frequency" in settings.methods
    output = FoldOutput(searched_panel(train, settings, seed) if searches else None)
    panel = output.searched if settings.on_panel else scope.panel
    assert panel is not None
    encoder = Encoder.fit(train.variables, train.values, settings.search.method.scaling)
    design = encoder.apply(cohort.values).only(panel)
    inputs, groups = design.matrix, scope.groups[panel][design.owners]
    if settings.test:
        known = ~np.isnan(cohort.values[:, panel])[:, design.owners]
        shuffles = held_out_shuffles(inputs, test, groups, settings.test == "conditional", known)
        draws = settings.draws or permfit.draws_for(len(inputs))
    steps = len(settings.classifiers) * (bool(settings.test) + ("ablation" in settings.methods))

    def watch(done: float) -> None:
        report((len(output.changes) + len(output.margins) + done) / steps)

    for name in settings.classifiers:
        if settings.test:
            risk = design_risk(fit_panel(train, panel, settings.fitting(name), seed).function)
            output.risks[name] = risk(inputs[test])
            output.changes[name] = permfit.loss_changes(
                risk,
                inputs[test],
                cohort.outcome[test],
                permfit.log_loss,
                shuffles,
                scope.count,
                draws,
                seed,
                watch,
            )
        if "ablation" in settings.methods:
            learner = make_learner(name, settings.search.preset, seed)
            output.margins[name] = ablated_margins(
                learner, inputs[rest], train.outcome, inputs[test], groups, scope.shown, seed, watch
            )
    return output


def pooled_tests(
    outputs: list[FoldOutput],
    fold: Indices,
    patients: Indices,
    scope: Scope,
    settings: ImportanceSettings,
) -> dict[str, permfit.Significance]:
    """By classifier."""
    return {
        name: permfit.significance(
            permfit.LossChanges.gather([output.changes[name] for output in outputs], fold),
            patients,
            guarded=settings.test == "conditional",
            shown=scope.shown,
        )
        for name in outputs[0].changes
    }
