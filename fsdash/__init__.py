"""fsdash's Python API. Names are imported on first use, which keeps the command quick to start."""

from importlib import import_module
from typing import Any

_MODULES = {
    "errors": "InputError",
    "cohort.reading.files": "read_table table_from_frame",
    "cohort.reading.options": "ReadOptions Correction",
    "cohort.cohort": "CohortChoices make_cohort",
    "cohort.families": "Family",
    "cohort.audit.checks": "audit",
    "cohort.describe": "table_one",
    "selection.settings": "SearchSettings",
    "selection.selector": "SwarmSelector",
    "studies.runner": "Runner",
    "studies.select.settings": "SelectSettings",
    "studies.select.run": "run_select",
    "studies.importance.settings": "ImportanceSettings",
    "studies.importance.run": "run_importance",
    "subgroups.settings": "SchemeSettings",
    "subgroups.saved": "load_scheme save_scheme",
    "studies.clusters.settings": "ClustersSettings",
    "studies.clusters.run": "run_clusters",
    "studies.clusters.library": "scheme_to_save",
    "studies.imbalance.settings": "ImbalanceSettings",
    "studies.imbalance.run": "run_imbalance",
    "studies.compare.settings": "CompareSettings",
    "studies.compare.run": "run_compare",
    "studies.dask_runner": "DaskRunner",
    "studies.survival.settings": "SurvivalSettings",
    "studies.survival.run": "run_survival",
    "risk.file": "load_model save_model",
    "risk.scoring": "score_patient score_table",
    "risk.external": "validate_model",
    "importance.one_patient": "explain",
    "report.document": "select_report",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fsdash' has no attribute '{name}'")
    return getattr(import_module(f"fsdash.{_HOMES[name]}"), name)
