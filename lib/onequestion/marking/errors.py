"""The exceptions that beginners meet, in plain words."""

import re

from onequestion.marking.observations import Raised
from onequestion.marking.verdict import Finding

_IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    **{module: f"import {module}" for module in ("collections", "itertools", "math", "random")},
    **{name: f"from math import {name}" for name in ("log", "log2", "sqrt")},
    **{name: f"from random import {name}" for name in ("choice", "randint", "randrange")},
    **{name: f"from collections import {name}" for name in ("Counter", "defaultdict")},
    "Fraction": "from fractions import Fraction",
}

# Each pattern is searched for in "Type: message", in order. Its groups fill the explanation.
_RULES = [
    *(
        (
            "missing_import",
            f"NameError: name '{name}'",
            f"`{name}` has not been imported. Put `{line}` at the top of your answer cell.",
        )
        for name, line in _IMPORTS.items()
    ),
    (
        "dots_left",
        r"(?:TypeError|AttributeError): .*'ellipsis'",
        "Delete the three dots: your answer takes their place. If they are in an earlier answer "
        "that this line uses, give that answer first.",
    ),
    (
        "from_another_lesson",
        r"NameError: name '(gini|gini_from_counts|binary_gini|split_impurity|gini_gain|entropy)'",
        "`{0}` is not defined here. Run the cell that defines it; or, if you wrote it in another "
        "lesson, copy it into this one, since each notebook starts afresh.",
    ),
    (
        "undefined_name",
        r"NameError: name '(\w+)'",
        "Python knows nothing called `{0}`. A name must be given a value before it is used. If you "
        "did that, check its spelling and capitals, and that the cell which defines it has been "
        "run.",
    ),
    (
        "unset_variable",
        r"UnboundLocalError: .*'(\w+)'",
        "`{0}` is used before the function has given it a value. It may need a starting value "
        "before a loop, be set only in an `if` that did not run, or share a function's name.",
    ),
    (
        "wrong_arguments",
        r"TypeError: (\w+)\(\) (?:takes|missing|got)",
        "`{0}` was called with other arguments than it takes. To see what it takes, run "
        "`help({0})` in a new cell. If `{0}` is your answer itself, keep its `def` line as it was "
        "given.",
    ),
    (
        "wrong_arguments",
        r"TypeError: (?:\S*\.)?(\S+)\(\) (?:takes|missing|got)",
        "`{0}` was called with other arguments than it takes. The message says which are missing "
        "or spare: count what stands between the round brackets.",
    ),
    (
        "caret_for_power",
        r"TypeError: .*(?:for \^|bitwise_xor)",
        "In Python `^` does not raise to a power. A square is written `x ** 2`.",
    ),
    (
        "not_a_function",
        r"TypeError: 'module' object is not callable",
        "A module is called as if it were a function. Name one of its functions after a dot.",
    ),
    (
        "not_a_function",
        r"TypeError: '([\w.]+)' object is not callable",
        "Round brackets follow a value of type `{0}`, so Python tries to call it. A `*` may be "
        "missing before them, square brackets may be meant, or a variable may have taken the name "
        "of a function such as `sum`, `len` or `max`.",
    ),
    (
        "method_not_called",
        r"TypeError: .*(?:'(?:builtin_function_or_method|method|function)'|not <built-in method)",
        "A function is used as if it were its result. A call needs round brackets after it.",
    ),
    (
        "used_none",
        r"(?:TypeError|AttributeError): .*(?:'NoneType'|, not None\.)",
        "A value here is `None`. Look at the line that made it. It may come from a function "
        "without `return`, or be a starting value never replaced. `.sort()`, `.append()` and "
        "`.extend()` give `None` too, as they change their list; `sorted` and `+` give a new one.",
    ),
    (
        "working_for_value",
        r"TypeError: .*'Working'",
        "`working` only writes a calculation out. To get its number, call the function without "
        "`working.` in front.",
    ),
    (
        "list_arithmetic",
        r"TypeError: (?:unsupported operand.*'(?:list|set|dict\w*|Counter|tuple|generator|map)'"
        r"|can't multiply sequence by non-int of type '(?:list|float)'|can only concatenate list)",
        "Arithmetic is applied to a whole collection, where it needs one number. Did you mean its "
        "length, its sum, or each of its items in turn?",
    ),
    (
        "text_arithmetic",
        r"TypeError: (?:unsupported operand.*'str'|can't multiply sequence|can only concatenate)",
        "Arithmetic is applied to text, probably a label. A label is only a name: count how often "
        "it occurs, and calculate with the count. A loop over a dictionary gives its keys; "
        "`.values()` gives the counts.",
    ),
    (
        "bad_index",
        r"TypeError: (?:list|tuple|slice) indices must be",
        "A list position must be a whole number, so print what stands in the square brackets. "
        "`for x in items` gives the items themselves, not their positions, and `/` gives a float.",
    ),
    (
        "not_a_whole_number",
        r"TypeError: '([\w.]+)' object cannot be interpreted as an integer",
        "A whole number is needed here, as by `range`, and this line gives a `{0}`. `len` gives "
        "the number of items in a list, and `//` divides without leaving a fraction.",
    ),
    (
        "not_a_collection",
        r"TypeError: '([\w.]+)' object is not subscriptable",
        "Square brackets follow a value of type `{0}`, which has no positions or keys to look up. "
        "Print the value to see what it is.",
    ),
    (
        "not_a_collection",
        r"TypeError: (?:.* is not iterable|object of type .* no len|cannot unpack non-iterable)",
        "This line treats a value as a list when it is not one. Print the value to see what it is. "
        "(A `for` loop needs a list too, or `range(n)` to repeat something n times.)",
    ),
    (
        "unhashable",
        r"TypeError: .*unhashable",
        "A whole list is used as a dictionary key or set member. Did you mean one of its items?",
    ),
    (
        "bad_comparison",
        r"TypeError: '[<>]=?' not supported between instances of '(\w+)' and '(\w+)'",
        "This line compares a `{0}` with a `{1}`, which have no order. Check both sides.",
    ),
    (
        "no_such_attribute",
        r"AttributeError: 'dict' object has no attribute '(\w+)'",
        "A dictionary has no `.{0}`. Its entries are read with square brackets and a key.",
    ),
    (
        "no_such_attribute",
        r"AttributeError: 'list' object has no attribute '(\w+)'",
        "A list has no `.{0}`. The checks pass plain Python lists, not arrays or pandas objects.",
    ),
    (
        "no_such_attribute",
        r"AttributeError: (?:module )?'([\w.]+)'(?: object)? has no attribute '(\w+)'",
        "`{0}` has no `.{1}`. Check the spelling, and what stands before the dot.",
    ),
    (
        "division_by_zero",
        r"ZeroDivisionError",
        "This line divides by zero. Should the divisor be 0 for this input? If it should, decide "
        "what the result is then, and deal with that before dividing.",
    ),
    (
        "past_the_end",
        r"IndexError: list assignment",
        "This line assigns to a position that the list does not have. A list grows by `append`.",
    ),
    (
        "past_the_end",
        r"IndexError",
        "This line asks for a position that the list does not have. A list of n items has "
        "positions 0 to n − 1. Work out the highest position that this line can reach.",
    ),
    (
        "missing_key",
        r"KeyError: (.*)",
        "The dictionary has no entry for `{0}`. A key must be there, spelt just so, before it is "
        "read or added to, and `key in dictionary` tells whether it is.",
    ),
    (
        "log_of_zero",
        r"ValueError: (?:math domain error|expected a positive input)",
        "A number here is too low: 0 has no logarithm, and a negative has no logarithm or root. "
        "Print the number, and decide what should happen in that case.",
    ),
    (
        "nothing_to_choose",
        r"ValueError: .*(?:empty sequence|argument is empty|zero-size array)",
        "This line asks for the largest or smallest of no values at all. Decide what the result "
        "is when there are none, and deal with that first.",
    ),
    (
        "bad_unpacking",
        r"ValueError: (?:too many|not enough) values to unpack",
        "The names on the left are not as many as the values on the right. Print one of those "
        "values. A loop over a dictionary gives only its keys, while `.items()` gives each key "
        "with its value; `zip` pairs the items of two lists.",
    ),
    (
        "array_as_condition",
        r"ValueError: The truth value",
        "`if` needs one true or false, and was given a whole array of them. Test one item at a "
        "time, or the array's `len`.",
    ),
    (
        "changed_while_looping",
        r"RuntimeError: .* changed size during iteration",
        "A dictionary or set is changed while a loop is going through it. Build a new one.",
    ),
    (
        "endless_recursion",
        r"RecursionError",
        "The function keeps calling itself. Each call must be on a smaller problem, and the "
        "smallest must be answered without a further call.",
    ),
    (
        "asks_for_input",
        r"EOFError",
        "The function asks for keyboard input. Its data arrives through its arguments.",
    ),
    ("exits", r"SystemExit", "`exit` ends the whole program. To leave a function, use `return`."),
    (
        "out_of_memory",
        r"MemoryError",
        "The function asks for more memory than there is. Look for a list that keeps growing.",
    ),
]

OTHERWISE = "Print each value that this line uses, and see which is not what you expected."
_TRUE_OF_THE_CALLER = {"method_not_called", "used_none", "endless_recursion", "out_of_memory"}
WRONG_INPUT = Finding(
    "wrong_input",
    "The exception comes from inside a function that this line calls, which cannot work with what "
    "it is given. Compare each argument with what that function takes: its order, whether it is "
    "one item or a list of them, and whether it may be empty.",
)


def explain(error: Raised) -> Finding | None:
    for id, pattern, explanation in _RULES:
        match = re.match(pattern, f"{error.type}: {error.message}")
        if match and (id in _TRUE_OF_THE_CALLER or not error.inside):
            return Finding(id, explanation.format(*match.groups()))
    return WRONG_INPUT if error.inside else None


def locate(error: Raised) -> str:
    """What was raised and where, to follow the call that raised it."""
    what = f"`{error.type}: {error.message}`" if error.message else f"`{error.type}`"
    where = f" at line {error.line}, `{error.source}`" if error.source else ""
    return f"raised {what}{where}"
