"""What the text of a cell means. Training and scoring share these rules."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pyarrow.compute as pc

from fsdash.arrays import Floats, Mask
from fsdash.cohort.numbers import Context, Numerals
from fsdash.cohort.texts import Texts, as_mask, as_texts, lengths, matches

# "None" and "unknown" are real answers in many columns, so they are not here.
MISSING = (
    r"(?i)|\?+|[-–—]+|\.|n/?a|n\.a\.?|<na>|nan|null|\(null\)|\\n|missing"
    r"|#[^\d#]+0?[!?]|#n/?[adv]|#н/д|#yok|###+|err:\d+"
)
YES_WORDS = frozenset({"1", "yes", "y", "true", "t", "ja", "oui", "sí", "wahr", "vrai", "是"})
NO_WORDS = frozenset({"0", "no", "n", "false", "f", "nein", "non", "falsch", "faux", "否"})
_SHORT_NUMBER = re.compile(r"[-+]?(\d{1,15}([.]\d*|,\d\d?)?|[.]\d+)([eE][-+]\d\d?)?")


def is_missing(cells: Iterable[str], codes: tuple[str, ...] = ()) -> Mask:
    """`codes` are further marks of a missing value, such as -999."""
    texts = as_texts(cells)
    return marked_missing(texts) | has_code(texts, codes)


def marked_missing(texts: Texts) -> Mask:
    """The pattern is slow to compile for each of thousands of columns, and numbers can skip it."""
    missing = lengths(texts) == 0
    digits = pc.ascii_is_decimal(pc.replace_substring(pc.ascii_ltrim(texts, "-"), ".", ""))
    if (doubtful := ~missing & ~as_mask(digits)).any():
        missing[doubtful] = matches(texts.filter(doubtful), MISSING)
    return missing


def has_code(texts: Texts, codes: tuple[str, ...]) -> Mask:
    """The code 99 also covers 99.0 and 99,00."""
    spellings = []
    for code in codes:
        key = level_key(code)
        whole = re.fullmatch(r"-?\d+", key)
        spellings += [_literal(code.strip()), rf"{key}([.,]0*)?" if whole else _literal(key)]
    return matches(texts, "(?i)" + "|".join(spellings)) if codes else np.zeros(len(texts), bool)


def _literal(text: str) -> str:
    return "".join(rf"\x{{{ord(character):x}}}" for character in text)


def to_numbers(cells: Iterable[str]) -> Floats:
    """NaN where a cell is not a finite number, or could be either of two (1,234)."""
    numbers = Numerals(as_texts(cells)).read(Context())
    return np.where(numbers.guessed, np.nan, numbers.values)


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def level_key(text: str) -> str:
    """Spellings of one level (`Yes`, `yes`; `1`, `1.0`) share a key."""
    text = tidy(text)
    if _SHORT_NUMBER.fullmatch(text):
        return f"{float(text.replace(',', '.')) + 0.0:.15g}"
    return text.casefold()


def yes_or_no(text: str) -> bool | None:
    key = level_key(text)
    return True if key in YES_WORDS else False if key in NO_WORDS else None


def is_flag(texts: Iterable[str]) -> bool:
    """Whether the texts all say yes or no, and say both. N, F and T are three codes instead."""
    keys = {level_key(text) for text in texts}
    both = {yes_or_no(key) for key in keys} == {True, False}
    return both and len(keys & set("yntf")) != 3
