"""fsdash's Python API. Names are imported on first use, which keeps the command quick to start."""

from importlib import import_module
from typing import Any

_HOMES = {
    "CohortChoices": "cohort.cohort",
    "InputError": "errors",
    "ReadOptions": "cohort.reading",
    "Runner": "studies.runner",
    "SearchSettings": "selection.settings",
    "SelectSettings": "studies.select.settings",
    "SwarmSelector": "selection.selector",
    "load_model": "risk.file",
    "make_cohort": "cohort.cohort",
    "read_table": "cohort.reading",
    "run_select": "studies.select.run",
    "save_model": "risk.file",
    "score_patient": "risk.scoring",
    "score_table": "risk.scoring",
    "table_from_frame": "cohort.reading",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fsdash' has no attribute '{name}'")
    return getattr(import_module(f"fsdash.{_HOMES[name]}"), name)
