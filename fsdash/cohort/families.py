"""Named families of yes/no columns, such as "lung disease" for COPD or asthma."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fsdash.arrays import Floats
from fsdash.cohort.cells import is_missing, yes_or_no
from fsdash.cohort.table import Column, Table
from fsdash.cohort.variable import Variable
from fsdash.errors import InputError
from fsdash.words import listing

LEVELS = ("no", "yes")


@dataclass(frozen=True)
class Family:
    """Yes if any member is yes, no if all are no, and otherwise missing."""

    name: str
    members: tuple[str, ...]

    def __str__(self) -> str:
        return f"'{self.name}' stands for any of {listing(self.members, len(self.members))}"


def with_families(table: Table, families: tuple[Family, ...]) -> Table:
    for family in families:
        if not family.name.strip() or not family.members:
            raise InputError("A family needs a name and at least one yes/no column.")
        if table.find(family.name) is not None:
            raise InputError(f"The family '{family.name}' has the name of a column. Rename it.")
        flags = np.array([_as_flag(table.column(member)) for member in family.members])
        values = np.where((flags == 1).any(axis=0), 1, flags.max(axis=0))
        cells = pd.Categorical.from_codes(np.nan_to_num(values, nan=2).astype(int), [*LEVELS, ""])
        column = Column(Variable(family.name, "binary", LEVELS), values, cells)
        table = replace(table, columns=table.columns | {family.name: column})
    return table


def _as_flag(column: Column) -> Floats:
    texts = pd.Series(column.cells.categories)
    meanings = np.array([yes_or_no(text) for text in texts], float)
    unclear = texts[np.isnan(meanings) & ~is_missing(texts)]
    if len(unclear):
        raise InputError(
            f"'{column.variable.name}' cannot join a family: '{unclear.iloc[0]}' is not yes or no."
        )
    return meanings[column.cells.codes]
