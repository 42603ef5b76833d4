"""Decides one column's kind from its cells."""

import re

import numpy as np
import pandas as pd

from fsdash.cohort.cells import is_missing, level_key, to_numbers, yes_or_no
from fsdash.cohort.table import Column
from fsdash.cohort.variable import Kind, Variable, number_text

MOST_LEVELS = 50
ID_HEADING = re.compile(r"(^|[\W_])(id|mrn)($|[\W_])", re.IGNORECASE)


def typed_column(name: str, cells: pd.Series) -> Column:
    written = pd.Categorical(cells.fillna("").str.strip())
    distinct = pd.Series(written.categories)
    present = ~is_missing(distinct)
    numbers = to_numbers(distinct)
    numeric = not np.isnan(numbers[present]).any()
    is_id = bool(ID_HEADING.search(name)) and present.sum() > 2
    is_id |= (
        numeric
        and name == "Column 1"
        and np.array_equal(numbers[written.codes] - 1, np.arange(len(cells)))
    )
    if numeric and not is_id and len(np.unique(numbers[present])) != 2:
        return Column(Variable(name, "number"), numbers[written.codes], written)

    spellings = [number_text(n) for n in numbers[present]] if numeric else list(distinct[present])
    by_key = {level_key(text): text for text in reversed(spellings)}
    levels = sorted(by_key.values(), key=lambda text: (bool(yes_or_no(text)), level_key(text)))
    position = {level_key(level): index for index, level in enumerate(levels)}
    values = np.full(len(distinct), np.nan)
    values[present] = [position[level_key(text)] for text in spellings]
    kind: Kind = "id" if is_id else _kind_of_levels(len(levels))
    return Column(Variable(name, kind, tuple(levels)), values[written.codes], written)


def _kind_of_levels(count: int) -> Kind:
    return "binary" if count == 2 else "category" if count <= MOST_LEVELS else "text"
