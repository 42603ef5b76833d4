"""Runs an analysis's tasks, and carries their progress out."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Thread
from typing import Any, Protocol

import joblib
from threadpoolctl import threadpool_limits

from fsdash.settings import check_ranges
from fsdash.studies import pool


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


Waiting = deque[tuple[Task, Future[Any]]]


@dataclass(frozen=True)
class Runner:
    """`jobs` is the number of processes, this one included; -1 means one a core.

    `parts` is a folder that outlives an interrupted run, for the finished parts of a long one.
    """

    jobs: int = -1
    progress: Progress = field(default_factory=Progress)
    parts: Path | None = None

    def __post_init__(self) -> None:
        check_ranges(self, {"jobs": (-1, 1024)})

    @property
    def processes(self) -> int:
        return joblib.cpu_count() if self.jobs == -1 else max(1, self.jobs)

    def warm(self, module: str) -> None:
        """Has the other processes start, and import this, while the caller does the same."""
        for each in pool.pools(self.processes - 1):
            pool.load(each, module)

    def run(self, tasks: Sequence[Task]) -> list[Any]:
        """Results in the tasks' order."""
        return list(self.stream(tasks))

    def stream(self, tasks: Sequence[Task]) -> Iterator[Any]:
        """This process works too, so that a short study need not wait for others to start."""
        results: list[Future[Any]] = [Future() for _ in tasks]
        waiting = deque(zip(tasks, results, strict=True))
        claims = _claims(waiting)
        try:
            for other in pool.pools(max(0, min(self.processes, len(tasks)) - 1)):
                ready = pool.load(other, tasks[-1].function.__module__)
                Thread(target=self._feed, args=(other, ready, waiting), daemon=True).start()
            for result in results:
                while not result.done() and (claimed := next(claims, None)):
                    claimed[1].set_result(run_task(claimed[0], self.progress))
                yield result.result()
        except BaseException:
            waiting.clear()
            pool.end_pools()
            raise

    def _feed(self, other: Executor, ready: Future[None], waiting: Waiting) -> None:
        wait([ready])
        for task, result in _claims(waiting):
            try:
                result.set_result(other.submit(run_task, task, self.progress).result())
            except BaseException as error:
                result.set_exception(error)
                return


def _claims(waiting: Waiting) -> Iterator[tuple[Task, Future[Any]]]:
    with suppress(IndexError):
        while True:
            yield waiting.popleft()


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
