"""Each feature as a page, a command and a Python call, with the cohort that it is timed on."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

import fsdash
from fsdash.cohort.cohort import Cohort, CohortChoices
from fsdash.cohort.samples import SAMPLES
from fsdash.studies.demos import demo_file
from fsdash.studies.runner import Runner
from sample_data import generate
from tests.browser.driver import Dashboard

DEMO_MODEL = demo_file("suspected-pe")
PE = CohortChoices("PE", ("yes",))
LUNG = SAMPLES["lung-survival"].choices

Steps = Callable[[Dashboard, Path], object]


@dataclass(frozen=True)
class Feature:
    """`rows` is the usual size. In `command`, {} stands for the file.

    On the page, `before` is not timed and `timed` is. With `choices`, the cohort is open already.
    """

    make: Callable[[int], pd.DataFrame]
    rows: int
    command: list[str]
    call: Callable[[Path, Runner], object]
    before: Steps
    timed: Steps
    choices: CohortChoices | None = PE


def _cohort(file: Path, choices: CohortChoices = PE) -> Cohort:
    return fsdash.make_cohort(fsdash.read_table(file), choices)


def _go(page: str, tab: str = "") -> Steps:
    return lambda dashboard, _: (dashboard.go(page), tab and dashboard.tab(tab))


def _drawn(dashboard: Dashboard, name: str) -> None:
    """Playwright's own waiting would take a good share of a core."""
    shown = f"""document.querySelector('[data-figure="{name}"]')
        ?.closest('[data-testid=stVerticalBlock]').querySelector('.main-svg')"""
    dashboard.page.wait_for_function(shown, polling=50)


def _run(button: str, figure: str) -> Steps:
    def run(dashboard: Dashboard, file: Path) -> None:
        dashboard.click(button)
        _drawn(dashboard, figure)

    return run


def _study(
    analysis: str, page: Steps, run: Steps, options: str = "", large: bool = False
) -> Feature:
    """Of a PE cohort, with the default settings."""
    cohort: Any = (generate.hospital_admissions, 46_639) if large else (generate.suspected_pe, 758)
    command = "clusters" if analysis == "imbalance" else analysis
    return Feature(
        cohort[0],
        cohort[1],
        [command, "{}", "--outcome=PE", *options.split()],
        lambda file, runner: getattr(fsdash, f"run_{analysis}")(_cohort(file), runner=runner),
        page,
        run,
    )


def _inspect(file: Path, runner: Runner) -> object:
    table = fsdash.read_table(file)
    return fsdash.audit(table, fsdash.make_cohort(table, PE))


def _upload_cohort(dashboard: Dashboard, file: Path) -> None:
    dashboard.upload(file)
    dashboard.choose("Outcome", "PE")
    _drawn(dashboard, "Patient flow")


def _upload_patients(dashboard: Dashboard, file: Path) -> None:
    dashboard.upload(file)
    _drawn(dashboard, "Spread of risks")


def _upload_outcomes(dashboard: Dashboard, file: Path) -> None:
    dashboard.upload(file)
    dashboard.tab("External validation")
    _drawn(dashboard, "Decision curve")


def _study_and_report(file: Path, runner: Runner) -> object:
    table = fsdash.read_table(file)
    cohort = fsdash.make_cohort(table, PE)
    result = fsdash.run_select(cohort, runner=runner)
    return fsdash.select_report(table, fsdash.ReadOptions(), cohort, result)


def _search_and_download(dashboard: Dashboard, file: Path) -> None:
    SEARCH(dashboard, file)
    dashboard.open("Report")
    dashboard.download("Download the report", file.with_suffix(".html"))


SEARCH = _run("Run the search", "Convergence")
FEATURES = {
    "inspect": Feature(
        generate.hospital_admissions,
        46_639,
        ["inspect", "{}", "--outcome=PE"],
        _inspect,
        _go("Cohort"),
        _upload_cohort,
        None,
    ),
    "select": _study("select", _go("Select"), SEARCH),
    "select-large": _study("select", _go("Select"), SEARCH, large=True),
    "select-and-report": Feature(
        generate.suspected_pe,
        758,
        ["select", "{}", "--outcome=PE", "--report={}.html"],
        _study_and_report,
        _go("Select"),
        _search_and_download,
    ),
    "importance": _study(
        "importance",
        _go("Importance"),
        _run("Test the variables", "PermFIT importance"),
        "--method=all",
    ),
    "clusters": _study(
        "clusters", _go("Clusters"), _run("Find clusters", "Patient map"), large=True
    ),
    "rare-outcomes": _study(
        "imbalance",
        _go("Clusters", "Rare outcomes"),
        _run("Compare the two methods", "Rare-outcome methods"),
        "--imbalance",
        large=True,
    ),
    "compare": _study("compare", _go("Compare"), _run("Run the comparison", "AUC of each method")),
    "survival": Feature(
        generate.lung_survival,
        900,
        ["survival", "{}", "--outcome=Died", f"--time={LUNG.follow_up}", "--horizon=60"],
        lambda file, runner: fsdash.run_survival(
            _cohort(file, LUNG), fsdash.SurvivalSettings(horizon=60), runner
        ),
        _go("Survival"),
        _run("Run the survival study", "Kaplan-Meier curves by risk group"),
        LUNG,
    ),
    "score": Feature(
        generate.suspected_pe,
        10_000,
        ["score", str(DEMO_MODEL), "{}"],
        lambda file, _: fsdash.score_table(fsdash.load_model(DEMO_MODEL), fsdash.read_table(file)),
        _go("Batch"),
        _upload_patients,
        None,
    ),
    "validate": Feature(
        generate.suspected_pe,
        10_000,
        ["score", str(DEMO_MODEL), "{}", "--outcome=PE"],
        lambda file, _: fsdash.validate_model(
            fsdash.load_model(DEMO_MODEL), fsdash.read_table(file), "PE"
        ),
        _go("Batch"),
        _upload_outcomes,
        None,
    ),
}
