"""Tables as CSV in which text stays text."""

import pandas as pd

# A spreadsheet runs a cell that starts with one of these as a formula. Plain numbers are safe.
FORMULA_START = r"^(?![-+]?\d*\.?\d+%?$)(?=\s*[=+\-@]|[\t\r])"


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """With a byte-order mark, which Excel needs to read UTF-8."""
    safe = frame.apply(lambda cells: cells if cells.dtype.kind in "biuf" else _as_text(cells))
    safe.columns = pd.Index(_as_text(pd.Series(frame.columns)))
    return safe.to_csv(index=False).encode("utf-8-sig")


def _as_text(cells: pd.Series) -> pd.Series:
    return cells.astype("string[python]").str.replace(FORMULA_START, "'", regex=True)
