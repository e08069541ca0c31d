"""What decides whether two trees come to the same thing, and small tables to grow them on."""

import functools
import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

from onequestion import impurity, plain, splits
from onequestion.exercises import shared
from onequestion.marking.values import TOLERANCE, is_sequence
from onequestion.plain import Labels, Row, Rows, Tree
from onequestion.question import Question

RIGHT = "as good as any"
GOOD_LEAF = "a leaf with a commonest label"
QUESTION_KEYS = {"column", "threshold", "no", "yes"}
# Nothing awkward is drawn at random, so that the fixed cases alone decide which kind is blamed.
PLAIN_LABELS: list[Labels] = [["good", "bad"], [1, 2], ["apple", "fig", "plum"], [3, 7, -1, 1000]]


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
    labels = shared.draw_labels(rng, rng.choice(PLAIN_LABELS), size)
    return [list(row) for row in zip(*values)], labels


def leaves_of(tree: Tree) -> list[Tree]:
    return [tree] if "label" in tree else leaves_of(tree["no"]) + leaves_of(tree["yes"])


def comparisons(tree: Tree, row: Row) -> Iterator[tuple[float, float]]:
    """Each value that is tested on the row's way to its leaf, with the threshold."""
    while "label" not in tree:
        value, threshold = row[tree["column"]], tree["threshold"]
        yield value, threshold
        tree = tree["yes" if value > threshold else "no"]


def table_comparisons(tree: Tree, rows: Rows) -> list[tuple[float, float]]:
    return [pair for row in rows for pair in comparisons(tree, row)]


def commonest(labels: Labels) -> Labels:
    counts = Counter(labels)
    most = max(counts.values(), default=0)
    return [label for label in counts if counts[label] == most]


def question_for(rows: Rows, labels: Labels, criterion: str = "gini") -> Question | None:
    """`best_question`, remembered: the known mistakes ask it of the same rows again and again."""
    try:
        return _question_for(tuple(map(tuple, rows)), tuple(labels), criterion)
    except TypeError:  # not a table, so fail as the student's own call does
        return splits.best_question(rows, labels, criterion)


@functools.lru_cache(maxsize=4096)
def _question_for(
    rows: tuple[Any, ...], labels: tuple[Any, ...], criterion: str
) -> Question | None:
    return splits.best_question(list(rows), list(labels), criterion)


def is_question(node: Any) -> bool:
    return isinstance(node, dict) and node.keys() >= QUESTION_KEYS and "label" not in node


def shape(node: Any, rows: Rows, labels: Labels) -> Any:
    """A tree, even a broken one, without what a tie or the choice of a threshold can change."""
    if not isinstance(node, dict):
        return _content(node, labels)
    if "label" in node and "column" in node:
        return "both a leaf and a question"
    if "label" in node:
        held = node["label"]
        return GOOD_LEAF if held in commonest(labels) else f"a leaf with {_content(held, labels)}"
    if not is_question(node):
        return "other keys"
    try:
        sides = plain.split_rows(rows, labels, node["column"], node["threshold"])
    except (TypeError, IndexError):
        return "a question that cannot be asked"
    where = f"column {node['column']}, {len(sides[0])} say no"
    return [where, shape(node["no"], *sides[:2]), shape(node["yes"], *sides[2:])]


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
    no_rows, no_labels, yes_rows, yes_labels = plain.split_rows(
        rows, labels, node["column"], node["threshold"]
    )
    return (
        bool(no_rows and yes_rows)
        and impurity.gini_gain(no_labels, yes_labels) >= best.gain - TOLERANCE
        and is_greedy(node["no"], no_rows, no_labels, max_depth - 1)
        and is_greedy(node["yes"], yes_rows, yes_labels, max_depth - 1)
    )


def as_grown(tree: Any, rows: Rows, labels: Labels, max_depth: int) -> Any:
    return RIGHT if is_greedy(tree, rows, labels, max_depth) else shape(tree, rows, labels)
