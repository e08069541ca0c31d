"""Errors whose words say everything, so that a notebook shows them with no traceback."""

import os
import textwrap


class Message(Exception):
    """Mix this into an exception, as in `class BadName(Message, ValueError)`."""

    wrapped = True  # `nbgrader validate` cuts long lines short

    def _render_traceback_(self) -> list[str]:
        lines = str(self).splitlines()
        if self.wrapped and os.environ.get("NBGRADER_EXECUTION"):
            return [textwrap.fill(line, 80) for line in lines]
        return lines
