"""The one exception that reaches people."""


class LanewatchError(Exception):
    """Bad input. The message names the file, the cause and the fix, and is shown on its own."""
