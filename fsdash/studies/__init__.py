"""Settings -> result: the analyses, the runner they share, and the workspace that keeps them."""

from dataclasses import dataclass

from fsdash.registry import Entry


@dataclass(frozen=True)
class Analysis(Entry):
    """`target` is `run(cohort, settings, runner)`; the other names are "module:name" too.

    `str(settings)` describes a run in a line. Settings and result hold plain data and arrays.
    `sections(result)` gives the report's sections.
    """

    settings: str = ""
    result: str = ""
    sections: str = ""


def _analysis(name: str, label: str) -> Analysis:
    package, stem = f"fsdash.studies.{name}", name.title()
    return Analysis(
        f"{package}.run:run_{name}",
        label,
        settings=f"{package}.settings:{stem}Settings",
        result=f"{package}.result:{stem}Result",
        sections=f"fsdash.report.{name}:sections",
    )


ANALYSES = {
    name: _analysis(name, label)
    for name, label in {
        "select": "Variable selection",
        "importance": "Importance",
        "clusters": "Enriched clusters",
        "imbalance": "Rare-outcome methods",
        "compare": "Comparison of methods",
        "survival": "Survival",
    }.items()
}
