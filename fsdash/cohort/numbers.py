"""Reads numbers as people write them: 1.5, 1,5, 1,234.5, 1 234,5, <0.01, 45%."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fsdash.arrays import Floats, Mask
from fsdash.cohort.texts import Texts, as_mask, as_texts, matches, replaced

OTHER_MARK = {".": ",", ",": "."}
LARGEST = 1e100  # squares and sums of anything larger overflow
LIMIT_SIGN = r"[<>≤≥⩽⩾]=?\s*"
EITHER_WAY = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
# Full-width forms, the minus sign, and the spaces and apostrophes that group digits.
LOOKALIKES = {0xFF00 + code: 0x20 + code for code in range(1, 0x5F)} | str.maketrans(
    "−–\xa0\u2009\u202f’", "--   '"
)


@dataclass(frozen=True)
class Marks:
    """Which of "." and "," are known to mark decimals, and which thousands."""

    decimal: str = ""
    thousands: str = ""


@dataclass(frozen=True)
class Context:
    """What lies outside a column: the file's separator and decimal marks, and the user's mark."""

    separator: str = ""
    decimal: str = ""
    chosen: str = ""


@dataclass(frozen=True)
class Numbers:
    """`guessed` marks texts such as 1,234 that were read the likelier way, without proof."""

    values: Floats
    guessed: Mask
    marks: Marks


class Numerals:
    """A column's distinct texts, each read with a decimal point and with a decimal comma."""

    def __init__(self, texts: Texts) -> None:
        self.limits = self.percentages = nowhere = np.zeros(len(texts), bool)
        self.bare, simply = texts, _simply_read(texts)
        self.plain = simply is not None
        if simply is not None:
            self.readings = {".": simply, ",": np.full(len(texts), np.nan)}
        else:
            texts = _in_ascii(texts)
            self.limits = matches(texts, rf"{LIMIT_SIGN}.*|\d+\+")
            self.percentages = as_mask(pc.ends_with(texts, "%"))
            dressed = (self.limits | self.percentages).any()
            self.bare = replaced(texts, rf"^{LIMIT_SIGN}|\s*%$|\+$") if dressed else texts
            self.readings = {mark: _read(self.bare, mark) for mark in OTHER_MARK}
        self.readable = ~np.isnan(np.fmax(*self.readings.values()))
        self._holding = {
            mark: as_mask(pc.match_substring(self.bare, mark)) & self.readable
            if mark == "." or not self.plain
            else nowhere
            for mark in OTHER_MARK
        }

    @cached_property
    def _ambiguous(self) -> Mask:
        return matches(self.bare, EITHER_WAY)

    @cached_property
    def marks(self) -> Marks:
        """What the unambiguous texts prove."""
        if self.plain:
            pointed = self.bare.filter(self._holding["."])
            if not len(pointed):
                return Marks()
            proved = any(not matches(part, EITHER_WAY).all() for part in (pointed[:50], pointed))
            return Marks("." if proved else "")
        decimal = thousands = ""
        for mark, holding in self._holding.items():
            unread = np.isnan(self.readings[mark][holding & ~self._ambiguous])
            decimal += mark if (~unread).any() else ""
            thousands += mark if unread.any() else ""
        return Marks(decimal, thousands)

    def read(self, context: Context, trained: Marks | None = None) -> Numbers:
        """`trained` holds the marks that this variable had in a model's training file."""
        point, comma = self.readings.values()
        values = np.where(np.isnan(point), comma, point)
        guessed = np.zeros(len(values), bool)
        decimal, thousands = self.marks.decimal, self.marks.thousands
        for mark, holding in self._holding.items():
            settled = self.plain and mark in decimal
            if settled or not holding.any() or not (open_ := holding & self._ambiguous).any():
                continue
            is_decimal, sure = self._role(mark, context, trained or Marks())
            texts = self.bare.filter(open_)
            values[open_] = _read(texts, mark if is_decimal else OTHER_MARK[mark])
            guessed[open_] = not sure
            decimal += mark if is_decimal and mark not in decimal else ""
            thousands += mark if not is_decimal and mark not in thousands else ""
        return Numbers(values, guessed, Marks(decimal, thousands))

    def _role(self, mark: str, context: Context, trained: Marks) -> tuple[bool, bool]:
        """Whether `mark` is the decimal mark in texts like 1,234, and whether that is sure."""
        if context.chosen:
            return mark == context.chosen, True
        if (mark in self.marks.decimal) != (mark in self.marks.thousands):
            return mark in self.marks.decimal, True
        used, other_used = mark in context.decimal, OTHER_MARK[mark] in context.decimal
        if OTHER_MARK[mark] in self.marks.decimal and not used:
            return False, mark not in trained.decimal
        if (mark in trained.decimal) != (mark in trained.thousands):
            # A file that marks its other decimals differently may come from another country.
            is_decimal = mark in trained.decimal
            return is_decimal, is_decimal or not used or other_used
        grouped = self._looks_grouped()
        if used:
            # Whatever wrote 850 rather than 850.000 would not have written 2.750 for 2.75.
            if grouped and matches(self.bare, rf".*[{mark}]\d\d0").any():
                return False, False
            return True, mark == "." or not other_used
        if mark == ",":
            return not grouped and context.separator == ";" and not other_used, grouped
        if other_used:
            return not grouped, grouped
        continental = grouped and context.separator == ";"
        return not continental, not continental

    def _looks_grouped(self) -> bool:
        """Whole numbers in the hundreds, and none in the thousands: 850 beside 1,234."""
        unmarked = self.readable & ~self._holding["."] & ~self._holding[","]
        return bool(100 <= np.abs(self.readings["."][unmarked]).max(initial=0) < 1000)


def _simply_read(texts: Texts) -> Floats | None:
    """The quick way, for a column of bare numbers or of words alone."""
    try:
        _cast(texts[:20])  # a cast is slow to fail on a long array
        return _cast(texts)
    except pa.ArrowInvalid:
        wordy = as_mask(pc.utf8_is_alpha(texts)).all()
        return np.full(len(texts), np.nan) if wordy else None


def _in_ascii(texts: Texts) -> Texts:
    unusual = ~as_mask(pc.string_is_ascii(texts))
    if not unusual.any():
        return texts
    plainer = [text.translate(LOOKALIKES) for text in texts.filter(unusual).to_pylist()]
    return pc.replace_with_mask(texts, pa.array(unusual), as_texts(plainer))


def _read(texts: Texts, decimal: str) -> Floats:
    point, group = f"[{decimal}]", f"[{OTHER_MARK[decimal]} ']"
    # The last form is the Indian one: 1,50,000.
    whole = rf"\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}}"
    valid = matches(texts, rf"[-+]?(({whole})({point}\d*)?|{point}\d+)([eE][-+]?\d+)?")
    values = np.full(len(texts), np.nan)
    if valid.any():
        digits = texts.filter(valid)
        for sign in (OTHER_MARK[decimal], " ", "'"):
            digits = pc.replace_substring(digits, sign, "")
        values[valid] = _cast(pc.replace_substring(digits, ",", "."))
    return values


def _cast(texts: Texts) -> Floats:
    values = texts.cast(pa.float64()).to_numpy()
    # Adding zero turns -0 into 0.
    return np.where(np.abs(values) < LARGEST, values + 0.0, np.nan)
