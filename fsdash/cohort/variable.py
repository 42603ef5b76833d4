"""What a variable is: the unit that is selected, explained and asked for."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["number", "binary", "category", "date", "text", "id"]


@dataclass(frozen=True)
class Variable:
    """Its values are floats: the number itself, or an index into `levels`. NaN is missing."""

    name: str
    kind: Kind
    levels: tuple[str, ...] = ()

    @property
    def is_number(self) -> bool:
        return not self.levels

    def show(self, value: float) -> str:
        """A value as the user would write it."""
        if value != value:
            return "missing"
        return number_text(value) if self.is_number else self.levels[int(value)]


def number_text(value: float) -> str:
    """1.0 is "1", so that a code reads the same however the file spelled it."""
    return f"{value:.15g}"
