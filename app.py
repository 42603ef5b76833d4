"""The dashboard's entry point: navigation only."""

import streamlit as st
from starlette.middleware import Middleware

from fsdash.ui.navigation import show_navigation
from fsdash.ui.server.access import Gate
from fsdash.ui.server.failures import show_failure
from fsdash.ui.server.libraries import page_turn
from fsdash.ui.server.lifetime import lifespan


def main() -> None:
    with page_turn():
        show_navigation()


# With a callable, Streamlit never runs a file in pages/ by itself, outside this navigation.
app = st.App(main, middleware=[Middleware(Gate)], lifespan=lifespan, on_script_error=show_failure)
