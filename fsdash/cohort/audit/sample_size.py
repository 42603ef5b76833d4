"""Riley's minimum sample size for a model of a binary outcome."""

import math
from dataclasses import dataclass

from fsdash.cohort.cohort import Cohort

SHRINKAGE = 0.9
OPTIMISM = 0.05  # in Nagelkerke's R²
MARGIN = 0.05  # of the overall risk
UNKNOWN_FIT = 0.15  # of the largest possible Cox-Snell R²
METHOD = (
    f"The minimum keeps overfitting under 10%, if the model reaches {UNKNOWN_FIT:.0%} of the "
    "largest possible Cox-Snell R². It is derived for regression, so it is a floor for a search."
)


def minimum_patients(parameters: int, prevalence: float, r_squared: float | None = None) -> int:
    """`parameters` counts candidates before selection; `r_squared` is the expected Cox-Snell R²."""
    rest = 1 - prevalence
    largest = 1 - math.exp(2 * (prevalence * math.log(prevalence) + rest * math.log(rest)))
    fit = UNKNOWN_FIT * largest if r_squared is None else r_squared

    def to_shrink_by(factor: float) -> float:
        return parameters / ((factor - 1) * math.log(1 - fit / factor))

    for_optimism = to_shrink_by(fit / (fit + OPTIMISM * largest))
    for_overall_risk = (1.96 / MARGIN) ** 2 * prevalence * rest
    return math.ceil(max(to_shrink_by(SHRINKAGE), for_optimism, for_overall_risk))


@dataclass(frozen=True)
class SampleSize:
    patients: int
    parameters: int
    minimum: int

    @classmethod
    def of(cls, cohort: Cohort) -> "SampleSize | None":
        """None if everyone had the event, as a survival cohort may."""
        if cohort.card.events == cohort.card.rows:
            return None
        parameters = sum(max(len(variable.levels) - 1, 1) for variable in cohort.variables)
        minimum = minimum_patients(parameters, cohort.card.prevalence)
        return cls(len(set(cohort.patients.tolist())), parameters, minimum)

    @property
    def enough(self) -> bool:
        return self.patients >= self.minimum

    def __str__(self) -> str:
        advice = "" if self.enough else " Expect wide intervals and an unstable panel."
        return (
            f"Riley's minimum sample size for {self.parameters:,} candidate parameters is "
            f"{self.minimum:,} patients, and this cohort has {self.patients:,}, each counted "
            f"once.{advice}"
        )
