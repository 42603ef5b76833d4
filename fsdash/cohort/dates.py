"""Reads dates, as days since 1970. A time of day is dropped."""

import re
from dataclasses import dataclass
from datetime import date

import numpy as np

from fsdash.arrays import Floats, Mask
from fsdash.cohort.texts import Texts, distinct, matches, replaced

EPOCH = date(1970, 1, 1).toordinal()
SPREADSHEET_EPOCH = date(1899, 12, 30).toordinal() - EPOCH
SERIALS = (7_000, 60_000)  # 1919 to 2064
RECENT_SERIALS = (36_526, 49_310)  # 2000 to 2034
LAST_SHORT_YEAR = 40  # 40 is 2040, and 41 is 1941
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_TIME = r"[T :,_]+\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]\.?m\.?)? ?(z|utc|gmt|[-+]\d\d:?(\d\d)?)?"
_WEEKDAY = r"(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
_MONTH = rf"({'|'.join(MONTHS)})(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY, _YEAR, _LONG_YEAR, _GAP = r"\d\d?(st|nd|rd|th|\.)?", r"\d\d(\d\d)?", r"[12]\d{3}", "[-/., ]*"
_FORMS = (
    rf"{_LONG_YEAR}[-/.年] ?\d\d?[-/.月] ?\d\d?[日.]?",
    rf"\d\d?[-/.] ?\d\d?[-/.] ?{_YEAR}",
    rf"{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}",
    rf"{_MONTH}{_GAP}{_DAY}[-/, ]+{_YEAR}",
    rf"{_LONG_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}",
    rf"{_MONTH}[-/ ]{_YEAR}|{_LONG_YEAR}[-/]\d\d|\d\d?/{_LONG_YEAR}",
)
DATE = rf"(?i)({_WEEKDAY})?({'|'.join(_FORMS)})({_TIME})?"
COMPACT = r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])"
DATE_HEADING = re.compile(
    r"(?<!up)(?<!candi)(?<!vali)(?<!se)(?<!exu)(?<!ni)date|datum|fecha|日期|\bdob\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Dates:
    """`guessed` marks texts such as 01/02/2024, in a column where no day is over 12."""

    days: Floats
    guessed: Mask


def read_dates(texts: Texts) -> Dates:
    valid = matches(texts, f"{DATE}|{COMPACT}")
    written, codes = distinct(replaced(texts.filter(valid), rf"(?i)^{_WEEKDAY}|{_TIME}$"))
    day_first, month_first = (
        np.array([_day(text, order) for text in written.to_pylist()], np.float64)
        for order in (True, False)
    )
    lead = int(np.isnan(month_first).sum() - np.isnan(day_first).sum())
    days, guessed = np.full(len(texts), np.nan), np.zeros(len(texts), bool)
    days[valid] = (day_first if lead >= 0 else month_first)[codes]
    guessed[valid] = ((lead == 0) & (np.abs(day_first - month_first) > 0))[codes]
    return Dates(days, guessed)


def from_serials(numbers: Floats) -> Floats:
    """Dates that a spreadsheet wrote as its own count of days. NaN for any other number."""
    plausible = (numbers >= SERIALS[0]) & (numbers <= SERIALS[1])
    return np.where(plausible, np.floor(numbers) + SPREADSHEET_EPOCH, np.nan)


def date_text(days: float) -> str:
    return str(np.datetime64(int(days), "D"))


def _day(text: str, day_first: bool) -> float:
    parts = [text[:4], text[4:6], text[6:]] if text.isdigit() else re.findall(r"\d+", text)
    named = re.search("|".join(MONTHS), text.lower())
    if len(parts[0]) == 4:
        parts.reverse()
    elif not named and not day_first and len(parts) == 3:
        parts[:2] = parts[1], parts[0]
    if named:
        parts.insert(-1, str(MONTHS.index(named[0]) + 1))
    day, month, year = [1, *map(int, parts)][-3:]
    if year < 100:
        year += 2000 if year <= LAST_SHORT_YEAR else 1900
    try:
        return date(year, month, day).toordinal() - EPOCH
    except ValueError:
        return np.nan
