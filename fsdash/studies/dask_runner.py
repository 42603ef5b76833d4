"""Runs an analysis's tasks on a Dask cluster. It needs the optional extra, fsdash[dask]."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from fsdash.cohort.cohort import Cohort
from fsdash.errors import InputError
from fsdash.studies.runner import Progress, Runner, Task, run_task

SECONDS_TO_CONNECT = 10


@dataclass(frozen=True, kw_only=True)
class DaskRunner(Runner):
    """The cohort is sent to the workers of `scheduler`, which must have this fsdash installed."""

    scheduler: str

    def stream(self, tasks: Sequence[Task]) -> Iterator[Any]:
        with self._connect() as client:
            cohorts = {id(a): a for task in tasks for a in task.arguments if isinstance(a, Cohort)}
            # Each cohort travels once, however many tasks use it.
            sent = {key: client.scatter(cohort, hash=False) for key, cohort in cohorts.items()}
            futures = [
                client.submit(
                    _run_remotely,
                    task.function,
                    *(sent.get(id(argument), argument) for argument in task.arguments),
                    pure=False,
                    priority=-place,
                )
                for place, task in enumerate(tasks)
            ]
            for task, future in zip(tasks, futures, strict=True):
                result = future.result()
                self.progress.report(task.name, 1)
                yield result

    def _connect(self) -> Any:
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError("A scheduler needs Dask: pip install 'dask[distributed]'.") from error
        try:
            client = Client(self.scheduler, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {self.scheduler}: {error}") from error
        try:
            client.wait_for_workers(1, timeout=SECONDS_TO_CONNECT)
            client.run(_run_remotely, bool)
        except Exception as error:
            client.close()
            raise InputError(
                f"The Dask scheduler at {self.scheduler} has no worker, or one that cannot run "
                f"fsdash ({type(error).__name__})."
            ) from error
        return client


def _run_remotely(function: Any, *arguments: Any) -> Any:
    """A worker may share no disk or console with us, so its progress goes unheard."""
    return run_task(Task("", function, arguments), Progress())
