"""Values that are probably mistakes, and levels too rare to learn from."""

import re
from collections.abc import Iterator

import numpy as np

from fsdash.arrays import Floats, Mask
from fsdash.cohort.finding import Finding
from fsdash.cohort.identifiers import heading_words
from fsdash.cohort.variable import Variable, number_text
from fsdash.words import counted

FILLERS = (-9999, -999, -99, -9, -1, 99, 99.9, 888, 999, 999.9, 9999, 99999)
RARE = 5
FEWEST_VALUES = 20
MOST_CODES = 9
MAYBE_CODES = (
    "It holds only the numbers 1 to {}, and is read as an amount. If they are codes with no "
    "order, correct its kind to category."
)
# Wide enough for any living patient, in the usual units.
POSSIBLE = {
    r"age( years| yrs)?": (0, 120),
    r"(hrt?|heart rate|pulse)( .*)?": (10, 350),
    r"(sbp|systolic|mean ?bp)( .*)?": (20, 350),
    r"(dbp|diastolic)( .*)?": (5, 250),
    r"bmi( .*)?": (7, 150),
    r"spo2|sao2|(oxygen |o2 )?saturation": (20, 100),
    r"ph": (4, 9),
}


def implausible(variable: Variable, values: Floats) -> Iterator[Finding]:
    present = values[~np.isnan(values)]
    if not variable.is_number:
        yield from _rare_levels(variable, present)
    elif variable.kind == "number" and len(present) >= FEWEST_VALUES:
        distinct = np.unique(present)
        if (code := _filler(distinct)) is not None:
            yield Finding(
                "serious" if (present == code).sum() > 1 else "check",
                variable.name,
                f"The value {code:g}, in {counted((present == code).sum(), 'row')}, lies far from "
                "all the others. If it stands for a missing value, name it as a missing code.",
            )
            present = present[present != code]
        if len(distinct) <= MOST_CODES and np.array_equal(distinct, np.arange(len(distinct)) + 1):
            yield Finding("check", variable.name, MAYBE_CODES.format(len(distinct)))
        odd = _impossible(variable.name, present)
        if len(distinct) > 10:
            odd |= _far_out(present)
        if odd.any():
            worst = present[odd][np.abs(present[odd] - np.median(present)).argmax()]
            message = (
                f"It has {counted(odd.sum(), 'implausible value')}, far outside the rest. If not "
                "real, look for a typing slip, another unit, or a code that means missing."
            )
            yield Finding("check", variable.name, message, number_text(worst))


def _filler(distinct: Floats) -> float | None:
    if len(distinct) < 3:
        return None
    low, high = distinct[[0, -1]]
    if high in FILLERS and high > 0 and high - distinct[-2] > distinct[-2] - low:
        return high
    below_zero = distinct[1] >= 0 and (low < -1 or distinct[1] > 1 or len(distinct) > 10)
    if low in FILLERS and low < 0 and (below_zero or distinct[1] - low > high - distinct[1]):
        return low
    return None


def _impossible(name: str, present: Floats) -> Mask:
    heading = heading_words(name)
    for pattern, (low, high) in POSSIBLE.items():
        if re.fullmatch(pattern, heading):
            outside = (present < low) | (present > high)
            # If many are, the column is in another unit.
            return outside & (outside.mean() < 0.2)
    return np.zeros(len(present), bool)


def _far_out(present: Floats) -> Mask:
    """Lab values are skewed, so a value must be far out on the log scale as well."""
    low, high = np.quantile(present, [0.25, 0.75])
    if low == high:
        return np.zeros(len(present), bool)
    far = (present < low - 5 * (high - low)) | (present > high + 5 * (high - low))
    if low <= 0:
        reach = np.ptp(np.quantile(present, [0.02, 0.98]))
        return far & (np.abs(present - np.median(present)) > 10 * reach)
    factor = max((high / low) ** 4, 3)
    far &= (present < low / factor) | (present > high * factor)
    # A glucose of 0, where the other values never come near it.
    positive = np.unique(present[present > 0])
    apart = positive[0] > max(0.3 * np.median(present), 5 * np.median(np.diff(positive)))
    return far | ((present <= 0) & apart & ((present < 0).mean() < 0.02))


def _rare_levels(variable: Variable, present: Floats) -> Iterator[Finding]:
    counts = np.bincount(present.astype(int), minlength=len(variable.levels))
    rare = np.flatnonzero((counts > 0) & (counts < RARE))
    if len(rare):
        yield Finding(
            "check",
            variable.name,
            f"It has {counted(len(rare), 'rare level')}, with fewer than {RARE} patients: too few "
            "to learn from, and sometimes a misspelling.",
            f"'{variable.levels[rare[0]][:40]}'",
        )
