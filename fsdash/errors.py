"""Errors, as users see them and as they are logged."""

import errno
import traceback


class InputError(ValueError):
    """A file or setting that cannot be used. The message names the cause in the user's words."""


DISK_FULL = "The disk is full. Free some space and try again; finished work is kept."


def explain(error: BaseException) -> str:
    """What to tell the user. An unforeseen error's own text can hold patients' values."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    if isinstance(error, MemoryError):
        return "The computer ran out of memory."
    return f"An internal error occurred ({type(error).__name__}). Finished work is kept."


def log_text(error: BaseException) -> str:
    """Where it happened and its type, without its text."""
    return "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
