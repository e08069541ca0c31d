"""Small trees and tables, and what decides whether two trees come to the same thing."""

import functools
import itertools
import random
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from onequestion import impurity, plain, splits
from onequestion.authoring import Kind, close, is_sequence
from onequestion.engine.question import Question
from onequestion.exercises.shared.labels import PLAIN_LABELS, RIGHT, commonest, draw_labels
from onequestion.plain import Labels, Row, Rows, Tree

GOOD_LEAF = "a leaf with a commonest label"
XOR: Rows = [[1, 1], [1, 2], [2, 1], [2, 2]]
BARE_LABEL = 'A bare label stands where a leaf should be. A leaf is a dictionary with a `"label"`.'
# A value that answers no, a threshold, and a value that answers yes.
AROUND_A_THRESHOLD = [
    *[(-0.25, 0, 0.25), (0, 2, 3), (-3, -2, 0), (0, 0, 4)],
    *[(-7, -4, -2), (-5, 3, 6), (-2.5, -1.5, -0.5)],
    *[(0.499999, 0.5, 0.500001), (1e-9, 2e-9, 3e-9), (10**9 - 1, 10**9, 10**9 + 1)],
    *[(9, 20, 100), (2.2, 2.4, 2.6), (2.6, 2.7, 2.8), (4000, 2e9, 5e9)],
]


def leaf(label: Any) -> Tree:
    return {"label": label}


def ask(column: int, threshold: float, no: Any, yes: Any) -> Tree:
    """A question. A side that is not a tree is the label of a leaf."""
    no, yes = (side if isinstance(side, dict) else leaf(side) for side in (no, yes))
    return {"column": column, "threshold": threshold, "no": no, "yes": yes}


def line(letters: str) -> tuple[Rows, Labels]:
    """A table of one column that counts from 1, with a letter for each row's label."""
    return [[n + 1] for n in range(len(letters))], list(letters)


def draw_table(rng: random.Random, size: int, columns: int) -> tuple[Rows, Labels]:
    """Rows with no value repeated within a column, so that any two can be told apart."""
    values = [rng.sample(range(1, 46), size) for _ in range(columns)]
    labels = draw_labels(rng, rng.choice(PLAIN_LABELS), size)
    return [list(row) for row in zip(*values)], labels


def comparisons(tree: Tree, row: Row) -> Iterator[tuple[float, float]]:
    """Each value that is tested on the row's way to its leaf, with the threshold."""
    while "label" not in tree:
        value, threshold = row[tree["column"]], tree["threshold"]
        yield value, threshold
        tree = tree["yes" if value > threshold else "no"]


def table_comparisons(tree: Tree, rows: Rows) -> list[tuple[float, float]]:
    return [pair for row in rows for pair in comparisons(tree, row)]


def value_kinds(compared: Callable[..., Iterable[tuple[float, float]]]) -> list[Kind]:
    """`compared` takes a case, and gives each value that is tested along with its threshold."""

    def any_pair(test: Callable[[float, float], bool]) -> Callable[..., bool]:
        return lambda *case: any(itertools.starmap(test, compared(*case)))

    return [
        Kind(
            "close_values",
            "Your function mishandles a value that is very close to the threshold. Use both "
            "exactly as they are, with no rounding and no margin.",
            any_pair(lambda value, at: 0 < abs(value - at) < 1e-5 * max(1, abs(at))),
            edge=True,
        ),
        Kind(
            "zero_value",
            "Your function mishandles a value or a threshold of 0, which `if`, `and` and `or` take "
            'for "nothing". It is a number like any other.',
            any_pair(lambda value, at: 0 in (value, at)),
            edge=True,
        ),
    ]


def question_for(rows: Rows, labels: Labels) -> Question | None:
    """`best_question`, remembered: the known mistakes ask it of the same rows again and again."""
    return _question_for(tuple(map(tuple, rows)), tuple(labels))


@functools.lru_cache(maxsize=4096)
def _question_for(rows: tuple[Any, ...], labels: tuple[Any, ...]) -> Question | None:
    return splits.best_question(list(rows), list(labels))


def majority_leaf(labels: Labels) -> Tree:
    return leaf(plain.majority_label(labels))


def grown(
    rows: Rows, labels: Labels, depth: int, end: Callable[[Labels], Any] = majority_leaf
) -> Any:
    """`grow_tree`, with remembered questions. `end` makes a leaf of the labels that reach it."""
    best = question_for(rows, labels) if depth > 0 and len(set(labels)) > 1 else None
    if best is None:
        return end(labels)
    asks: Tree = {"column": best.column, "threshold": best.threshold}
    lists = plain.split_rows(rows, labels, **asks)
    return asks | {
        "no": grown(*lists[:2], depth - 1, end),
        "yes": grown(*lists[2:], depth - 1, end),
    }


def split_by(node: Tree, rows: Rows, labels: Labels) -> dict[str, tuple[Rows, Labels]]:
    lists = plain.split_rows(rows, labels, node["column"], node["threshold"])
    return {"no": lists[:2], "yes": lists[2:]}


def is_question(node: Any) -> bool:
    keys = {"column", "threshold", "no", "yes"}
    return isinstance(node, dict) and node.keys() >= keys and "label" not in node


def shape(node: Any, rows: Rows, labels: Labels) -> Any:
    """A tree, even a broken one, without what a tie or the choice of a threshold can change."""
    if not isinstance(node, dict):
        return _content(node, labels)
    if "label" in node and "column" not in node:
        held = node["label"]
        return GOOD_LEAF if held in commonest(labels) else f"a leaf with {_content(held, labels)}"
    if not is_question(node):
        return "both a leaf and a question" if "label" in node else "other keys"
    try:
        sides = split_by(node, rows, labels)
    except (TypeError, IndexError):
        return "a question that cannot be asked"
    where = f"column {node['column']}, {len(sides['no'][0])} say no"
    return [where, *(shape(node[side], *table) for side, table in sides.items())]


def _content(value: Any, labels: Labels) -> str:
    if isinstance(value, tuple | list):
        return "a list" if is_sequence(value) else "a set"
    return "a commonest label" if value in commonest(labels) else repr(value)


def is_greedy(node: Any, rows: Rows, labels: Labels, max_depth: int) -> bool:
    """Whether every question is a best one for its rows, and every leaf stands where it should."""
    best = question_for(rows, labels) if max_depth > 0 and len(set(labels)) > 1 else None
    found = shape(node, rows, labels)
    if best is None or isinstance(found, str):
        return best is None and found == GOOD_LEAF
    sides = split_by(node, rows, labels)
    (_, no), (_, yes) = sides.values()
    return (
        bool(no and yes)
        and close(impurity.gini_gain(no, yes), best.gain)
        and all(is_greedy(node[side], *table, max_depth - 1) for side, table in sides.items())
    )


def as_grown(tree: Any, rows: Rows, labels: Labels, max_depth: int) -> Any:
    return RIGHT if is_greedy(tree, rows, labels, max_depth) else shape(tree, rows, labels)
