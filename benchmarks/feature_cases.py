"""Each feature as a page, a command and a Python call, with the cohort that it is timed on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

import fsdash
from fsdash.cohort.cohort import Cohort, CohortChoices
from fsdash.cohort.samples import SAMPLES
from fsdash.studies.demos import demo_file
from sample_data import generate

DEMO_MODEL = demo_file("suspected-pe")
PE = CohortChoices("PE", ("yes",))
LUNG = SAMPLES["lung-survival"].choices
FIVE_YEARS_IN_MONTHS = 60


@dataclass(frozen=True)
class Feature:
    """`rows` is the usual size. With no `button`, the page's work starts with an upload."""

    make: Callable[[int], pd.DataFrame]
    rows: int
    page: str
    button: str | None
    call: Callable[[Path], object]
    choices: CohortChoices = PE
    before_file: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=lambda: ["--outcome", "PE"])


def _cohort(file: Path, choices: CohortChoices = PE) -> Cohort:
    return fsdash.make_cohort(fsdash.read_table(file), choices)


def _inspect(file: Path) -> object:
    table = fsdash.read_table(file)
    return fsdash.audit(table, fsdash.make_cohort(table, PE))


# By command name, with "large" for a second cohort.
FEATURES = {
    "inspect": Feature(generate.hospital_admissions, 46_639, "Cohort", None, _inspect),
    "select": Feature(
        generate.suspected_pe,
        758,
        "Select",
        "Run the search",
        lambda file: fsdash.run_select(_cohort(file)),
    ),
    "select-large": Feature(
        generate.hospital_admissions,
        46_639,
        "Select",
        "Run the search",
        lambda file: fsdash.run_select(_cohort(file)),
    ),
    "importance": Feature(
        generate.suspected_pe,
        758,
        "Importance",
        "Test the variables",
        lambda file: fsdash.run_importance(_cohort(file)),
    ),
    "clusters": Feature(
        generate.hospital_admissions,
        46_639,
        "Clusters",
        "Find clusters",
        lambda file: fsdash.run_clusters(_cohort(file)),
    ),
    "compare": Feature(
        generate.suspected_pe,
        758,
        "Compare",
        "Run the comparison",
        lambda file: fsdash.run_compare(_cohort(file)),
    ),
    "survival": Feature(
        generate.lung_survival,
        900,
        "Survival",
        "Run the survival study",
        lambda file: fsdash.run_survival(
            _cohort(file, LUNG), fsdash.SurvivalSettings(FIVE_YEARS_IN_MONTHS)
        ),
        LUNG,
        options=["--outcome=Died", f"--time={LUNG.follow_up}", f"--horizon={FIVE_YEARS_IN_MONTHS}"],
    ),
    "score": Feature(
        generate.suspected_pe,
        10_000,
        "Batch",
        None,
        lambda file: fsdash.score_table(fsdash.load_model(DEMO_MODEL), fsdash.read_table(file)),
        before_file=[str(DEMO_MODEL)],
        options=[],
    ),
}
