"""The TRIPOD+AI items: where the report answers each, and which only the author can."""

import pandas as pd

from fsdash.report.section import Section

FOR_THE_AUTHOR = "For the author: ____________________"
COHORT = "The cohort"
METHODS, PERFORMANCE, CARD = "Methods of selection", "Performance in unseen patients", "Model card"
SUBGROUPS, COMMANDS = "Performance by subgroup", "Reproducing this report"

# Item, topic, and the part of a report that answers it.
ITEMS = (
    ("1, 2", "Title and abstract", None),
    ("3, 4", "Background, intended use and objectives", None),
    ("5", "Source and dates of the data", None),
    ("6", "Setting, eligibility and treatments", None),
    ("7", "Preparation and cleaning of the data", COHORT),
    ("8", "Definition and assessment of the outcome", None),
    ("9a", "Candidate variables", COHORT),
    ("9b, 9c", "How and when each variable was measured", None),
    ("10", "Sample size", COHORT),
    ("11", "Missing data", METHODS),
    ("12a–c", "Use of the data, coding of variables, modelling and tuning", METHODS),
    ("12d", "Differences between centres", None),
    ("12e", "Measures of performance", PERFORMANCE),
    ("12f, 12g, 24", "Updating or applying an existing model", None),
    ("13", "Class imbalance and recalibration", METHODS),
    ("14", "Fairness", SUBGROUPS),
    ("15", "The model's output and its threshold", METHODS),
    ("16", "Development against evaluation data", METHODS),
    ("17", "Ethical approval", None),
    ("18a–e", "Funding, interests, protocol, registration and data sharing", None),
    ("18f", "Code", COMMANDS),
    ("19", "Patient and public involvement", None),
    ("20", "Flow and characteristics of the patients", COHORT),
    ("21", "Patients and events in each analysis", PERFORMANCE),
    ("22", "The complete model", CARD),
    ("23a", "Performance, with intervals", PERFORMANCE),
    ("23a", "Performance in subgroups", SUBGROUPS),
    ("23b", "Differences in performance between centres", None),
    ("25, 26", "Interpretation and limitations", None),
    ("27a", "Missing or poor input in use", CARD),
    ("27b, 27c", "Users' expertise, and next steps", None),
)


def checklist(parts: set[str]) -> Section:
    """`parts` are the titles in this report. An item whose part is absent is the author's."""
    rows = [(item, topic, part if part in parts else FOR_THE_AUTHOR) for item, topic, part in ITEMS]
    return Section(
        "TRIPOD+AI items",
        [
            "This shows where to find what the TRIPOD+AI checklist asks for. It is no claim of "
            "compliance: the blanks need the author, and so does checking the rest. Validation "
            "cannot detect a variable that defines the outcome, or is recorded after it."
        ],
        tables={"TRIPOD+AI items": pd.DataFrame(rows, columns=["Item", "Topic", "Where"])},
    )
