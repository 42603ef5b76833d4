"""What an analysis hands to the report."""

from dataclasses import dataclass, field

import pandas as pd
import plotly.graph_objects as go


@dataclass(frozen=True)
class Section:
    """All text is plain, and is escaped when written. Figures and tables are by caption.

    An `answer` is repeated in the summary at the top of the report. Nothing here may hold a
    row or a point for a single patient.
    """

    title: str
    paragraphs: list[str] = field(default_factory=list)
    figures: dict[str, go.Figure] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    answer: str = ""
