"""Settings -> result: the analyses, the runner they share, and the workspace that keeps them."""

from dataclasses import dataclass

from fsdash.registry import Entry


@dataclass(frozen=True)
class Analysis(Entry):
    """`target` is `run(cohort, settings, runner)`. The others name its two dataclasses.

    `str(settings)` describes a run in a line. Both dataclasses hold plain data and arrays only.
    """

    settings: str = ""
    result: str = ""


ANALYSES = {
    "select": Analysis(
        "fsdash.studies.select.run:run_select",
        "Variable selection",
        settings="fsdash.studies.select.settings:SelectSettings",
        result="fsdash.studies.select.result:SelectResult",
    ),
}
