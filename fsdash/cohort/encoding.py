"""Imputation and scaling, fitted on training rows and replayed on any others."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtri

from fsdash.arrays import Floats, Indices, Mask
from fsdash.cohort.variable import Variable

# normal: normal scores, which tame skewed lab values; range: [-1, 1], as in the papers;
# standard: z-scores, the usual input of a lasso.
Scaling = Literal["normal", "range", "standard"]

QUANTILES = (0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99)
NORMAL_LIMIT = 4.0
STANDARD_LIMIT = 1000.0


@dataclass(frozen=True)
class Design:
    """Model inputs. A category has several columns; `owners` gives each column's variable."""

    matrix: Floats
    owners: Indices

    @property
    def variables(self) -> int:
        return int(self.owners[-1]) + 1

    def take(self, rows: Indices) -> "Design":
        return Design(self.matrix[rows], self.owners)

    def only(self, panel: Mask) -> "Design":
        columns = panel[self.owners]
        return Design(self.matrix[:, columns], np.cumsum(panel)[self.owners[columns]] - 1)


@dataclass(frozen=True)
class Coding:
    """One variable's inputs.

    A number is read off the straight lines through (`knots`, `outputs`), flat beyond the ends.
    A category takes its level's row of `outputs`. A missing value takes `fill`.
    """

    knots: Floats
    outputs: Floats
    fill: Floats

    def apply(self, values: Floats) -> Floats:
        missing = np.isnan(values)
        if len(self.knots):
            coded = np.interp(values, self.knots, self.outputs[:, 0])[:, None]
        else:
            coded = self.outputs[np.where(missing, 0, values).astype(int)]
        coded[missing] = self.fill
        return coded


@dataclass(frozen=True)
class Encoder:
    codings: tuple[Coding, ...]

    @classmethod
    def fit(cls, variables: tuple[Variable, ...], values: Floats, scaling: Scaling) -> "Encoder":
        codings = []
        for variable, column in zip(variables, values.T, strict=True):
            present = column[~np.isnan(column)]
            if variable.is_number:
                codings.append(_number_coding(present, scaling))
            else:
                codings.append(_level_coding(present, len(variable.levels), scaling))
        return cls(tuple(codings))

    def apply(self, values: Floats) -> Design:
        blocks = [code.apply(column) for code, column in zip(self.codings, values.T, strict=True)]
        owners = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
        return Design(np.hstack(blocks), owners)

    def only(self, panel: Mask) -> "Encoder":
        return Encoder(tuple(self.codings[index] for index in np.flatnonzero(panel)))


def _number_coding(present: Floats, scaling: Scaling) -> Coding:
    ordered = np.sort(present)
    if not len(ordered) or ordered[0] == ordered[-1]:
        return Coding(np.zeros(1), np.zeros((1, 1)), np.zeros(1))
    if scaling == "range":
        knots, outputs = ordered[[0, -1]], np.array([-1.0, 1.0])
    elif scaling == "standard":
        outputs = np.array([-STANDARD_LIMIT, STANDARD_LIMIT])
        knots = ordered.mean() + outputs * ordered.std()
    else:
        knots, outputs = _normal_scores(ordered)
    median = (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2
    return Coding(knots, outputs[:, None], np.interp([median], knots, outputs))


def _normal_scores(ordered: Floats) -> tuple[Floats, Floats]:
    count = len(ordered)
    knots = np.unique(np.interp(np.multiply(QUANTILES, count - 1), np.arange(count), ordered))
    if len(knots) == 1:
        knots = np.unique(ordered[[0, count // 2, -1]])
    mid_ranks = (ordered.searchsorted(knots) + ordered.searchsorted(knots, "right")) / 2
    scores = ndtri(mid_ranks / count)
    coded = np.interp(ordered, knots, scores)
    return knots, np.clip((scores - coded.mean()) / coded.std(), -NORMAL_LIMIT, NORMAL_LIMIT)


def _level_coding(present: Floats, levels: int, scaling: Scaling) -> Coding:
    indicators = np.eye(levels)[:, 1:] if levels == 2 else np.eye(levels)
    shares = np.bincount(present.astype(int), minlength=levels) / max(len(present), 1)
    mean = shares @ indicators
    spread = np.sqrt(mean * (1 - mean))
    if scaling == "range":
        outputs = 2 * indicators - 1
    else:
        # Halfway between a z-score and a plain flag, so that a rare level is shrunk more.
        scale = spread if scaling == "standard" else np.sqrt(spread / 2)
        outputs = (indicators - mean) / np.where(scale > 0, scale, np.inf)
    return Coding(np.empty(0), outputs, shares @ outputs)
