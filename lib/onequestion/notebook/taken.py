"""Names of functions and modules that a student has given to values, as in `sum = 12`."""

import builtins
import re
from types import ModuleType
from typing import Any

from onequestion.notebook import runs
from onequestion.notebook.names import definitions
from onequestion.notebook.remedies import RESTART

_USED = re.compile(r"(?<![\w.])(\w+)([(.])")


def explained(line: str, values: dict[str, Any]) -> str:
    """The remedy, if `line` uses such a name as what it used to be."""
    found = (remedy(name, values.get(name, len), use == "(") for name, use in _USED.findall(line))
    return next(filter(None, found), "")


def remedy(name: str, value: Any, called: bool = True) -> str:
    if callable(value) or isinstance(value, ModuleType):
        return ""
    sources = [run.source for run in runs.history if run.gave(name)]
    earlier = [each for source in sources for each in definitions(source) if each.name == name]
    if called and any(each.is_function for each in earlier):
        then = f"run the cell with `def {name}` again"
    elif any(each.is_import for each in earlier) or (called and hasattr(builtins, name)):
        then = f"choose {RESTART}"
    else:
        return ""
    return (
        f"The name `{name}` was already in use, and a line such as `{name} = ...` has given it to "
        "a value of yours. Choose another name for that value. Python remembers it even after "
        f"the line has gone, so then {then}."
    )
