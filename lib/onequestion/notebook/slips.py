"""A cell's error in plain words, for the slips that Python's own message does not explain."""

import re

from onequestion.marking.errors import OTHERWISE, explain
from onequestion.marking.observations import Raised
from onequestion.notebook.written import is_prose

INTERRUPTED = (
    "The cell was interrupted. If it would not end, look for a `while` whose condition never "
    "changes, or an `input()` that waits for typing. If it was only slow, run it again."
)
_INDENT = "Each block starts four spaces further in than the line that opens it."
_PROSE = (
    "This looks like words, but the cell is for Python. To keep them as text, click the cell and "
    "choose Markdown from the toolbar's menu."
)
# Each pattern is searched for in Python's message, with the line under it. The first found wins.
_SYNTAX = {
    r"invalid character '(.)'": "Python does not know the sign `{0}`, which usually comes with "
    'pasted text. Use the plain signs of the keyboard, such as `"`, `-`, `*`, `/` and `**`.',
    r"\nmy_name\s*=": 'Your name goes between two straight quotes, as in `my_name = "Ada King"`.',
    r"^expected ':'": "A line that opens a block, such as `def`, `for` or `if`, ends with a colon.",
    r"^'\w+' outside": f"This line must be inside the function or loop above it. {_INDENT}",
    r"^unterminated": "Text needs a quote at each end, and both must be of the same kind.",
    r"\n[^#]*= *(?:\.\.\. *[^\s#]|[^#]+\.\.\. *(?:#|$))": "Delete the three dots: your answer "
    "takes their place.",
    r"\n[^#]*\d *% *(?:[#,)\]]|$)": "Python has no percentages. Write 25% as `0.25`.",
    r"Maybe you meant '=='": "One `=` gives a name a value. To compare two values, write `==`.",
    r"line continuation": "To divide, use `/`, which leans the other way.",
    r"invalid decimal literal|\n[^#]*\)\w": "To multiply, put `*` between the two, as in `2 * p`.",
    r"^leading zeros": "Delete the 0 at the front of this number. A decimal takes a point: `0.5`.",
    r"\n[^#]*[\d)] +x +[\w(]": "To multiply, write `*` in place of `x`.",
    r"\n\w+ *= *[\d./ ]+ [a-z]+ *(?:#|$)": "Give the number alone, with no word after it.",
    r"": "Something is missing or out of place at the error's `^` mark, or just before it. Look "
    "for a colon, comma, bracket or quote, or a sign such as `*` or `==` between two values.",
}


def in_syntax(error: SyntaxError, source: str) -> str:
    if is_prose(source):
        return _PROSE
    if advice := broken_sum(source):
        return advice
    if isinstance(error, IndentationError):
        return _INDENT
    said = f"{error.msg}\n{(error.text or '').strip()}"
    found = ((re.search(pattern, said), words) for pattern, words in _SYNTAX.items())
    return next(words.format(*match.groups()) for match, words in found if match)


def broken_sum(source: str) -> str:
    """Python takes `+ 2` on a line of its own for a new statement, and may not even object."""
    for match in re.finditer(r"^ *([-+*/]) *[\w(]", source, re.MULTILINE):
        before = re.sub(r"#.*", "", source[: match.start()])
        ended = before.count("(") + before.count("[") == before.count(")") + before.count("]")
        if ended and before.count('"""') % 2 == 0 and not before.endswith("\\\n"):
            return (
                f"The line that starts with `{match[1]}` is no part of the sum above it, which "
                "Python ends at the end of its line. Put the whole sum on one line."
            )
    return ""


def in_own_code(error: BaseException) -> str:
    finding = explain(Raised(type(error).__name__, str(error)))
    return finding.explanation if finding else OTHERWISE


def in_library(error: BaseException) -> str:
    if isinstance(error, KeyError | AttributeError):
        return "There is nothing of that name here. Check its spelling, capitals included."
    return "A library refused what this line gave it. Print those values to see what they are."
