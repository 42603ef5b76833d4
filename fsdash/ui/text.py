"""Keeps users' text as text."""

import re

_MARKUP = re.compile(r"([\\`*_\[\]<>~$&|#!]|^[-+=]|(?<=\d)[.)](?=\s|$))")
# Streamlit makes links of these, and swaps arrows and comparisons, even when they are escaped.
_REWRITTEN = re.compile(r"(?i)(www(?=\.)|https?(?=:)|@(?=\w)|[<>~-](?=[=>-])|:(?=[\w+-]+[:/\[]))")
_WORD_JOINER = "\u2060"


def plain(text: object) -> str:
    """For anything that renders Markdown: messages, captions, headings and widget labels."""
    broken = _REWRITTEN.sub(rf"\1{_WORD_JOINER}", " ".join(str(text).split()))
    return _MARKUP.sub(r"\\\1", broken)
