"""Tables as CSV and as HTML, in which text stays text."""

import re

import pandas as pd

# A spreadsheet runs a cell that starts with one of these as a formula. Plain numbers are safe.
FORMULA_START = r"^(?![-+]?\d*\.?\d+%?$)(?=\s*[=+\-@]|[\t\r])"
# An interval, a figure with its spread or share, quartiles, a p-value, and wins, ties and losses.
UNBROKEN = (
    r"\([-\d.%]+ to [-\d.%]+\)|(?<=<td>)[-\d.,]+ \([-\d.,%]+\)|\[[-\d., ]+\]"
    r"|\(p (=|&[lg]t;) [\d.]+\)|\d+ / \d+ / \d+"
)


def table_html(frame: pd.DataFrame) -> str:
    with pd.option_context("display.max_colwidth", None):
        escaped = frame.to_html(index=False, border=0, na_rep="", float_format="{:.6g}".format)
    return re.sub(UNBROKEN, r'<span class="whole">\g<0></span>', escaped)


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """With a byte-order mark, which Excel needs to read UTF-8."""
    safe = frame.apply(lambda cells: cells if cells.dtype.kind in "biuf" else _as_text(cells))
    safe.columns = pd.Index(_as_text(pd.Series(frame.columns)))
    return safe.to_csv(index=False).encode("utf-8-sig")


def _as_text(cells: pd.Series) -> pd.Series:
    return cells.astype("string[python]").str.replace(FORMULA_START, "'", regex=True)
