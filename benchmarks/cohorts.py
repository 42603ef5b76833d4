"""The real cohorts that the benchmarks run on.

The public files are read from the folder named by FSDASH_COHORTS, and passed over without it.
docs/benchmarks.md credits them.
"""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from fsdash.cohort.cohort import Cohort, CohortChoices, make_cohort
from fsdash.cohort.reading.files import parse_table, table_from_frame
from fsdash.cohort.samples import SAMPLES
from fsdash.cohort.table import Table


@dataclass(frozen=True)
class PublicCohort:
    """`follow_up` and all later columns are recorded after the prediction would be made."""

    file: str
    outcome: str
    positive: tuple[str, ...]
    exclude: tuple[str, ...] = ()
    follow_up: str | None = None

    def choices(self, table: Table) -> CohortChoices:
        names = list(table.columns)
        later = names[names.index(self.follow_up) :] if self.follow_up else []
        return CohortChoices(self.outcome, self.positive, (*self.exclude, *later))


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


PUBLIC = {
    "sani": PublicCohort("z_alizadeh_sani.xlsx", "Cath", ("Cad",)),
    "cleveland": PublicCohort("cleveland_heart.data", "Column 14", _words("1 2 3 4")),
    "wpbc": PublicCohort("wpbc.csv", "outcome", ("R",), ("time",)),
    "thoracic": PublicCohort("thoracic_surgery.csv", "Risk1Yr", ("T",)),
    "mi": PublicCohort(
        "mi_complications.csv",
        "LET_IS",
        _words("1 2 3 4 5 6 7"),
        ("ZSN_A", *(f"{kind}_{day}_n" for kind in ("R_AB", "NA_R", "NOT_NA") for day in (1, 2, 3))),
        follow_up="FIBR_PREDS",
    ),
    "ovarian": PublicCohort("ovarian_markers.csv", "TYPE", ("0",), ("NEU",)),
    "darwin": PublicCohort("darwin_handwriting.csv", "class", ("P",)),
    "ktas": PublicCohort(
        "ktas_triage.csv",
        "Disposition",
        ("2", "3"),
        ("Diagnosis in ED", "Length of stay_min", "KTAS_expert", "Error_group", "mistriage"),
    ),
    "support2": PublicCohort(
        "support2.csv",
        "hospdead",
        ("1",),
        _words("death d.time slos sfdm2 charges totcst totmcst avtisst dnr dnrday")
        + _words("surv2m surv6m prg2m prg6m adlp"),
    ),
    "ist": PublicCohort("ist_stroke_half.csv", "ID14", ("1",), ("HOSPNUM", "RDATE"), "DASP14"),
}


def public_folder() -> Path | None:
    folder = Path(os.environ.get("FSDASH_COHORTS", "none"))
    return folder if folder.is_dir() else None


def public_cohort(name: str) -> Cohort | None:
    folder, cohort = public_folder(), PUBLIC[name]
    if folder is None:
        return None
    table = parse_table((folder / cohort.file).read_bytes(), cohort.file)
    return make_cohort(table, cohort.choices(table))


def sample_cohort(name: str) -> Cohort:
    sample = SAMPLES[name]
    return make_cohort(parse_table(sample.data(), sample.file), sample.choices)


def frame_cohort(frame: pd.DataFrame, outcome: str = "y", **choices: Any) -> Cohort:
    return make_cohort(table_from_frame(frame), CohortChoices(outcome, **choices))


def _diabetes() -> Cohort:
    from sklearn.datasets import load_diabetes

    frame = load_diabetes(as_frame=True, scaled=False).frame
    progression = frame.pop("target")
    return frame_cohort(frame.assign(y=progression > progression.median()))


def _survival_set(loader: str, event: str) -> Callable[[], Cohort]:
    """Whether the event was seen during follow-up, in a cohort that scikit-survival ships."""

    def load() -> Cohort:
        from sksurv import datasets

        frame, outcome = getattr(datasets, loader)()
        # The cause of death is known only afterwards.
        return frame_cohort(frame.drop(columns="chapter", errors="ignore").assign(y=outcome[event]))

    return load


# None of these had a part in choosing the defaults.
UNTUNED = {
    "diabetes": _diabetes,
    "whas500": _survival_set("load_whas500", "fstat"),
    "gbsg2": _survival_set("load_gbsg2", "cens"),
    "actg320": _survival_set("load_aids", "censor"),
    "flchain": _survival_set("load_flchain", "death"),
    "breast-genes": _survival_set("load_breast_cancer", "e.tdm"),
}


def real_cohorts() -> Iterator[tuple[str, Cohort]]:
    for name in PUBLIC:
        if cohort := public_cohort(name):
            yield name, cohort
    yield "wisconsin", sample_cohort("wisconsin")
    for name, load in UNTUNED.items():
        yield name, load()
