"""The error that users are meant to read."""


class InputError(Exception):
    """Bad input. The command prints the message and exits with status 2."""
