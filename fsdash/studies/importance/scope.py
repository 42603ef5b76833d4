"""Which variables a study is about, and which of them are tested together."""

from dataclasses import dataclass

import numpy as np

from fsdash.arrays import Indices, Mask
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.encoding import Encoder
from fsdash.importance.groups import near_duplicates
from fsdash.importance.permfit import Significance
from fsdash.risk.fitting import search_and_fit
from fsdash.studies.importance.settings import ImportanceSettings


@dataclass(frozen=True)
class Scope:
    """`groups` gives every variable's group. `panel` marks the variables to report on."""

    groups: Indices
    panel: Mask

    @classmethod
    def of(cls, cohort: Cohort, settings: ImportanceSettings, seed: int) -> "Scope":
        design = Encoder.fit(cohort.variables, cohort.values, "normal").apply(cohort.values)
        everything = np.ones(design.variables, bool)
        panel = searched_panel(cohort, settings, seed) if settings.on_panel else everything
        return cls(near_duplicates(design, settings.group_above), panel)

    @property
    def count(self) -> int:
        return int(self.groups.max()) + 1

    @property
    def shown(self) -> Indices:
        """The groups with a variable in the panel. Results by group are in this order."""
        return np.unique(self.groups[self.panel])

    def significant(self, test: Significance, rate: float) -> Mask:
        """By variable."""
        return self.panel & np.isin(self.groups, self.shown[test.p_adjusted <= rate])


def searched_panel(train: Cohort, settings: ImportanceSettings, seed: int) -> Mask:
    return search_and_fit(train, settings.search, seed)[0].panel
