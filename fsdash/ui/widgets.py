"""Controls that several forms use. Each is made anew when its `key` or starting value changes."""

from typing import Any

import streamlit as st

from fsdash.registry import Entry
from fsdash.selection.settings import Preset


def pick(
    label: str, options: dict[str, Entry] | dict[str, Preset], default: str, key: str = ""
) -> str:
    """A choice from a registry, with the chosen entry's line of description."""
    name = st.selectbox(
        label,
        list(options),
        list(options).index(default),
        format_func=lambda name: options[name].label,
        key=widget_key(key, label, default),
        help=choices_help(options),
        persist_state="session",
    )
    st.caption(options[name].summary)
    return name


def whole(
    label: str, default: int | None, limits: tuple[float, float], blank: str = "", key: str = ""
) -> Any:
    """A whole number; or None, where `blank` says what leaving it empty means."""
    widget = widget_key(key, label, default)
    if blank:  # only a field made with no value can be emptied
        st.session_state.setdefault(widget, default)
    return st.number_input(
        label,
        int(limits[0]),
        int(limits[1]),
        value=None if blank else default,
        key=widget,
        placeholder=blank,
        persist_state="session",
    )


def widget_key(key: str, label: str, default: object) -> str:
    return f"{key} {label} from {default}"


def choices_help(options: dict[str, Entry] | dict[str, Preset]) -> str:
    return "\n".join(f"- **{each.label}.** {each.summary}" for each in options.values())
