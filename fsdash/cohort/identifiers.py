"""Which columns are identifiers, and which of those tells patients apart."""

import re

import numpy as np

from fsdash.arrays import Floats, Indices
from fsdash.cohort.table import Column, Table
from fsdash.cohort.texts import Texts, matches, replaced

_PERSON = r"patient|patienten|paciente|pat|pt|subject|subj|usubj|participant|person|member|case"
_PLACE = (
    r"site|cent(er|re)|clinic|ward|unit|facility|practice|doctor|physician|surgeon|nurse|provider"
    r"|clinician|rater|batch|device|drug|diagnosis|region|country"
)
_EPISODE = r"visit|encounter|admission|hadm|stay|episode|sample|specimen"
_FILE = r"record|study|hosp(ital)?|chart|serial|accession|registration|file"
_NUMBER = r"id|no|nr|nbr|num|number|code|key"
PATIENT_HEADING = re.compile(
    rf"(.* )?({_PERSON}) ?(\w+ )?(id|identifier)( .*)?|(id|no|nr) ({_PERSON})"
    rf"|({_PERSON}) ?({_NUMBER}|name)|(.* )?(mrn|ssn)( .*)?|pid|eid|seqn"
    r"|(nhs|medical record|social security) (no|number)|住院号|病案号|患者编号"
)
ID_HEADING = re.compile(
    rf"(.* )?(id|u?uid|guid|identifier)( .*)?|({_FILE}|site|cent(er|re)) ?({_NUMBER})"
    rf"|({_PLACE}|{_EPISODE}|row)id|编号|序号"
)
# These name an identifier only above many different values: "Case" is often yes or no.
PERSON_HEADING = re.compile(rf"{_PERSON}|(full )?name|姓名")
ROW_HEADING = re.compile(
    rf"column 1|unnamed 0|x|v1|index|obs|row ?(names?)?|s ?no|(({_EPISODE}|row) )?({_NUMBER})|"
)
BARE_HEADING = re.compile(rf"(study |record |unique )?(id|identifier)( ({_NUMBER}))?")
NOT_A_PATIENT = re.compile(rf"\b({_PLACE}|{_EPISODE})(id)?\b")
MANY = 20
MOST_ROWS_A_PATIENT = 10


def heading_words(name: str) -> str:
    """`PatientID`, `patient_id` and `Patient ID#` are all "patient id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-zA-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def is_identifier(name: str, texts: Texts, numbers: Floats, rows: Indices, unnamed: bool) -> bool:
    """`texts` are distinct, with their `numbers`; `rows` gives the text of each filled row.

    `unnamed` says that the file has no headings at all.
    """
    words, count = heading_words(name), len(texts)
    unique = count == len(rows)
    numeric = not np.isnan(numbers).any()
    if not count or (numeric and (numbers != np.round(numbers)).any()):
        return False
    if PATIENT_HEADING.fullmatch(words) or ID_HEADING.fullmatch(words):
        return count > 2 or unique
    if PERSON_HEADING.fullmatch(words) and (unique or count >= MANY / 2):
        return True
    if numeric:
        return unique and _numbers_rows(words, texts, numbers, unnamed)
    if count < MANY / 2 or count * MOST_ROWS_A_PATIENT < len(rows):
        return False
    if not matches(texts[:500], r"[\w-]*\d[\w-]*").all():
        return False
    stems = replaced(texts[:500], r"\d+", "0").unique()
    lettered = matches(stems, r".*[a-zA-Z].*").any()
    return unique or (count > MANY and len(stems) == 1 and bool(lettered))


def _numbers_rows(words: str, texts: Texts, numbers: Floats, unnamed: bool) -> bool:
    """For whole numbers that never repeat, which a measurement's may not either."""
    count, low, high = len(numbers), numbers.min(), numbers.max()
    rising = bool((np.diff(numbers) > 0).all())
    if high - low == count - 1 and count >= (5 if rising and low in (0, 1) else 5 * MANY):
        return count >= MANY or bool(ROW_HEADING.fullmatch(words))
    if count < MANY:
        return bool(ROW_HEADING.fullmatch(words)) and rising and low in (0, 1) and count > 2
    if ROW_HEADING.fullmatch(words) and (rising or not (unnamed or words in ("x", "v1"))):
        return True
    padded = matches(texts, r"0\d{3,}").any()
    # Counts this large are rounded, and differ in length.
    long = low >= 1e7 and high < 10 * low and (numbers % 10 != 0).mean() > 0.5
    return bool(padded or long or (low in (0, 1) and high - low == count - 1))


def _standing(column: Column) -> int:
    """How surely an ID names patients: 3 by its heading, down to 0 for a site or a visit."""
    words = heading_words(column.variable.name)
    if NOT_A_PATIENT.search(words):
        return 0
    if PATIENT_HEADING.fullmatch(words) or PERSON_HEADING.fullmatch(words):
        return 3
    count = len(column.variable.levels)
    if BARE_HEADING.fullmatch(words) and (count >= MANY / 2 or not _repeats(column)):
        return 2
    return int(not _repeats(column) or count >= max(MANY, len(column.values) / MOST_ROWS_A_PATIENT))


def _repeats(column: Column) -> bool:
    return len(column.variable.levels) < len(column.values) - column.missing


def id_column(table: Table) -> Column | None:
    """The ID that best names the patients."""
    ids = (column for column in table.columns.values() if column.variable.kind == "id")
    return max((c for c in ids if _standing(c) or not _repeats(c)), key=_preference, default=None)


def _preference(column: Column) -> tuple[bool, bool, bool, int]:
    """Two patients can share a name. An "ID" that never repeats may only number the rows."""
    is_name = "name" in column.variable.name.casefold()
    return _standing(column) == 3 and not is_name, _repeats(column), not is_name, _standing(column)


def repeated_patient_id(table: Table) -> str | None:
    """The column that tells patients apart, if any patient has several rows."""
    best = id_column(table)
    return best.variable.name if best is not None and _repeats(best) else None
