"""The one exception whose message is meant for the user."""


class PersvError(Exception):
    """Bad input or a broken set-up. The message names the cause and, where it can, the fix."""
