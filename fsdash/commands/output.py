"""What a command prints, and the files that it writes."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fsdash.archive import write_atomically
from fsdash.cohort.cohort import CohortCard
from fsdash.errors import InputError
from fsdash.learners import CLASSIFIERS, make_learner
from fsdash.validation.held_out import Estimate


@dataclass(frozen=True)
class Output:
    """`data` is printed under --json, and `text` otherwise."""

    data: dict[str, Any]
    text: str


def cohort_fields(card: CohortCard) -> dict[str, Any]:
    """The keys that name the cohort and the event in every command's JSON."""
    return {
        "cohort": card.name,
        "event": str(card.event),
        "rows": card.rows,
        "events": card.events,
        "synthetic": card.synthetic,
    }


def estimate_fields(estimates: dict[str, Estimate]) -> dict[str, float]:
    """Each as three keys, such as auc, auc_low and auc_high."""
    return {
        f"{name}{end}": number
        for name, each in estimates.items()
        for end, number in (("", each.value), ("_low", each.low), ("_high", each.high))
    }


def frequency_lines(panel: list[str], frequency: dict[str, float]) -> list[str]:
    heading = "Panel, with the share of folds that chose each variable:"
    return [heading, *(f"  {frequency[name]:4.0%}  {name}" for name in panel)]


def check_model_output(args: argparse.Namespace, classifier: str) -> None:
    check_output(args.model, args.file)
    keeps_rows = make_learner(classifier, args.preset).keeps_patient_rows
    if args.model and keeps_rows and not args.with_patient_data:
        raise InputError(
            f"Under the {args.preset} preset, a {CLASSIFIERS[classifier].label} model is made of "
            "the patients' rows. Add --with-patient-data to save it all the same."
        )


def check_output(path: Path | None, *inputs: Path) -> None:
    """Call before the work, so that a mistyped path costs neither the run nor an input file."""
    if path is None:
        return
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder, or its folder does not exist.")
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise InputError(f"Writing {path} would overwrite an input file. Choose another name.")


def write_output(path: Path, data: bytes) -> None:
    try:
        write_atomically(path, data)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
