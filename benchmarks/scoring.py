"""Scoring: which values are refused, whether a risk's interval holds, and how quick it all is.

Run `python -m benchmarks.scoring`, or name parts: `refusals`, `intervals`, `speed`.
"""

import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import TypeVar

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.cohorts import frame_cohort, real_cohorts
from benchmarks.table import heading, row
from fsdash.arrays import Floats
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.reading.files import parse_table
from fsdash.cohort.samples import SAMPLES
from fsdash.importance.one_patient import explain, leeway, reference_patients
from fsdash.risk.external import validate_model
from fsdash.risk.file import load_model
from fsdash.risk.fitting import search_and_fit
from fsdash.risk.inputs import ModelInput
from fsdash.risk.listing import risk_table
from fsdash.risk.reliability import Reliability
from fsdash.risk.scoring import score_table
from fsdash.selection.settings import SearchSettings
from fsdash.spreadsheet import csv_bytes
from fsdash.studies.demos import demo_file
from fsdash.validation.folds import assign_folds, outer_folds
from fsdash.validation.held_out import HeldOut

T = TypeVar("T")

UNIT_SLIPS = {"÷1,000": 1e-3, "÷88": 1 / 88.4, "÷10": 0.1, "×10": 10, "×88": 88.4, "×1,000": 1e3}
FEWEST_VALUES_OF_A_MEASUREMENT = 20
SIMULATED_COHORTS = 30
BATCH_ROWS = 100_000


def refusals() -> None:
    heading("Cohort", "Unseen values refused", "Patients, of 10 variables", *UNIT_SLIPS)
    for name, cohort in real_cohorts():
        refused, slips = refused_shares(cohort)
        row(name, f"{refused:.3%}", f"{1 - (1 - refused) ** 10:.2%}", *(f"{s:.0%}" for s in slips))


def refused_shares(cohort: Cohort) -> tuple[float, Floats]:
    folds = assign_folds(cohort.outcome, cohort.patients, 5, 0)
    refused, slips = [], []
    for variable, values in zip(cohort.variables, cohort.values.T, strict=True):
        for fold in range(5):
            known, unseen = ModelInput.of(variable, values[folds != fold]), values[folds == fold]
            unseen = unseen[~np.isnan(unseen)]
            if not variable.is_number:
                refused.append(~np.isin(unseen, known.plausible))
                continue
            refused.append(known.is_far(unseen))
            if len(np.unique(unseen)) >= FEWEST_VALUES_OF_A_MEASUREMENT:
                measured = unseen[unseen != 0]
                slips.append([known.is_far(measured * by).mean() for by in UNIT_SLIPS.values()])
    return float(np.concatenate(refused).mean()), np.mean(slips, axis=0)


def intervals() -> None:
    heading("Patients", "Signal", "Intervals that hold the true rate", "Median width")
    for rows, signal in ((150, 1.0), (600, 1.0), (300, 0.0)):
        interval_row(rows, signal)


def interval_row(rows: int, signal: float) -> None:
    """The truth is the mean true risk of new patients to whom the final model gives that risk."""
    held, widths = [], []
    for seed in range(SIMULATED_COHORTS):
        rng = np.random.default_rng(seed)
        frame, risks = _simulated(rng, rows, signal)
        cohort = frame_cohort(frame.assign(y=rng.random(rows) < risks))
        folds = outer_folds(cohort.outcome, cohort.patients, 5, 1, seed)
        held_out = HeldOut(cohort.outcome, cohort.patients, folds)
        by_fold = [
            _fitted_risks(cohort.take(np.flatnonzero(folds[0] != fold)), cohort.values[test])
            for _, fold, test in held_out.splits()
        ]
        reliability = Reliability.of(held_out, held_out.gather(by_fold))
        new, true = _simulated(rng, 20_000, signal)
        given = _fitted_risks(cohort, new[cohort.names].to_numpy())
        for group in np.array_split(np.argsort(given), 25):
            rate = reliability.at(float(np.median(given[group])))
            held.append(rate.low <= true[group].mean() <= rate.high)
            widths.append(100 * (rate.high - rate.low))
    row(
        rows, "yes" if signal else "none", f"{np.mean(held):.0%}", f"{np.median(widths):.0f} points"
    )


def _fitted_risks(train: Cohort, values: Floats) -> Floats:
    _, fitted = search_and_fit(train, SearchSettings(evaluations=100), seed=0)
    return fitted.function.risk(values[:, fitted.panel])


def _simulated(rng: np.random.Generator, rows: int, signal: float) -> tuple[pd.DataFrame, Floats]:
    x = rng.standard_normal((rows, 12)).round(4)
    odds = signal * (x[:, 0] + 0.7 * x[:, 1] + 0.5 * np.abs(x[:, 2]) + 0.4 * x[:, 0] * x[:, 3])
    return pd.DataFrame(x).add_prefix("x"), expit(odds - 1.3)


def speed() -> None:
    heading("Step", "CPU seconds")
    _timed("Load shap, which the server does unasked", lambda: import_module("shap"))
    model, sample = load_model(demo_file("suspected-pe")), SAMPLES["suspected-pe"]
    header, *lines = sample.data().decode().splitlines()
    body = (f"P{number},{lines[number % len(lines)]}" for number in range(BATCH_ROWS))
    data = "\n".join([f"ID,{header}", *body]).encode()
    table = _timed(f"Read {BATCH_ROWS:,} patients", lambda: parse_table(data, sample.file))
    scored = _timed("Check and score them", lambda: score_table(model, table))
    _timed("Write their risks", lambda: csv_bytes(risk_table(model, scored, table.column("ID"))))
    _timed("Validate on them", lambda: validate_model(model, table, "PE", scored=scored))
    values = scored.values[0]
    _timed("First explanation", lambda: explain(model, values))
    reference = reference_patients(model)
    _timed("Each later explanation", lambda: explain(model, values, reference))
    unknown = np.r_[values[0], np.full(len(values) - 1, np.nan)]
    _timed("Range with all values but one unknown", lambda: leeway(model, unknown))


def _timed(step: str, work: Callable[[], T]) -> T:
    started = time.process_time()
    done = work()
    row(step, f"{time.process_time() - started:.3f}")
    return done


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, refusals, intervals)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
