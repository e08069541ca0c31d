"""Mistakes that only grading can name, since they keep an answer from being tried at all."""

from onequestion.marking.verdict import Finding

SYNTAX = Finding(
    "cell_has_syntax_error",
    "Python cannot run a cell that has a syntax error, so nothing that it defines can be marked.",
)
RAISED = Finding(
    "cell_raised",
    "An error ended the cell before the answer was defined. Run it and read the last line of the "
    "message.",
)
UNDEFINED = Finding(
    "answer_not_defined",
    "The answer is not there under the name that was asked for. Keep the name that the answer "
    "cell came with, so that the check can find it.",
)
LIMIT = Finding(
    "broke_a_limit",
    "The code was stopped, because it ended Python or went past a limit on time, memory or files. "
    "Look first for a loop that never ends.",
)
