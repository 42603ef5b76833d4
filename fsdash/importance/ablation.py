"""Ablation: refit without one group of variables, and see what unseen patients lose."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Floats, Indices, Mask
from fsdash.learners.base import Learner
from fsdash.validation.folds import case_control_sample
from fsdash.validation.held_out import Estimate, HeldOut, Statistic
from fsdash.validation.ranking import ratio


@dataclass(frozen=True)
class Ablation:
    """One measure: its value with every variable, and what is lost without each group."""

    whole: Estimate
    losses: list[Estimate]


def ablated_margins(
    learner: Learner,
    inputs: Floats,
    outcome: Indices,
    unseen: Floats,
    groups: Indices,
    dropped: Indices,
    seed: int,
    report: Callable[[float], None] = lambda done: None,
) -> Floats:
    """For the `unseen` rows: the whole model's margins, then those without each of `dropped`.

    A margin is above 0 where the estimate is above that of the average training patient, which
    is the usual threshold. `groups` gives each column's group.
    """
    rows = case_control_sample(outcome, learner.search_rows, seed)
    inputs, outcome = inputs[rows], outcome[rows]

    def margins(columns: Mask) -> Floats:
        if not columns.any():
            return np.zeros(len(unseen))
        kept = inputs[:, columns]
        weights = learner.train(kept, outcome)
        estimates = learner.estimate(learner.scores(weights, np.vstack([kept, unseen[:, columns]])))
        return estimates[len(kept) :] - estimates[: len(kept)].mean()

    found = [margins(groups >= 0)]
    for group in dropped:
        found.append(margins(groups != group) if group in groups else found[0])
        report(len(found) / (len(dropped) + 1))
    return np.array(found)


def measure_ablation(held_out: HeldOut, margins: list[Floats], seed: int) -> dict[str, Ablation]:
    """From each split's `ablated_margins`. All models meet the same resamples of patients."""
    models = [held_out.gather(list(by_split)) for by_split in zip(*margins, strict=True)]
    measures: dict[str, list[Statistic]] = {
        "auc": [held_out.auc(each) for each in models],
        "geometric_mean": [_geometric_mean(held_out.outcome, each[0] > 0) for each in models],
    }
    statistics = {f"{name} {i}": s for name, each in measures.items() for i, s in enumerate(each)}
    draws, found = held_out.resample(statistics, seed), {}
    for name in measures:
        whole, *without = (draws[f"{name} {place}"] for place in range(len(models)))
        found[name] = Ablation(Estimate.of(whole), [Estimate.of(whole - each) for each in without])
    return found


def _geometric_mean(outcome: Indices, flagged: Mask) -> Statistic:
    event = outcome == 1
    cells = np.array([flagged & event, event, ~flagged & ~event, ~event], np.float32)

    def statistic(weights: Floats) -> Floats:
        caught, events, cleared, others = (cells @ weights).astype(float)
        return np.sqrt(ratio(caught * cleared, events * others))

    return statistic
