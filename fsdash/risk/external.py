"""External validation: a frozen model's risks against the outcomes of another cohort."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fsdash.arrays import Floats
from fsdash.cohort.cells import level_key, yes_or_no
from fsdash.cohort.cohort import (
    CohortCard,
    CohortChoices,
    is_synthetic,
    patient_codes,
)
from fsdash.cohort.outcome import label_rows, name_event, plain_positive
from fsdash.cohort.table import Column, Table, name_key
from fsdash.errors import InputError
from fsdash.risk.differences import are_training_patients, differences
from fsdash.risk.listing import patient_ids
from fsdash.risk.model import RiskModel
from fsdash.risk.scoring import ScoredPatients, score_table
from fsdash.validation.held_out import HeldOut
from fsdash.validation.performance import Performance, measure_performance
from fsdash.validation.threshold import AtThreshold, measure_flags
from fsdash.validation.verdict import Verdict, direction
from fsdash.validation.wording import percent
from fsdash.words import listing

ENOUGH_EVENTS = 100


@dataclass(frozen=True)
class ExternalValidation:
    """`held_out` and `risks` are of the rows that have both a risk and an outcome."""

    model: RiskModel
    cohort: CohortCard
    file_rows: int
    negative: list[str]  # the outcome's values that count as no event
    held_out: HeldOut
    risks: Floats
    performance: Performance
    differences: pd.DataFrame
    is_training_file: bool
    seed: int

    @property
    def prevalence(self) -> float:
        return float(self.held_out.outcome.mean())

    def at_threshold(self, threshold: float | None = None) -> AtThreshold:
        flagged = self.risks >= (self.model.threshold if threshold is None else threshold)
        return measure_flags(self.held_out, flagged, self.seed)


def validate_model(
    model: RiskModel,
    table: Table,
    outcome: str,
    positive: tuple[str, ...] = (),
    seed: int = 0,
    scored: ScoredPatients | None = None,
) -> ExternalValidation:
    """Nothing is refitted. Pass `scored` if the table has been scored already."""
    scored, column = scored or score_table(model, table), table.column(outcome)
    positive = positive or likely_positive(model, column)
    levels, codes = column.categories()
    if not positive and len(levels) > 1:
        raise InputError(
            f"Choose the positive value of '{outcome}', the one that means "
            f"{model.card.cohort.event}. Its values are: {listing(levels)}."
        )
    event = name_event(column, positive)
    labels = label_rows(table, event)
    rows = np.flatnonzero(scored.usable & (labels >= 0))
    events, risks = int(labels[rows].sum()), scored.risks[None, rows]
    if not 0 < events < len(rows):
        raise InputError(f"A validation needs scored patients both with and without {event}.")
    patients = patient_codes(table, patient_ids(model, table))
    held_out = HeldOut(labels[rows], patients[rows], np.zeros(risks.shape, int))
    synthetic, choices = is_synthetic(table), CohortChoices(outcome, positive)
    return ExternalValidation(
        model=model,
        cohort=CohortCard(table.name, table.digest, event, len(rows), events, synthetic, choices),
        file_rows=table.rows,
        negative=[levels[code] for code in np.unique(codes[labels == 0])],
        held_out=held_out,
        risks=risks,
        performance=measure_performance(held_out, risks, seed),
        differences=differences(model, scored.values[rows]),
        is_training_file=table.digest == model.card.cohort.digest
        or are_training_patients(model, scored.values[labels >= 0]),
        seed=seed,
    )


def likely_positive(model: RiskModel, column: Column) -> tuple[str, ...]:
    """The model's own event where the column is its own; else a plain yes; else nothing."""
    event = model.card.cohort.event
    if name_key(column.variable.name) == name_key(event.column):
        own = set(map(level_key, event.positive))
        if same := tuple(level for level in column.categories()[0] if level_key(level) in own):
            return same
    # Where 0 meant the event in training, a 1 here might mean either.
    return () if False in map(yes_or_no, event.positive) else plain_positive(column)


def validation_verdict(validation: ExternalValidation) -> Verdict:
    found, outcome = validation.performance, validation.held_out.outcome
    events, slope = int(outcome.sum()), found.calibration_slope
    said = [
        f"In {len(outcome):,} patients, {events:,} with {validation.cohort.event}, the AUC is "
        f"{found.auc.text()}; in the model's own cross-validation it was "
        f"{validation.model.card.held_out.auc.value:.2f}."
    ]
    if validation.is_training_file:
        said[0] = f"This is the model's training file, so it is no validation. {said[0]}"
        said.append("Figures from training patients are optimistic.")
    else:
        said.append(
            "This is a validation only if none of these patients helped to train the model. "
            "fsdash can recognise the training file, but not if patients were added, removed or "
            "changed."
        )
    if not found.auc.low > 0.5:
        said.append("Here the model is no better than chance.")
    intercept = found.calibration_intercept
    level = direction(intercept, "too low", "too high", "")
    said.append(
        f"The mean risk is {percent(validation.risks.mean())} and {percent(outcome.mean())} had "
        f"the event{f', so the risks are {level}' if level else ''}."
    )
    if slope.high < 1 or slope.low > 1:
        manner = "extreme" if slope.high < 1 else "timid"
        said.append(f"The risks are too {manner} (calibration slope {slope.value:.2f}).")
    if len(validation.negative) > 1:
        said.append(f"These values count as no event: {listing(validation.negative)}.")
    if left_out := validation.file_rows - len(outcome):
        said.append(f"Left out for lack of a risk or an outcome: {left_out:,} of the file's rows.")
    if min(events, len(outcome) - events) < ENOUGH_EVENTS:
        said.append(f"A precise validation needs {ENOUGH_EVENTS} events and as many non-events.")
    return Verdict(said[0], said[1:], found.auc.low > 0.5 and not validation.is_training_file)
