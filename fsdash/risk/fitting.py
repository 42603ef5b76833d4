"""Everything that is learnt from training rows: scaling, panel, tuning and calibration."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri, xlogy
from sklearn.base import clone

from fsdash.arrays import Floats, Indices, Mask
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.encoding import Design, Encoder
from fsdash.learners import make_learner
from fsdash.learners.base import Learner, Weights
from fsdash.risk.function import RiskFunction
from fsdash.selection.masks import leading
from fsdash.selection.objective import Objective
from fsdash.selection.relevance import rank_variables
from fsdash.selection.search import Search, SearchTrace, locked_mask, search_panel
from fsdash.selection.settings import SearchSettings
from fsdash.validation.calibration import Calibration, fit_calibration
from fsdash.validation.folds import InnerFolds, case_control_sample, derived_seed

# With no signal the risks stay within a hair of the prevalence, but keep their order.
FLATTEST_LOG_ODDS_SPREAD = 0.05
SPREAD_ROWS = 1000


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
        _calibrate(learner, weights, design, train, panel, locked, derived_seed(seed, 2)),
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


def _calibrate(
    learner: Learner,
    weights: Weights,
    design: Design,
    train: Cohort,
    panel: Mask,
    locked: Mask,
    seed: int,
) -> Calibration:
    """Platt scaling on cross-validated scores, flattened for the luck in choosing the panel.

    The panel was chosen on these rows, so even cross-validated scores look too good on them.
    The slope is therefore taken from scores for which the choice, too, is made without the
    held-out rows. That choice is a plain ranking and may miss what the search found, so the
    slope is never cut by more than luck could explain.
    """
    outcome = train.outcome
    folds = InnerFolds.of(outcome, train.patients, seed)
    inputs = design.only(panel).matrix
    scores = learner.refitted_scores(inputs, outcome, folds)
    plain = fit_calibration(scores, outcome)
    # Where every fold's tree was pruned away, the scores differ by fold and say nothing.
    slope = plain.slope if any(np.ptp(scores[test]) > 1e-9 for _, test in folds) else 0.0
    luck = _deviance_by_luck(int((panel & ~locked).sum()), int((~locked).sum()))
    share_luck = luck / max(_deviance_explained(plain.risk(scores), outcome), 1e-9)
    if share_luck > 0.01:
        rechosen = _rechosen_scores(learner, design, outcome, folds, int(panel.sum()), locked, seed)
        slope = min(slope, max(fit_calibration(rechosen, outcome).slope, slope * (1 - share_luck)))
    # The final tree may branch where the folds' trees did not.
    final = learner.scores(weights, inputs[:: len(inputs) // SPREAD_ROWS + 1])
    flattest = FLATTEST_LOG_ODDS_SPREAD / max(float(scores.std()), float(final.std()), 0.01)
    return fit_calibration(scores, outcome, max(slope, flattest))


def _rechosen_scores(
    learner: Learner,
    design: Design,
    outcome: Indices,
    folds: InnerFolds,
    size: int,
    locked: Mask,
    seed: int,
) -> Floats:
    scores = np.empty(len(outcome))
    for train, test in folds:
        sample = train[case_control_sample(outcome[train], learner.search_rows, seed)]
        ranked = rank_variables(design.take(sample), outcome[sample], locked)
        inputs = design.only(leading(ranked, size)).matrix
        scores[test] = learner.scores(learner.train(inputs[train], outcome[train]), inputs[test])
    return scores


def _deviance_by_luck(chosen: int, candidates: int) -> float:
    """What the best `chosen` of `candidates` useless variables explain beyond average ones."""
    if chosen == candidates:
        return 0.0
    return float((chdtri(1, (np.arange(chosen) + 0.5) / candidates) - 1).sum())


def _deviance_explained(risks: Floats, outcome: Indices) -> float:
    def log_likelihood(risk: Floats) -> float:
        return float((xlogy(outcome, risk) + xlogy(1 - outcome, 1 - risk)).sum())

    return 2 * (log_likelihood(risks) - log_likelihood(outcome.mean()))
