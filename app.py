"""The dashboard's entry point: navigation only."""

import streamlit as st
from starlette.middleware import Middleware

from fsdash.ui.access import Gate
from fsdash.ui.failures import show_failure
from fsdash.ui.navigation import show_navigation
from fsdash.ui.server import lifespan


def main() -> None:
    show_navigation()


# With a callable, Streamlit never runs a file in pages/ by itself, outside this navigation.
app = st.App(main, middleware=[Middleware(Gate)], lifespan=lifespan, on_script_error=show_failure)
