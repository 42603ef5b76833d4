"""Small pieces that make every page look and fail alike."""

import html
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePath
from string import Template
from typing import TYPE_CHECKING, Any, NoReturn

import streamlit as st

from fsdash.cohort.cohort import CohortCard
from fsdash.errors import InputError
from fsdash.ui.navigation import page_file
from fsdash.ui.server.access import download_tag
from fsdash.ui.text import plain
from fsdash.validation.verdict import Verdict

if TYPE_CHECKING:
    import plotly.graph_objects as go

MOST_NAMED = 40
# A long toolbar covers the legend. Dragging zooms without it.
SPARE_TOOLS = ["toImage", "zoom", "pan", "zoomIn", "zoomOut", "autoScale", "select", "lasso"]
FIGURE_DOWNLOADS = Template(Path(__file__).with_name("figure_downloads.html").read_text("utf-8"))


def next_step(page: str, label: str, *, primary: bool = True) -> None:
    kind: Any = "primary" if primary else "secondary"
    if st.button(label, type=kind, icon=":material/arrow_forward:", icon_position="right"):
        st.switch_page(page_file(page))


def nothing_yet(message: str, page: str, label: str) -> NoReturn:
    """Ends a page that has nothing to show, with what to do about it."""
    st.info(message)
    next_step(page, label)
    st.stop()


@contextmanager
def problems_shown(*, stop: bool = False) -> Iterator[None]:
    """Shows bad input as a message. The rest of the block is skipped; with `stop`, of the page."""
    try:
        yield
    except InputError as error:
        st.error(plain(error), icon=":material/error:")
        if stop:
            st.stop()


def show_verdict(said: Verdict) -> None:
    box = st.success if said.useful else st.warning
    box(f"**{plain(said.headline)}**\n\n{plain(' '.join(said.remarks))}")


def show_panel(names: list[str], lead: str = "Panel") -> None:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    st.markdown(f"**{lead}:** {' · '.join(map(plain, names[:MOST_NAMED])) or '…'}{more}")


def open_tab(sections: Mapping[str, Callable[[], object]], key: str) -> None:
    """Tabs of which only the open one is worked out and drawn, which keeps a page quick."""
    tabs = st.tabs(list(sections), key=key, on_change="rerun")
    for tab, section in zip(tabs, sections.values(), strict=True):
        if tab.open:
            with tab:
                section()


def provenance(card: CohortCard, settings: object = None) -> None:
    """Names the cohort, the event and the settings behind whatever follows."""
    badge = ":orange-badge[Synthetic data] " if card.synthetic else ""
    cohort = replace(card, synthetic=False)  # the badge says it
    st.caption(badge + " · ".join(plain(part) for part in (cohort, settings) if part))


def show_chart(figure: "go.Figure", name: str, **options: Any) -> Any:
    """`name` is fixed text, unique on the page. It is the alt text, and names downloads."""
    config = {"displaylogo": False, "modeBarButtonsToRemove": SPARE_TOOLS}
    with st.container(gap=None):
        shown = st.plotly_chart(figure, key=f"chart {name}", alt=name, config=config, **options)
        st.html(FIGURE_DOWNLOADS.substitute(name=html.escape(name)), unsafe_allow_javascript=True)
    return shown


def download(label: str, build: Callable[[], bytes], file_name: str, **options: Any) -> None:
    """`build` runs on the click, outside the page's script, so it must not use `st`."""
    name = PurePath(file_name.lower().replace(" ", "-"))
    st.download_button(
        label,
        build,
        file_name=f"{name.stem}-{download_tag()}{name.suffix}",
        key=f"download {file_name}",
        on_click="ignore",
        icon=":material/download:",
        **options,
    )
