"""How long a study will take, in words."""

import math
import os

import streamlit as st

from fsdash.ui.server.lifetime import LIMITS

START_SECONDS = 2
LONG_SECONDS = 600


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.2g} hours"


def show_duration(seconds: float, tasks: int, lead: str = "") -> None:
    """`seconds` is for one core, and the work comes in this many `tasks`."""
    cores = min(LIMITS.cores if LIMITS else os.cpu_count() or 1, tasks)
    wall = START_SECONDS + seconds / tasks * math.ceil(tasks / cores)
    rough = float(f"{wall:.1g}") if wall < 90 else wall
    text = f"{lead} This should take about **{duration(rough)}**.".strip()
    if wall < LONG_SECONDS:
        st.caption(text)
    else:
        advice = "Fewer folds, or KELM with the recommended preset, would be quicker."
        st.warning(f"{text} It goes on if you leave the page. {advice}", icon=":material/schedule:")
