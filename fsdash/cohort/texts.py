"""Arrays of text. They are Arrow's, which makes no Python object for a cell."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fsdash.arrays import Indices, Mask

Texts: TypeAlias = pa.Array
# White space, and the invisible characters that exports and pasting leave behind.
PADDING = " \t\r\n\v\f\0\x1a\xa0\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"


def as_texts(cells: Iterable[str]) -> Texts:
    texts = pa.array(cells, pa.large_string(), from_pandas=True)
    whole = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    return trimmed(whole.fill_null(""))


def trimmed(texts: Texts) -> Texts:
    return pc.utf8_trim(texts, PADDING)


def as_mask(flags: pa.Array) -> Mask:
    return flags.to_numpy(zero_copy_only=False)


def matches(texts: Texts, pattern: str) -> Mask:
    """Whether each whole text matches. The syntax is RE2's."""
    return as_mask(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def replaced(texts: Texts, pattern: str, replacement: str = "") -> Texts:
    return pc.replace_substring_regex(texts, pattern, replacement)


def lengths(texts: Texts) -> Indices:
    return pc.binary_length(texts).to_numpy()


def distinct(texts: Texts) -> tuple[Texts, Indices]:
    """The distinct texts in order of appearance, and each text's index among them."""
    encoded = texts.dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


def first(texts: Texts, where: Mask) -> str:
    """The first text that `where` marks, quoted and cut short for a message."""
    text = " ".join(texts[int(np.argmax(where))].as_py().split())
    return f"'{text}'" if len(text) <= 40 else f"'{text[:40]}…'"
