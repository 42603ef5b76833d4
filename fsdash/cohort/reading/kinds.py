"""Decides one column's kind from its cells, and records what was changed in reading it."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fsdash.arrays import Floats, Mask
from fsdash.cohort import dates
from fsdash.cohort.cells import has_code, marked_missing
from fsdash.cohort.finding import Finding, Level
from fsdash.cohort.identifiers import is_identifier
from fsdash.cohort.levels import MOST_LEVELS, Levels, number_levels, word_levels
from fsdash.cohort.numbers import Context, Marks, Numbers, Numerals
from fsdash.cohort.table import Column
from fsdash.cohort.texts import Texts, distinct, first, lengths, matches, replaced
from fsdash.cohort.variable import Kind, Variable
from fsdash.errors import InputError
from fsdash.words import counted

# With no more distinct values than this, numbers may well be codes.
FEW = 10
MANY_ROWS = 20_000
MARK_NAMES = {".": "point", ",": "comma"}


def _seldom_repeat(cells: Texts) -> bool:
    """Finding the distinct ones among many long decimals would cost more than it saved."""
    if len(cells) < MANY_ROWS:
        return False
    sample = cells[:2000].unique()
    return len(sample) > 1500 and bool(matches(sample, r"-?\d+\.\d{4,}").mean() > 0.9)


class ColumnReader:
    """Works on the distinct texts that are not missing, however many rows hold each."""

    def __init__(self, name: str, cells: Texts, missing_codes: tuple[str, ...] = ()) -> None:
        self.name, self.cells, self.missing_codes = name, cells, missing_codes
        self.notes: list[Finding] = []
        self.marks = Marks()
        texts, codes = (cells, np.arange(len(cells))) if _seldom_repeat(cells) else distinct(cells)
        coded = has_code(texts, missing_codes)
        missing = marked_missing(texts) | coded
        counts = np.bincount(codes, minlength=len(texts))
        if (marked := missing & (lengths(texts) > 0)).any():
            how = f"{counted(counts[marked].sum(), 'cell')} marked {first(texts, marked)}"
            self._note("change", f"Read {how}{' or alike' * int(marked.sum() > 1)} as missing.")
        if coded.any():
            self.cells = pc.if_else(pa.array(coded[codes]), "", cells)
        self.texts, self.counts = texts.filter(~missing), counts[~missing]
        self.codes = np.where(missing, -1, np.cumsum(~missing) - 1).astype(np.int32)[codes]
        self.numerals = Numerals(self.texts)

    def column(self, context: Context, kind: Kind | None, *, unnamed: bool = False) -> Column:
        """`kind` is the user's choice, if any. `unnamed` says that the file has no headings."""
        numbers = self.numerals.read(context)
        chosen = kind or self._kind(numbers.values, unnamed)
        levels: tuple[str, ...] = ()
        if chosen == "number":
            values = self._numbers(numbers)
            if kind and len(values) and np.isnan(values).all():
                raise InputError(f"'{self.name}' cannot be read as numbers: it holds none.")
        elif chosen == "date" and (days := self._dates(numbers.values)) is not None:
            values = days
        else:
            levels, values = self._levels(chosen, numbers.values)
        if kind == "binary" and len(levels) > 2:
            raise InputError(f"'{self.name}' cannot be binary: it has {len(levels):,} values.")
        if chosen in ("binary", "category"):
            chosen = "binary" if len(levels) == 2 else "category"
        variable = Variable(self.name, chosen, levels, self.missing_codes, self.marks)
        written = pd.array(self.cells, dtype="str")
        return Column(variable, np.append(values, np.nan)[self.codes], written, context)

    def _kind(self, numbers: Floats, unnamed: bool) -> Kind:
        if self._holds_dates(numbers):
            return "date"
        if is_identifier(self.name, self.texts, numbers, self.codes[self.codes >= 0], unnamed):
            return "id"
        # No measurement keeps to so narrow a band of five-digit whole numbers.
        low, high = dates.RECENT_SERIALS
        if len(numbers) > FEW and ((numbers >= low) & (numbers <= high) & (numbers % 1 == 0)).all():
            return "date"
        if self._holds_numbers(numbers):
            simple = self.numerals.plain or matches(self.texts, r"-?\d+([.,]\d\d?)?").all()
            two = len(numbers) < FEW and len(np.unique(numbers)) == 2
            return "binary" if two and simple and self.numerals.readable.all() else "number"
        if len(self.texts) > 10 * MOST_LEVELS:
            return "text"
        count = len(word_levels(self.texts.to_pylist(), self.counts)[0])
        varied = count > MOST_LEVELS or (count > FEW and 2 * count > self.counts.sum())
        return "text" if varied else "category"

    def _holds_dates(self, numbers: Floats) -> bool:
        sample, titled = self.texts[:200], bool(dates.DATE_HEADING.search(self.name))
        if not len(sample):
            return False
        if self.numerals.readable.mean() > 0.5:
            eight_digits = 19e6 < np.nanmin(numbers) <= np.nanmax(numbers) < 21e6
            if eight_digits and (titled or len(sample) > FEW):
                return bool(matches(self.texts, dates.COMPACT).mean() > 0.9)
            return titled and bool(np.isnan(dates.from_serials(numbers)).mean() < 0.1)
        if self.numerals.plain or not matches(sample, r".*\d\d.*").any():
            return False  # spares compiling the long pattern for each of thousands of columns
        # Under such a heading, months in any language will do: "sty-91".
        pattern = rf"{dates.DATE}|.*[^\d/.-].*[-/. ]\d\d(\d\d)?" if titled else dates.DATE
        return bool(matches(sample, pattern).mean() > 0.6)

    def _holds_numbers(self, numbers: Floats) -> bool:
        readable, limits = self.numerals.readable, self.numerals.limits & self.numerals.readable
        exact = numbers[readable & ~limits]
        # "<40" and ">=40" are bands, as are "1", "2" and ">2".
        if len(exact) < limits.sum() or (len(exact) <= 5 and np.isin(numbers[limits], exact).any()):
            return False
        if readable.all():
            return True
        found, words = len(np.unique(numbers[readable])), int((~readable).sum())
        rare = self.counts[~readable].sum() <= max(1, 0.1 * self.counts.sum())
        if found > FEW:
            return rare or words <= max(5, found / 5)
        # Stages such as "3a", and ranges such as "3-5", make the numbers beside them codes.
        coded = matches(self.texts, r"\d+([a-zA-Z]| ?[-–] ?\d+)").any()
        return found >= 3 and rare and not coded

    def _numbers(self, numbers: Numbers) -> Floats:
        self.marks, readable = numbers.marks, self.numerals.readable
        if numbers.guessed.any():
            mark = "," if "," in first(self.texts, numbers.guessed) else "."
            role = "decimals" if mark in self.marks.decimal else "thousands"
            self._note(
                "serious",
                f"Numbers like 1{mark}234 are ambiguous. The {MARK_NAMES[mark]} was taken to mark "
                f"{role}; confirm or correct this column's decimal mark.",
                numbers.guessed,
            )
        elif "," in self.marks.decimal:
            self._note("change", "Read commas as decimal marks.")
        if self.marks.thousands and not numbers.guessed.any():
            name = MARK_NAMES[self.marks.thousands[0]]
            self._note("change", f"Read {name}s as thousands separators.")
        if (limits := self.numerals.limits & readable).any():
            self._note(
                "change", f"Read {self._count(limits)} with a lab limit as that limit.", limits
            )
        if (percentages := self.numerals.percentages & readable).any():
            self._note("change", f"Dropped the % sign from {self._count(percentages)}.")
        self._note_unread(~readable, "number")
        return numbers.values

    def _dates(self, numbers: Floats) -> Floats | None:
        read = dates.read_dates(self.texts)
        days = np.where(np.isnan(read.days), dates.from_serials(numbers), read.days)
        if 2 * np.isnan(days).sum() > len(days):
            return None
        if np.isnan(read.days).all() and len(days):
            self._note("change", "Read the numbers as a spreadsheet's dates.")
        if read.guessed.any():
            self._note(
                "check",
                "The day or the month could come first; it was read as the day.",
                read.guessed,
            )
        self._note_unread(np.isnan(days), "date")
        return days

    def _levels(self, kind: Kind, numbers: Floats) -> Levels:
        if kind in ("id", "text", "date"):
            # Long IDs would lose digits as numbers, but 12.0 is the same patient as 12.
            texts, codes = distinct(replaced(self.texts, r"^(\d+)\.0+$", r"\1"))
            return tuple(texts.to_pylist()), codes.astype(float)
        if self.numerals.readable.all() and not self.numerals.limits.any():
            return number_levels(numbers)
        words = ~self.numerals.readable
        if words.any() and (~words).sum() >= max(3, words.sum()):
            message = "It mixes numbers with other text, so it was read as a category."
            self._note("check", f"{message} If it is a measurement, correct its kind.", words)
        levels, values = word_levels(self.texts.to_pylist(), self.counts)
        if len(levels) < len(values):
            self._note("change", f"Merged {len(values)} spellings into {len(levels)} answers.")
        return levels, values

    def _note_unread(self, unread: Mask, what: str) -> None:
        if unread.any():
            many = self.counts[unread].sum() > 0.05 * self.counts.sum()
            self._note(
                "serious" if many and what == "number" else "check",
                f"Read {self._count(unread)} that held no {what} as missing. Correct the file, or "
                "name the text as a missing code.",
                unread,
            )

    def _count(self, texts: Mask) -> str:
        return counted(int(self.counts[texts].sum()), "cell")

    def _note(self, level: Level, message: str, examples: Mask | None = None) -> None:
        example = "" if examples is None else first(self.texts, examples)
        self.notes.append(Finding(level, self.name, message, example))
