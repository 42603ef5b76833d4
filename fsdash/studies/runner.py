"""Runs an analysis's tasks, and carries their progress out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

import joblib
from threadpoolctl import threadpool_limits

from fsdash.settings import check_ranges


class Progress:
    """Hears from tasks in any process, so a subclass must pickle. This one is silent."""

    def plan(self, tasks: int) -> None:
        """How many tasks the whole analysis has."""

    def report(self, task: str, done: float, detail: object = None) -> None:
        """`done` runs from 0 to 1. `detail` is plain data for a live view."""


class Report(Protocol):
    def __call__(self, done: float, detail: object = None) -> None: ...


@dataclass(frozen=True)
class Task:
    """Calls `function(*arguments, report)`. Seeds go in `arguments`, fixed before work starts."""

    name: str
    function: Callable[..., Any]
    arguments: Sequence[Any]


@dataclass(frozen=True)
class Runner:
    """`jobs` is the number of worker processes; -1 means one a core.

    `parts` is a folder that outlives an interrupted run, for the finished parts of a long one.
    """

    jobs: int = -1
    progress: Progress = field(default_factory=Progress)
    parts: Path | None = None

    def __post_init__(self) -> None:
        check_ranges(self, {"jobs": (-1, 1024)})

    def warm(self, modules: list[str]) -> None:
        """Start the worker processes, and have them import these. joblib then reuses them."""
        jobs = joblib.effective_n_jobs(self.jobs or 1)
        joblib.Parallel(jobs, batch_size=1)(joblib.delayed(_load)(modules) for _ in range(jobs))

    def run(self, tasks: Sequence[Task]) -> list[Any]:
        """Results in the tasks' order."""
        return list(self.stream(tasks))

    def stream(self, tasks: Sequence[Task]) -> Iterator[Any]:
        """The first task runs here while the workers start, so that progress shows at once.

        joblib writes each array over 1 MB once, and all tasks that take it map that copy.
        """
        if not tasks:
            return
        first, *rest = tasks
        jobs = max(1, min(joblib.effective_n_jobs(self.jobs or 1), len(rest)))
        others = joblib.Parallel(jobs, return_as="generator", batch_size=1)(
            joblib.delayed(run_task)(task, self.progress) for task in rest
        )
        yield run_task(first, self.progress)
        yield from others


def _load(modules: list[str]) -> None:
    for module in modules:
        import_module(module)


def run_task(task: Task, progress: Progress) -> Any:
    latest = None

    def report(done: float, detail: object = None) -> None:
        nonlocal latest
        latest = detail
        progress.report(task.name, min(done, 0.99), detail)

    report(0)
    # One thread, wherever the task runs: sums then add up in one order, for any worker count.
    with threadpool_limits(1):
        result = task.function(*task.arguments, report)
    progress.report(task.name, 1, latest)
    return result
