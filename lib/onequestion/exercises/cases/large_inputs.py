"""Ladders: inputs that show a cut-off, a short cut or an overflow, which small ones cannot.

An answer may be quadratic inside a library call, so a rung is at most twice the one before, unless
it is small. Labels come in runs, so that a verdict can quote them in a form to paste.
"""

from collections.abc import Callable, Iterable, Iterator

from onequestion.marking.spec import Case, Ladder
from onequestion.plain import Labels

SPEED_IS_FREE = "Speed is not marked, so take no short cut."


def doubling(first: int, times: int) -> list[int]:
    return [first * 2**step for step in range(times + 1)]


def rare_class(rungs: Callable[[], Iterable[Case]]) -> Ladder:
    return Ladder(
        "rare_class",
        "Your function mishandles a large group with one very rare class. However small a share "
        "is, it counts, and a group that holds it is not pure. Look for a cut-off or rounding.",
        rungs,
    )


def long_lists(rungs: Callable[[], Iterable[Case]], steps: int = Ladder.steps) -> Ladder:
    return Ladder(
        "long_lists",
        "Your function is right on short lists, but not on this long one. Look for a step that "
        "uses only some of the items, a fixed limit, a number type too small for the count, or "
        f"`is` between numbers. {SPEED_IS_FREE}",
        rungs,
        steps,
    )


def long_groups() -> Iterator[Labels]:
    """Neither end holds the commonest label."""
    for n in doubling(35, 2):
        yield ["fig"] * (3 * n) + ["plum"] * (3 * n + 7) + ["apple"] * (3 * n + 1)


MANY_CLASSES = Ladder(
    "many_classes",
    "Your function goes wrong only when there are dozens of classes. Every one counts, however "
    "many there are.",
    lambda: [([*range(30), 35, 35, *range(30, 50), 41],)],
)
LONG_GROUP = long_lists(lambda: ((labels,) for labels in long_groups()))
GROUP_LADDERS = [
    MANY_CLASSES,
    LONG_GROUP,
    rare_class(lambda: (([0] * n + [1],) for n in doubling(110, 7))),
]
COUNT_LADDERS = [
    Ladder(MANY_CLASSES.id, MANY_CLASSES.explanation, lambda: [([1] * 30 + [2] * 25,)]),
    Ladder(
        "large_counts",
        "Your function goes wrong only when the counts are large. Only their shares matter. Look "
        "for a fixed limit, or a number type too small to hold a count's square.",
        lambda: (([n, n // 2 + 1],) for n in doubling(70, 14)),
    ),
    rare_class(lambda: (([1, n],) for n in doubling(160, 14))),
]


def long_column(n: int) -> tuple[list[int], Labels]:
    """The best gap is the last but one, which no thinning of the gaps keeps."""
    return list(range(n)), ["no"] * (n - 2) + ["yes"] * 2


def thinned(rungs: Callable[[], Iterable[Case]], steps: int = Ladder.steps) -> Ladder:
    return Ladder(
        "long_column",
        "Your function is right on short columns, but not on this long one. Every gap counts, "
        "however many there are. Look for a slice, a sample, percentiles or a least size for a "
        f"side. {SPEED_IS_FREE}",
        rungs,
        steps,
    )
