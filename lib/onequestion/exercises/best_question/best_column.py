"""`best_column`: the best question of a whole table."""

import itertools
import random
from collections.abc import Iterator
from typing import Any

from onequestion.authoring import AnyOf, Case, Exercise, Kind, Ladder
from onequestion.exercises.best_question.best_threshold import best_threshold
from onequestion.exercises.best_question.columns import (
    ALMOST_TIED,
    NEAR_TIE,
    TIE,
    Scored,
    Values,
    best_gain,
    curve,
    draw_column,
    has_close_values,
    highest,
    long_column,
    no_gain,
    spelt,
    split_made,
    thinned,
)
from onequestion.exercises.shared.labels import ALPHABETS, crowded, draw_labels, only_when
from onequestion.plain import Labels

Columns = dict[str, Values]


def contenders(columns: Columns, labels: Labels) -> Scored:
    """The name, threshold and gain of each column's best questions."""
    return [(name, *best) for name in columns for best in highest(curve(columns[name], labels))]


def _best_column(columns: Columns, labels: Labels) -> Any:
    return highest(contenders(columns, labels))[0]


def _question_asked(result: Any, columns: Columns, labels: Labels) -> list[Any]:
    name, *rest = result
    split, gain = split_made(rest, columns[name], labels, _best_column(columns, labels)[2])
    return [name if split >= 0 else "a best column", split, gain]


def tables(rng: random.Random) -> Iterator[Case]:
    yield from [
        ({"age": [30, 20]}, spelt("yn")),
        ({"age": [20, 30]}, spelt("yn")),
        ({"debt": [3, 3, 3, 3, 1]}, spelt("ynyyn")),
        ({"age": [30, 20], "debt": [1, 2]}, spelt("yy")),
        ({"debt": [5, 5, 5], "age": [20, 30, 40]}, spelt("nyy")),
        ({"age": [20, 30, 40], "debt": [5, 5, 5], "rent": [3, 1, 2]}, spelt("yny")),
        ({"debt": [1, 2, 3], "income": [20, 40, 30]}, spelt("nny")),
        ({"income": [20, 40, 30], "debt": [1, 2, 3]}, spelt("nny")),
        ({"rent": [10, 20, 30, 40], "cars": [1, 1, 0, 1], "age": [7, 5, 6, 9]}, [0, 0, 1, 0]),
        ({"age": [24, 21, 22, 23], "rent": [2, 2, 1, 1], "debt": [9, 3, 7, 5]}, spelt("yynn")),
        ({"cash": [-4, -2, -3, -1], "debt": [8, 6, 6, 8], "age": [3, 4, 5, 6]}, spelt("abac")),
        ({"debt": [1, 2, 2, 1], "age": [7, 8, 5, 6], "rent": [30, 50, 20, 40]}, spelt("yynn")),
        ({"cash": [-1, 1, -1], "debt": [0, 0, 4]}, spelt("nyn")),
        ({"cash": [-10, -1, -5, 3]}, spelt("nyyy")),
        ({"cash": [16, 1, 9, 8], "debt": [1, 1, 2, 2]}, spelt("ynyn")),
        ({"rent": [4, 9, 9, 4]}, spelt("yynn")),
        ({"rent": [5, 6, 7, 8, 9], "debt": [0.5, 0.1, 0.2, 0.1, 0.4]}, [1, 0, 1, 1, 1]),
        ({"age": [20, 30, 40], "dose": [0.000001, 0.000003, 0.000002]}, spelt("nyn")),
    ]
    for rows, labels in crowded(12, columns=3):
        yield dict(zip(["debt", "rent", "age"], map(list, zip(*rows)))), labels
    values, labels = ALMOST_TIED
    nearly_tied: list[tuple[str, Values]] = [
        (name, [int(v > cut) for v in values]) for name, cut in (("cars", 1), ("pets", 2))
    ]
    yield from ((dict(columns), labels) for columns in (nearly_tied, reversed(nearly_tied)))
    for alphabet in ALPHABETS[:2]:
        names = rng.sample(["age", "debt", "income", "rent"], 2)
        yield {name: draw_column(rng, 5) for name in names}, draw_labels(rng, alphabet, 5)


def _wide_table() -> tuple[Columns, Labels]:
    columns: Columns = {f"x{n}": [1, 2, 2] for n in range(33)}
    return columns | {"x31": [1, 1, 2]}, spelt("nny")


def _long_table(n: int) -> tuple[Columns, Labels]:
    values, labels = long_column(n)
    return {"age": list(values)}, labels


