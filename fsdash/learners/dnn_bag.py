"""The stable DNN of Mi et al.: bagged nets, scored out of bag, of which the best are kept."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike
from scipy.special import expit, logit, xlogy

from fsdash.arrays import Floats, Indices, Mask
from fsdash.learners.distances import in_blocks
from fsdash.learners.dnn_stack import Stack, outputs, split_layers, starting_parameters
from fsdash.validation.folds import case_control_sample

HIDDEN = (50, 40, 30, 20)
FEWEST_KEPT = 10
MOST_ROWS_A_NET = 4000
MOST_BATCHES = 20
OUTPUT_BIAS = -1
PROBABILITY_LIMIT = 1e-7


@dataclass(frozen=True)
class Recipe:
    """A net stops after `patience` steps without a better out-of-bag loss; None never stops."""

    nets: int
    epochs: int
    patience: int | None
    batch: int
    rate: float
    l1: float
    filtered: bool = True


def train_bag(
    inputs: Floats, target: Floats, binary: bool, recipe: Recipe, seed: int
) -> dict[str, Floats]:
    """For a 0/1 `target` if `binary`, and otherwise for a continuous one."""
    rng = np.random.default_rng(seed)
    weights = {
        "centre": inputs.mean(axis=0),
        "scale": np.where(np.ptp(inputs, axis=0) > 0, inputs.std(axis=0), 1.0),
        "target": np.array([0.0, 1.0] if binary else [target.mean(), target.std() or 1.0]),
    }
    table = _prepared(weights, inputs, np.float32)
    target = ((target - weights["target"][0]) / weights["target"][1]).astype(np.float32)
    judged, samples = _samples(target if binary else np.zeros(len(target)), recipe.nets, rng)
    unseen = np.array([~np.isin(judged, sample) for sample in samples])
    # In a handful of rows a sample can hold them all; such a net is judged on them all.
    unseen[~unseen.any(axis=1)] = True

    nets, losses = _trained(table, target, binary, samples, judged, unseen, recipe, rng)
    answers = target[judged]
    nets = nets[np.argsort(losses - _constant_loss(answers, binary, unseen), kind="stable")]
    if recipe.filtered:
        each = outputs(split_layers(nets, _widths(table)), table[judged])
        nets = nets[: best_count(expit(each) if binary else each, answers, binary)]
    if binary:
        nets[:, OUTPUT_BIAS] += _log_odds(target) - _log_odds(answers)
    return weights | {"nets": nets}


def predict_bag(weights: dict[str, Floats], inputs: Floats, binary: bool) -> Floats:
    """The nets' mean: of their probabilities, if `binary`. Single precision in, single used."""

    def predict(block: Floats) -> Floats:
        table = _prepared(weights, block, np.result_type(block, np.float32))
        each = outputs(split_layers(weights["nets"], _widths(table)), table)
        if binary:
            each = 0.5 + 0.5 * np.tanh(0.5 * each)
        return weights["target"][0] + weights["target"][1] * each.mean(axis=0, dtype=float)

    return in_blocks(predict, inputs, len(weights["nets"]) + inputs.shape[1])


def best_count(predictions: Floats, target: Floats, binary: bool) -> int:
    """How many of the nets (best first) give the mean with the lowest loss. Ties keep more."""
    counts = np.arange(1, len(predictions) + 1)
    means = predictions.cumsum(axis=0, dtype=float) / counts[:, None]
    losses = _row_losses(bounded_logit(means) if binary else means, target, binary).mean(axis=1)
    losses[: min(FEWEST_KEPT, len(counts)) - 1] = np.inf
    return int(counts[::-1][np.argmin(losses[::-1])])


def bounded_logit(probabilities: Floats) -> Floats:
    return logit(np.clip(probabilities, PROBABILITY_LIMIT, 1 - PROBABILITY_LIMIT))


def _log_odds(outcome: Floats) -> float:
    return float(bounded_logit(outcome.mean(dtype=float)))


def _samples(classes: Floats, nets: int, rng: np.random.Generator) -> tuple[Indices, Indices]:
    """The rows that judge the nets, and each net's bootstrap sample.

    In a large cohort both are smaller than the cohort, and equally enriched for the rarer class.
    """
    classes = classes.astype(int)
    judged = case_control_sample(classes, MOST_ROWS_A_NET, int(rng.integers(2**32)))
    chance = np.bincount(classes[judged])[classes] / np.bincount(classes)[classes]
    return judged, rng.choice(len(classes), (nets, len(judged)), p=chance / chance.sum())


def _trained(
    table: Floats,
    target: Floats,
    binary: bool,
    samples: Indices,
    judged: Indices,
    unseen: Mask,
    recipe: Recipe,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """Each net's weights at its epoch of lowest out-of-bag loss, and that loss."""
    widths, size, questions, answers = _widths(table), len(judged), table[judged], target[judged]
    # Adam's steps shrink with a batch's noise, and the L1 pull does not. Were batches to stay
    # small in a large cohort, it would erase weak effects that the cohort can well support.
    batch = min(size, max(recipe.batch, size // MOST_BATCHES))
    best = starting_parameters(recipe.nets, widths, rng)
    if binary:
        best[:, OUTPUT_BIAS] += _log_odds(answers)
    stack = Stack(best.copy(), widths, batch, recipe.rate, recipe.l1)
    lowest, best_step = np.full(recipe.nets, np.inf), np.zeros(recipe.nets)
    active = np.arange(recipe.nets)
    # The last batch is filled up from the epoch's start.
    batches = np.arange(-(-size // batch) * batch).reshape(-1, batch) % size
    for _ in range(recipe.epochs):
        order = rng.permuted(samples[active], axis=1)
        for places in batches:
            rows = order[:, places]
            stack.learn(table.take(rows, axis=0).mT, target[rows], binary)
        losses = _row_losses(outputs(stack.layers, questions), answers, binary)
        losses = losses.mean(axis=1, where=unseen[active])
        better = losses < lowest[active]
        improved = active[better]
        best[improved], lowest[improved] = stack.parameters[better], losses[better]
        best_step[improved] = stack.steps
        going = stack.steps - best_step[active] < (recipe.patience or np.inf)
        if not going.any():
            break
        if not going.all():
            stack.keep(going)
            active = active[going]
    return best, lowest


def _row_losses(output: Floats, target: Floats, binary: bool) -> Floats:
    if binary:
        return np.log1p(np.exp(-np.abs(output))) + np.maximum(output, 0) - target * output
    return (output - target) ** 2


def _constant_loss(target: Floats, binary: bool, unseen: Mask) -> Floats:
    """For each net, the loss of answering its out-of-bag rows with their own mean."""
    shares = unseen / unseen.sum(axis=1, keepdims=True)
    mean = shares @ target
    if binary:
        mean = mean.clip(0, 1)
        return -xlogy(mean, mean) - xlogy(1 - mean, 1 - mean)
    return shares @ target**2 - mean**2


def _prepared(weights: dict[str, Floats], inputs: Floats, dtype: DTypeLike) -> Floats:
    table = np.ones((len(inputs), inputs.shape[1] + 1), dtype)
    precision = np.result_type(inputs, np.float32)
    centred = inputs - weights["centre"].astype(precision)
    np.divide(centred, weights["scale"].astype(precision), out=table[:, :-1])
    return table


def _widths(table: Floats) -> tuple[int, ...]:
    return (table.shape[1] - 1, *HIDDEN, 1)
