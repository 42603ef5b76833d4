"""One search for a panel, from training rows to the answer and its progress reports."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from fsdash.arrays import Floats, Indices, Mask
from fsdash.cohort.encoding import Design
from fsdash.cohort.table import name_key
from fsdash.errors import InputError
from fsdash.learners.base import Learner
from fsdash.selection.dials import NO_DIALS, Dials
from fsdash.selection.masks import PanelSpace, leading
from fsdash.selection.objective import Objective
from fsdash.selection.relevance import rank_variables
from fsdash.selection.settings import GUIDED_MOST_VARIABLES, SearchSettings
from fsdash.selection.swarming import run_swarm
from fsdash.validation.folds import InnerFolds, case_control_sample
from fsdash.validation.ranking import auc
from fsdash.words import listing

GUIDED_CANDIDATES = 100


@dataclass(frozen=True)
class SearchTrace:
    """The best fitness after each count of evaluations, and the best panel by position."""

    evaluations: list[int]
    fitness: list[float]
    panel: list[int]


@dataclass(frozen=True)
class Search:
    """`own_auc` and `own_accuracy` are the search's own scores. They are not performance."""

    order: Indices  # every variable: the panel first, and the strongest first within each part
    size: int
    trace: SearchTrace
    own_auc: float
    own_accuracy: float
    subsets_scored: int
    seconds: float
    tuned: dict[str, float] = field(default_factory=dict)  # the classifier's settings, if searched

    @property
    def panel(self) -> Mask:
        return leading(self.order, self.size)


def locked_mask(names: list[str], settings: SearchSettings) -> Mask:
    position = {name_key(name): index for index, name in enumerate(names)}
    locked = np.zeros(len(names), bool)
    for name in settings.locked:
        if name_key(name) not in position:
            raise InputError(f"Cannot lock '{name}': the variables in use are {listing(names)}.")
        locked[names.index(name) if name in names else position[name_key(name)]] = True
    for limit in (settings.max_variables, settings.panel_size):
        if limit is not None and locked.sum() > limit:
            raise InputError(
                f"{locked.sum()} variables are locked, but the panel may hold {limit}."
            )
    return locked


def search_panel(
    learner: Learner,
    design: Design,
    outcome: Indices,
    patients: Indices,
    locked: Mask,
    settings: SearchSettings,
    seed: int,
    watch: Callable[[SearchTrace], None] = lambda trace: None,
) -> Search:
    """Give it training rows only. `watch` is called after each batch."""
    started = time.perf_counter()
    prevalence = outcome.mean()
    rows = case_control_sample(outcome, learner.search_rows, seed)
    design, outcome = design.take(rows), outcome[rows]
    folds = InnerFolds.of(outcome, patients[rows], seed)
    ranked = rank_variables(design, outcome, locked)
    space = _space(ranked, locked, settings)
    dials = Dials.of(learner) if settings.tunes and space.room else NO_DIALS
    fitness = settings.method.fitness_for(learner)
    objective = Objective(learner, design, outcome, folds, fitness, dials)
    spent: list[int] = []
    best: list[float] = []

    def score(panels: Mask, notches: Indices | None) -> Floats:
        fitness = objective(panels, notches)
        spent.append(len(panels) + (spent[-1] if spent else 0))
        best.append(objective.best_fitness)
        watch(SearchTrace(spent, best, np.flatnonzero(objective.best_panel).tolist()))
        return fitness

    if space.room:
        run_swarm(score, space, dials, ranked, settings, seed)
    else:
        score(locked[None], None)
    panel, notches = objective.consensus(space.most) if settings.method.guided else objective.best
    order = ranked[np.argsort(~panel[ranked], kind="stable")]
    size = min(settings.panel_size or int(panel.sum()), len(order))
    own = objective.scores(leading(order, size)[None], notches[None])[0]
    sensitivity, specificity = (own[outcome == 1] > 0).mean(), (own[outcome == 0] <= 0).mean()
    return Search(
        order=order,
        size=size,
        trace=SearchTrace(spent, best, order[:size].tolist()),
        own_auc=auc(own, outcome),
        own_accuracy=float(prevalence * sensitivity + (1 - prevalence) * specificity),
        subsets_scored=objective.subsets_scored,
        seconds=time.perf_counter() - started,
        tuned=dials.settings(notches),
    )


def _space(ranked: Indices, locked: Mask, settings: SearchSettings) -> PanelSpace:
    free = ranked[~locked[ranked]]
    if not settings.method.guided:
        return PanelSpace(np.sort(free), locked, settings.max_variables or len(locked))
    most = settings.max_variables or GUIDED_MOST_VARIABLES + int(locked.sum())
    return PanelSpace(free[: max(GUIDED_CANDIDATES, most)], locked, most)
