"""`grow_tree`: ask the best question, and again on each side."""

import random
from collections.abc import Callable, Iterator
from typing import Any

from onequestion import impurity, plain
from onequestion.authoring import AnyOf, Case, Exercise, Kind, Ladder
from onequestion.exercises.growing_a_tree.majority_label import majority_label
from onequestion.exercises.growing_a_tree.split_rows import split_rows
from onequestion.exercises.shared import ladders
from onequestion.exercises.shared.labels import crowded, false_label, only_when
from onequestion.exercises.shared.trees import (
    BARE_LABEL,
    XOR,
    as_grown,
    ask,
    draw_table,
    grown,
    leaf,
    line,
    majority_leaf,
    question_for,
    table_comparisons,
    value_kinds,
)
from onequestion.plain import Labels, Rows, Tree


def tables_to_grow(rng: random.Random) -> Iterator[Case]:
    for letters, depth in [
        ("ab", 1),
        ("aa", 2),
        ("abb", 0),
        ("abb", 2),
        ("abccb", 0),
        ("baacd", 0),
        ("abdcc", 0),
        ("a", 2),
        ("aabaa", 1),
        ("a" * 39 + "b", 1),
        ("aabcc", 1),
        ("baaccc", 1),
        ("aaabcca", 1),
        ("abacdc", 2),
        ("abaccdcd", 2),
        ("aabbccdd", 3),
        ("ababab", 5),
        ("abcaa", 1),  # entropy would choose another question
    ]:
        yield *line(letters), depth
    yield from [
        ([[3], [3], [3]], ["a", "b", "b"], 1),
        ([[3], [3], [3]], ["a", "b", "a"], 1),
        ([[3]] * 7, list("aaaabbb"), 1),
        (*line("aaaabbb"), 0),
        ([[1], [4], [4], [4]], [1, 1, 2, 2], 3),
        ([[5, 0.4], [1, 0.1], [6, 0.2], [2, 0.3]], [2, 1, 1, 2], 2),
        (XOR, ["same", "differ", "differ", "same"], 2),
        ([*XOR, [5, 1], [6, 2]], [3, 1, 1, 3, 2, 2], 3),
        ([[2], [5], [2], [6], [2]], ["a", "b", "a", "b", "a"], 1),
        ([[2], [2], [2], [5], [6]], ["a", "a", "a", "b", "b"], 0),
        ([[1], [2], [3]], [7, 0, 0], 0),
        ([[1], [2]], [False, True], 1),
        ([[1], [2]], ["a", ""], 50),
        # Not "a" and "A": given an array, `best_question` refuses those as a slip of typing.
        ([[1], [2], [3]], ["Pineapple", "apple", "Pineapple"], 1),
        ([[-1], [1]], ["a", "b"], 1),
        ([[-2], [-7]], ["a", "b"], 1),
        ([[1e-7], [3e-7]], ["a", "b"], 1),
        ([[10**9 + 1], [10**9 + 2]], ["a", "b"], 1),
        ([[4, 1], [4, 2]], ["a", "b"], 1),
    ]
    for turn, (rows, labels) in enumerate(crowded(10, columns=2)):
        yield rows, labels, 1 + turn % 3
    for size, columns, depth in ((6, 2, 2), (7, 3, 1), (8, 3, 3)):
        yield *draw_table(rng, size, columns), depth


def one_odd_row(others: int) -> Case:
    return [[1]] * others + [[2]], ["a"] * others + ["b"], 1


def compared(rows: Rows, labels: Labels, max_depth: int) -> list[tuple[float, float]]:
    return table_comparisons(grown(rows, labels, max_depth), rows)


FALSE_LABEL = false_label(lambda rows, labels, depth: labels)

grow_tree = Exercise(
    "grow_tree",
    "Grow the tree",
    3,
    reference=plain.grow_tree,
    inputs=tables_to_grow,
    builds_on=[majority_label, split_rows],
    ladders=[
        ladders.rare_class(lambda: [one_odd_row(1100)]),
        ladders.rare_class(lambda: [one_odd_row(11_000)], clue="1000"),
        # Among the cases, this one would have each of its two kinds blamed for the other.
        Ladder(FALSE_LABEL.id, FALSE_LABEL.explanation, lambda: [([[3]] * 3, [7, 0, 0], 1)]),
    ],
    meaning=as_grown,
    kinds=[
        Kind(
            "no_question_possible",
            "Rows with the same values but different labels cannot be split. `best_question` then "
            "gives `None`, and the group must become a leaf with its commonest label.",
            lambda rows, labels, depth: (
                len(set(map(tuple, rows))) < len(set(zip(map(tuple, rows), labels)))
            ),
            edge=True,
        ),
        Kind(
            "one_row",
            "Your function mishandles a table of one row, which becomes a leaf.",
            lambda rows, labels, depth: len(rows) == 1,
            edge=True,
        ),
        FALSE_LABEL,
        *value_kinds(compared),
        only_when(
            "depth_of_zero",
            "it is called with a `max_depth` of 0. That allows "
            "no question, so the tree is a single leaf with the commonest label.",
            lambda rows, labels, depth: depth == 0,
        ),
        only_when(
            "nearly_pure",
            "almost all the labels are the same. One label that differs is enough to go on asking.",
            lambda rows, labels, depth: 0 < impurity.gini(labels) < 0.1,
        ),
    ],
    forbids=["fit", "grow_forest"],
    hints=[
        "Deal with stopping first. The labels are all the same when `len(set(labels)) == 1`.",
        "Then call `best_question(rows, labels)`, stop if it is `None`, and hand its `.column` and "
        "`.threshold` to `split_rows`.",
        "Call `grow_tree` twice, once with each side's rows and labels, and `max_depth - 1` both "
        'times. Put the two results under `"no"` and `"yes"` in the dictionary that you return.',
    ],
)


