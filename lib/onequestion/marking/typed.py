"""Numbers as people type them: fractions, percentages and rounded decimals."""

import math
import re
from typing import Any

from onequestion.marking.values import Column, decimals, is_number
from onequestion.marking.verdict import Finding

TWO_PLACES = 0.00501
MORE_PLACES = 0.00151  # room for steps that were themselves rounded to three places
NEAR = 0.0101

ROUNDED_EARLY = Finding(
    "rounded",
    "That is close, but further off than rounding the final value explains. Keep fractions or "
    "at least three decimal places until the last step.",
    minor=True,
)
_DECIMAL = r"[-+]?(?:\d+[.,]?\d*|\.\d+)"


def number(value: Any) -> float | None:
    """The number that a value spells, such as 0.625 for "5/8" or "62.5%"."""
    if isinstance(value, Column) and len(value) == 1:
        value = value[0]
    if isinstance(value, str):
        text = "".join(value.split()).replace("−", "-")
        match = re.fullmatch(rf"({_DECIMAL})(?:/({_DECIMAL})|(%))?", text)
        if not match:
            return None
        top, bottom = (float(part.replace(",", ".")) for part in (match[1], match[2] or "1"))
        value = top / bottom / (100 if match[3] else 1) if bottom else None
    return float(value) if is_number(value) and math.isfinite(value) else None


def means(given: float, value: float) -> bool:
    """Whether `given` is the value, exactly or rounded to two or more decimal places."""
    return abs(given - value) <= (TWO_PLACES if decimals(given) <= 2 else MORE_PLACES)


def why_not_a_number(value: Any) -> Finding:
    if isinstance(value, tuple) and len(value) == 2 and all(isinstance(v, int) for v in value):
        return Finding(
            "decimal_comma", "To Python a comma separates two values. Write decimals with a point."
        )
    return Finding(
        "not_a_number", "Give one number, such as `0.125`, or a fraction, such as `1/8`."
    )