best_column = Exercise(
    "best_column",
    "The best of all the columns",
    2,
    reference=_best_column,
    inputs=tables,
    ladders=[
        Ladder(
            "many_columns",
            "Your function goes wrong only on a table with dozens of columns. Try every one.",
            lambda: [_wide_table()],
        ),
        thinned(lambda: [_long_table(66)]),
    ],
    builds_on=[best_threshold],
    kinds=[
        Kind(
            "constant_column",
            "Your function mishandles a column whose values are all equal. That column "
            "has no threshold, so it must not reach `best_threshold`. The columns after it must "
            "still be tried, each under its own name.",
            lambda columns, labels: any(len(set(values)) == 1 for values in columns.values()),
            edge=True,
        ),
        no_gain(lambda *table: _best_column(*table)[2] < TIE),
        NEAR_TIE,
        only_when(
            "close_values",
            "a column's values are very close together. A "
            "column can be split as soon as two of its values differ, by however little.",
            lambda columns, labels: any(map(has_close_values, columns.values())),
        ),
    ],
    meaning=_question_asked,
    working=lambda columns, labels: (
        "; ".join(
            f"`{name}` gains at most {abs(best_gain(values, labels)):.3f}"
            for name, values in columns.items()
            if len(set(values)) > 1
        )
        + "."
    ),
    forbids=["best_question", "best_questions"],
    hints=[
        "`for name, values in columns.items():` goes through the columns.",
        "A column can be split if `len(set(values))` is more than 1. Call `best_threshold` on it.",
        "Search as in `best_threshold`: keep the best so far, comparing by gain.",
    ],
)


@best_column.mistake(
    "The first column that is accepted always wins, whatever the later ones gain. Each must be "
    "tried, and compared with the best so far, before anything is returned."
)
def first_tried(columns: Columns, labels: Labels) -> AnyOf:
    scored = contenders(columns, labels)
    names = [scored[0][0], *[name for name, _, gain in scored if gain > TIE][:1]]
    return AnyOf(tried for tried in scored if tried[0] in names)


@best_column.mistake(
    "The last column wins, whatever the others gained. Each column's gain must be compared with "
    "the best so far, and the best is the one to return."
)
def last_tried(columns: Columns, labels: Labels) -> AnyOf:
    return first_tried(dict(reversed(columns.items())), labels)


@best_column.mistake("The column with the lowest gain is kept. The best question has the highest.")
def lowest_gain(columns: Columns, labels: Labels) -> AnyOf:
    scored = contenders(columns, labels)
    return AnyOf(tried for tried in scored if all(tried[2] <= gain + TIE for *_, gain in scored))


@best_column.mistake(
    "The columns are compared by their thresholds, which are in different units and say nothing "
    "of how good a question is. Compare the gains: `best_threshold` returns the threshold first "
    "and the gain second."
)
def highest_threshold(columns: Columns, labels: Labels) -> AnyOf:
    scored = contenders(columns, labels)
    lowest = {name: at for name, at, _ in reversed(scored)}  # a column may offer any of a tie
    return AnyOf(tried for tried in scored if tried[1] >= max(lowest.values()))


@best_column.mistake(
    "The column whose name is last in the alphabet wins. `max` and `sorted` compare tuples by "
    "their first items, and dictionaries by their keys. Compare the gains."
)
def last_name(columns: Columns, labels: Labels) -> AnyOf:
    scored = contenders(columns, labels)
    return AnyOf(tried for tried in scored if tried[0] == max(scored)[0])


@best_column.mistake("The three results are not in the order asked for: name, threshold, gain.")
def wrong_order(columns: Columns, labels: Labels) -> AnyOf:
    best = highest(contenders(columns, labels))
    return AnyOf(order for found in best for order in [*itertools.permutations(found)][1:])


@best_column.mistake(
    "Not all three results are returned. Give the name, the threshold and the gain."
)
def results_missing(columns: Columns, labels: Labels) -> AnyOf:
    best = highest(contenders(columns, labels))
    return AnyOf(part for found in best for part in (found[0], *itertools.combinations(found, 2)))


@best_column.mistake(
    "The threshold and gain are returned as a pair inside the result. Unpack them, and return "
    "three things side by side."
)
def results_nested(columns: Columns, labels: Labels) -> AnyOf:
    return AnyOf((name, rest) for name, *rest in highest(contenders(columns, labels)))


@best_column.mistake(
    "Part of the result comes from the best column and part from the last one tried. Remember the "
    "name, the threshold and the gain together, and return those, not the loop's own."
)
def results_from_last_column(columns: Columns, labels: Labels) -> AnyOf:
    best = highest(contenders(columns, labels))
    return AnyOf((list(columns)[-1], at, gain) for _, at, gain in best)


@best_column.version_of("results_from_last_column")
def threshold_from_last_column(columns: Columns, labels: Labels) -> AnyOf:
    best, last = highest(contenders(columns, labels)), last_tried(columns, labels)
    return AnyOf((name, at, gain) for name, _, gain in best for _, at, _ in last)


@best_column.mistake(
    "The gain is rounded, so two close questions can no longer be told apart. Keep every digit, "
    "and round only when you print.",
    minor=True,
)
def rounded(columns: Columns, labels: Labels) -> AnyOf:
    name, at, gain = _best_column(columns, labels)
    return AnyOf((name, at, round(gain, places)) for places in (2, 3, 4))
