"""The processes that share a study's tasks with the one that runs it. They serve later ones too."""

import gc
import signal
from concurrent.futures import Future
from importlib import import_module
from typing import Any

from joblib.externals.loky import ProcessPoolExecutor

IDLE_SECONDS = 300
# At Python's own 700, a fifth of the time to load the libraries goes on looking for garbage.
OBJECTS_BETWEEN_COLLECTIONS = 50_000
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

_pools: list[ProcessPoolExecutor] = []


def collect_less_often() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)


def pools(count: int) -> list[ProcessPoolExecutor]:
    """Each has one process, so that a task goes to the very process that is ready for it."""
    while len(_pools) < count:
        options: dict[str, Any] = {"timeout": IDLE_SECONDS, "env": ONE_THREAD}
        _pools.append(ProcessPoolExecutor(1, initializer=_start, **options))
    return _pools[:count]


def load(pool: ProcessPoolExecutor, module: str) -> Future[None]:
    return pool.submit(_import, module)


def end_pools() -> None:
    """At once, whatever they are doing."""
    while _pools:
        _pools.pop().shutdown(kill_workers=True)


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the caller, which ends the pools
    collect_less_often()


def _import(module: str) -> None:
    import_module(module)
