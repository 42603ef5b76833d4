"""What the text of a cell means. Training and scoring share these rules."""

import numpy as np
import pandas as pd

from fsdash.arrays import Floats, Mask

MISSING_WORDS = frozenset({"", "?", "na", "n/a", "nan", "null", "-"})
YES_WORDS = frozenset({"1", "yes", "y", "true", "t"})
NO_WORDS = frozenset({"0", "no", "n", "false", "f"})


def is_missing(cells: pd.Series) -> Mask:
    marks = cells.str.fullmatch(r"\?+|#.+!")
    return (cells.str.casefold().isin(MISSING_WORDS) | marks).to_numpy()


def to_numbers(cells: pd.Series) -> Floats:
    """NaN where a cell is not a finite number."""
    numbers = pd.to_numeric(cells.str.lstrip("<>").str.replace(",", "."), errors="coerce").to_numpy(
        float
    )
    return np.where(np.isfinite(numbers), numbers, np.nan)


def level_key(text: str) -> str:
    """Spellings of one level (`Yes`, `yes`; `1`, `1.0`) share a key."""
    try:
        return f"{float(text):.15g}"
    except ValueError:
        return text.strip().casefold()


def yes_or_no(text: str) -> bool | None:
    key = level_key(text)
    return True if key in YES_WORDS else False if key in NO_WORDS else None
