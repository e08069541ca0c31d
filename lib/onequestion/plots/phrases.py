"""Numbers and lists, as labels and descriptions write them."""

from collections.abc import Sequence


def number(value: float) -> str:
    return f"{value + 0.0:,.8g}".replace("-", "−")


def listed(parts: Sequence[str]) -> str:
    """The parts as a phrase: a, b and c."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
