"""Loads the large libraries while the first page is being read, so that no later page waits."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module

FOR_THE_FIRST_PAGE = ("fsdash.ui.cohort.opening",)
# In small steps, since a page may have to wait for one of them.
FOR_LATER_PAGES = (
    "fsdash.ui.cohort.tabs",
    "scipy.special",
    "scipy.stats",
    "sklearn.linear_model",
    "fsdash.ui.select.results",
    "fsdash.report.document",
    "shap",
)
PAUSE_SECONDS = 0.05

_importing = threading.Lock()
_page_shown, _loaded = threading.Event(), threading.Event()


def load_in_background() -> None:
    threading.Thread(target=_load, daemon=True).start()


@contextmanager
def page_turn() -> Iterator[None]:
    """Until all are loaded, pages take turns: two threads importing one package can break it."""
    try:
        with nullcontext() if _loaded.is_set() else _importing:
            yield
    finally:
        _page_shown.set()


def _load() -> None:
    try:
        _import_each(FOR_THE_FIRST_PAGE)
        _page_shown.wait()
        _import_each(FOR_LATER_PAGES)
    finally:
        _loaded.set()


def _import_each(modules: tuple[str, ...]) -> None:
    for module in modules:
        time.sleep(PAUSE_SECONDS)  # lets a waiting page go first
        with _importing:
            import_module(module)
