"""The one kind of failure that the command reports in a line, without a traceback."""


class UsageError(Exception):
    """Something that the instructor can put right. The message names the cause."""
