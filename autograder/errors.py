"""Errors that a person can mend. The command line shows their text and no traceback."""


class UsageError(Exception):
    """Bad input or a missing prerequisite. The text names the cause and what to do."""


class AuthorError(UsageError):
    """A fault in an assignment's source under reference/."""
