"""The curve that turns a chosen panel's scores into risks."""

import numpy as np
from scipy.special import chdtri, xlogy

from fsdash.arrays import Floats, Indices, Mask
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.encoding import Design
from fsdash.learners.base import Learner, Weights
from fsdash.selection.masks import leading
from fsdash.selection.relevance import rank_variables
from fsdash.validation.calibration import Calibration, fit_calibration
from fsdash.validation.folds import InnerFolds, case_control_sample

# With no signal the risks stay within a hair of the prevalence, but keep their order.
FLATTEST_LOG_ODDS_SPREAD = 0.05
SPREAD_ROWS = 1000


def calibrate(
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
