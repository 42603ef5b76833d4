"""How alike the panels of different folds are."""

from fsdash.arrays import Mask


def nogueira_stability(panels: Mask) -> float | None:
    """1 for identical panels, about 0 for random ones (Nogueira et al. 2018).

    None where it is undefined: one run, or every run choosing all variables or none.
    """
    runs, frequency = len(panels), panels.mean(axis=0)
    share = frequency.mean()
    if runs < 2 or share in (0, 1):
        return None
    spread = runs / (runs - 1) * (frequency * (1 - frequency)).mean()
    return float(1 - spread / (share * (1 - share)))
