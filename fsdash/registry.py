"""Named, pluggable parts that are listed without being imported."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, TypeVar

from fsdash.errors import InputError


@dataclass(frozen=True)
class Entry:
    """`target` is "module:name". It is imported on first use, which keeps start-up quick."""

    target: str
    label: str
    summary: str = ""

    @property
    def module(self) -> str:
        return self.target.partition(":")[0]

    def load(self) -> Any:
        return resolve_name(self.target)


T = TypeVar("T")


def look_up(registry: dict[str, T], name: str, what: str) -> T:
    if name not in registry:
        raise InputError(f"There is no {what} called '{name}'. Choose from: {', '.join(registry)}.")
    return registry[name]
