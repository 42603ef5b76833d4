"""The error that users see."""


class InputError(ValueError):
    """A file or setting that cannot be used. The message names the cause in the user's words."""
