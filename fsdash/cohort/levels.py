"""Turns a column's distinct texts into levels."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fsdash.arrays import Floats, Indices
from fsdash.cohort.cells import is_flag, level_key, tidy, yes_or_no
from fsdash.cohort.table import Column
from fsdash.cohort.variable import OTHER_LEVEL, Variable, number_text
from fsdash.errors import InputError

MOST_LEVELS = 50
FEWEST_IN_A_KEPT_LEVEL = 5

Levels = tuple[tuple[str, ...], Floats]


def number_levels(numbers: Floats) -> Levels:
    """The levels, and each number's index among them."""
    codes, distinct = pd.factorize(numbers, sort=True)
    return tuple(map(number_text, distinct)), np.where(codes < 0, np.nan, codes)


def word_levels(texts: list[str], counts: Indices) -> Levels:
    """Spellings of one answer become one level, named by the commonest. No comes before yes."""
    keys = [level_key(text) for text in texts]
    if is_flag(set(keys)):
        keys = [str(int(bool(yes_or_no(key)))) for key in keys]
    commonest_last = sorted(range(len(texts)), key=lambda index: (counts[index], texts[index]))
    names = {keys[index]: tidy(texts[index]) for index in commonest_last}
    position = {key: index for index, key in enumerate(sorted(names, key=_natural_order))}
    return tuple(names[key] for key in position), np.array([position[k] for k in keys], float)


def _natural_order(key: str) -> tuple[float, str]:
    return (float(key) if key.isdecimal() else np.inf), key


def as_predictor(column: Column) -> Column:
    """An ID or free text that the user put back has too many levels for a model to take."""
    variable = column.variable
    if variable.kind == "id" and not (read := column.numbers())[1].any():
        return replace(column, variable=Variable(variable.name, "number"), values=read[0])
    if len(variable.levels) <= MOST_LEVELS and variable.kind not in ("id", "text"):
        return column
    present = ~np.isnan(column.values)
    codes = column.values[present].astype(int)
    counts = np.bincount(codes, minlength=len(variable.levels))
    commonest = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
    kept = np.sort(commonest[counts[commonest] >= FEWEST_IN_A_KEPT_LEVEL])
    if not len(kept):
        raise InputError(
            f"'{variable.name}' cannot be a variable: none of its values is shared by "
            f"{FEWEST_IN_A_KEPT_LEVEL} patients. Leave it out, or correct its kind."
        )
    position = np.full(len(counts), len(kept))
    position[kept] = np.arange(len(kept))
    values = column.values.copy()
    values[present] = position[codes]
    levels = [variable.levels[index] for index in kept] + [OTHER_LEVEL] * (len(kept) < len(counts))
    pooled = replace(variable, kind="category", levels=tuple(levels))
    return replace(column, variable=pooled, values=values)
