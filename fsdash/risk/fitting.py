"""Everything that is learnt from training rows: scaling, panel, tuning and calibration."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.base import clone

from fsdash.arrays import Mask
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.encoding import Design, Encoder
from fsdash.learners import make_learner
from fsdash.learners.base import Learner
from fsdash.risk.calibrating import calibrate
from fsdash.risk.function import RiskFunction
from fsdash.selection.objective import Objective
from fsdash.selection.search import Search, SearchTrace, locked_mask, search_panel
from fsdash.selection.settings import SearchSettings
from fsdash.validation.folds import InnerFolds, case_control_sample, derived_seed


@dataclass(frozen=True)
class FittedPanel:
    """`function` takes the columns in `panel`. The rest serves fits at other panel sizes."""

    function: RiskFunction
    panel: Mask
    learner: Learner
    encoder: Encoder
    design: Design


def search_and_fit(
    train: Cohort,
    settings: SearchSettings,
    seed: int,
    watch: Callable[[SearchTrace], None] = lambda trace: None,
) -> tuple[Search, FittedPanel]:
    learner = make_learner(settings.classifier, settings.preset, seed)
    encoder = Encoder.fit(train.variables, train.values, settings.method.scaling)
    design = encoder.apply(train.values)
    locked = locked_mask(train.names, settings)
    search = search_panel(
        learner, design, train.outcome, train.patients, locked, settings, seed, watch
    )
    return search, _fit(train, encoder, design, search.panel, locked, settings, seed, search.tuned)


def fit_panel(train: Cohort, panel: Mask, settings: SearchSettings, seed: int) -> FittedPanel:
    """A model of a panel that was chosen some other way, or of all variables."""
    encoder = Encoder.fit(train.variables, train.values, settings.method.scaling)
    locked = locked_mask(train.names, settings)
    return _fit(train, encoder, encoder.apply(train.values), panel, locked, settings, seed, {})


def _fit(
    train: Cohort,
    encoder: Encoder,
    design: Design,
    panel: Mask,
    locked: Mask,
    settings: SearchSettings,
    seed: int,
    tuned: dict[str, float],
) -> FittedPanel:
    learner = make_learner(settings.classifier, settings.preset, seed).set_params(**tuned)
    chosen = design.only(panel)
    if settings.method.guided and not tuned:
        learner = _tuned(learner, chosen, train, settings, seed)
    learner = learner.final_form()
    weights = learner.train(chosen.matrix, train.outcome)
    function = RiskFunction(
        settings.classifier,
        settings.preset,
        encoder.only(panel),
        weights,
        calibrate(learner, weights, design, train, panel, locked, derived_seed(seed, 2)),
    )
    return FittedPanel(function, panel, learner, encoder, design)


def _tuned(
    learner: Learner, design: Design, train: Cohort, settings: SearchSettings, seed: int
) -> Learner:
    rows = case_control_sample(train.outcome, learner.search_rows, seed)
    design, outcome = design.take(rows), train.outcome[rows]
    folds = InnerFolds.of(outcome, train.patients[rows], seed)
    whole, fitness = np.ones((1, design.variables), bool), settings.method.fitness_for(learner)
    return min(
        (clone(learner).set_params(**trial) for trial in learner.tuning_grid()),
        key=lambda each: Objective(each, design, outcome, folds, fitness)(whole)[0],
        default=learner,
    )
