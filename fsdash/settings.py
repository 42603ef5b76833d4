"""Checks shared by the settings objects."""

from fsdash.errors import InputError

LARGEST_SEED = 2**32 - 1


def check_ranges(settings: object, ranges: dict[str, tuple[float, float]]) -> None:
    """Ranges include their ends. A setting of None takes its default, and passes."""
    for name, (low, high) in ranges.items():
        value = getattr(settings, name)
        if value is not None and not low <= value <= high:
            label = name.replace("_", " ")
            raise InputError(f"The setting '{label}' must be {low:,} to {high:,}, not {value}.")
