"""Controls that several forms use. Each keeps its value through a change of page."""

from typing import Any

import streamlit as st

from fsdash.registry import Entry
from fsdash.selection.settings import Preset
from fsdash.ui.session import workspace


def pick(
    label: str, options: dict[str, Entry] | dict[str, Preset], default: str, key: str = ""
) -> str:
    """A choice from a registry, with the chosen entry's line of description."""
    name = st.selectbox(
        label,
        list(options),
        list(options).index(default),
        format_func=lambda name: options[name].label,
        help=choices_help(options),
        **kept(key, label, default),
    )
    st.caption(options[name].summary)
    return name


def whole(
    label: str, default: int | None, limits: tuple[float, float], blank: str = "", key: str = ""
) -> Any:
    """A whole number; or None, where `blank` says what leaving it empty means."""
    if blank:  # only a field made with no value can be emptied
        st.session_state.setdefault(widget_key(key, label, default), default)
    return st.number_input(
        label,
        int(limits[0]),
        int(limits[1]),
        value=None if blank else default,
        placeholder=blank,
        **kept(key, label, default),
    )


def kept(key: str, label: str, default: object) -> dict[str, Any]:
    """The arguments that make any other control behave as these do."""
    return {"key": widget_key(key, label, default), "persist_state": "session"}


def widget_key(key: str, label: str, default: object) -> str:
    """An edit holds for one cohort, and until the starting value changes."""
    return f"{key} {label} of {workspace().desk.open_digest} from {default}"


def choices_help(options: dict[str, Entry] | dict[str, Preset]) -> str:
    return "\n".join(f"- **{each.label}.** {each.summary}" for each in options.values())