def grown_until(stops: Callable[..., bool], rows: Rows, labels: Labels, depth: int) -> Tree:
    """Growing with another reason to stop, given the labels, the depth left and the best gain."""
    best: Any = question_for(rows, labels)
    if best is None or stops(labels, depth, best.gain):
        return majority_leaf(labels)
    lists = plain.split_rows(rows, labels, best.column, best.threshold)
    no, yes = (grown_until(stops, *table, depth - 1) for table in (lists[:2], lists[2:]))
    return ask(best.column, best.threshold, no, yes)


def rebuilt(tree: Tree, change: Callable[[Tree], Tree]) -> Tree:
    """The tree with each question changed, from the leaves up."""
    if "label" in tree:
        return tree
    return change(tree | {side: rebuilt(tree[side], change) for side in ("no", "yes")})


@grow_tree.mistake(
    "A group with only one class is split further. `best_question` still finds a question there, "
    "with a gain of 0, so test for a pure group yourself."
)
def pure_group_split(*case: Any) -> Tree:
    return grown_until(lambda labels, depth, gain: depth == 0, *case)


@grow_tree.mistake("The tree grows past `max_depth`. Nothing stops it when that reaches 0.")
def depth_ignored(rows: Rows, labels: Labels, max_depth: int) -> Tree:
    return grown(rows, labels, len(rows))


@grow_tree.mistake(
    "The tree grows past `max_depth`, because the limit never comes down. One question has just "
    "been asked, so each side is allowed one fewer."
)
def depth_not_reduced(rows: Rows, labels: Labels, max_depth: int) -> Tree:
    return grown(rows, labels, len(rows) if max_depth else 0)


@grow_tree.mistake(
    "The tree asks one question more than `max_depth` allows. At 0 it must be a leaf."
)
def one_level_too_deep(rows: Rows, labels: Labels, max_depth: int) -> Tree:
    return grown(rows, labels, max_depth + 1)


@grow_tree.mistake(
    "The tree stops one question early. A `max_depth` of 1 still allows one question."
)
def one_level_too_shallow(rows: Rows, labels: Labels, max_depth: int) -> AnyOf:
    return AnyOf(
        grown(rows, labels, max_depth - 1 if max_depth else at_0) for at_0 in (0, len(rows))
    )


@grow_tree.mistake(
    "Both sides become leaves straight away. Each may need questions of its own, so let "
    "`grow_tree` grow them."
)
def asks_only_once(rows: Rows, labels: Labels, max_depth: int) -> Tree:
    return grown(rows, labels, min(max_depth, 1))


@grow_tree.mistake(
    "A leaf takes the first label of its list. That is safe for a pure group, but a group that is "
    "stopped while still mixed needs its commonest label."
)
def leaf_not_the_majority(rows: Rows, labels: Labels, max_depth: int) -> Tree:
    return grown(rows, labels, max_depth, end=lambda labels: leaf(labels[0]))


@grow_tree.mistake(BARE_LABEL)
def label_for_leaf(rows: Rows, labels: Labels, max_depth: int) -> Any:
    return grown(rows, labels, max_depth, end=plain.majority_label)


@grow_tree.mistake('The `"no"` and `"yes"` sides have changed places. `split_rows` gives no first.')
def sides_swapped(rows: Rows, labels: Labels, max_depth: int) -> Tree:
    tree = grown(rows, labels, max_depth)
    return rebuilt(tree, lambda node: node | {"no": node["yes"], "yes": node["no"]})


@grow_tree.mistake(
    "Each side is grown from all the rows, so the same question is found again. Pass each side "
    "only the rows and labels that went its way."
)
def whole_table_passed_down(rows: Rows, labels: Labels, max_depth: int) -> Tree:
    root, tree = grown(rows, labels, 1), majority_leaf(labels)
    for _ in range(min(max_depth, 6) if "column" in root else 0):
        tree = root | {"no": tree, "yes": tree}
    return tree


@grow_tree.mistake(
    "Growth stops when the best question gains nothing. As XOR shows, the questions after it may "
    "gain a great deal, so a mixed group should be split all the same.",
    minor=True,
)
def stops_at_zero_gain(*case: Any) -> Tree:
    return grown_until(lambda labels, depth, gain: gain < 1e-12 or depth == 0, *case)


@grow_tree.mistake(
    "A question whose two leaves have the same label is replaced by one leaf. That is pruning, "
    "which comes later. Here the question stays.",
    minor=True,
)
def equal_leaves_merged(rows: Rows, labels: Labels, max_depth: int) -> Tree:
    tree = grown(rows, labels, max_depth)
    return rebuilt(tree, lambda node: node["no"] if node["no"] == node["yes"] else node)
