"""Something that the user should know about their file."""

from dataclasses import dataclass
from typing import Literal, get_args

# serious: it can make a result wrong; check: worth a look; left out: by default; change: on reading
Level = Literal["serious", "check", "left out", "change"]
LEVELS: tuple[Level, ...] = get_args(Level)


@dataclass(frozen=True)
class Finding:
    """`column` is empty for the file as a whole. Only `example` may quote a patient's cell."""

    level: Level
    column: str
    message: str
    example: str = ""

    @property
    def with_example(self) -> str:
        return f"{self.message} Example: {self.example}." if self.example else self.message

    def __str__(self) -> str:
        return f"{self.column}: {self.with_example}" if self.column else self.with_example
