"""What happens when a page fails: a plain message, and no patient's value in the log."""

import logging

import streamlit as st

from fsdash.errors import explain, log_text
from fsdash.ui.text import plain


def show_failure(error: Exception) -> bool:
    st.error(plain(explain(error)), icon=":material/error:")
    return True


def keep_values_out_of_the_log() -> None:
    logging.getLogger("streamlit.error_util").addFilter(_without_error_text)


def _without_error_text(record: logging.LogRecord) -> bool:
    if record.exc_info and (error := record.exc_info[1]):
        record.msg, record.args, record.exc_info = f"A page failed:\n{log_text(error)}", (), None
    return True
