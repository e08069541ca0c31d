"""`predict`: follow a tree from its root to a leaf."""

import random
from collections.abc import Callable, Iterator
from typing import Any

from onequestion import plain
from onequestion.authoring import AnyOf, Case, Exercise, Kind
from onequestion.exercises.shared.labels import FALSE_AND_TRUE, false_label
from onequestion.exercises.shared.trees import (
    AROUND_A_THRESHOLD,
    ask,
    comparisons,
    leaf,
    value_kinds,
)
from onequestion.plain import Row, Tree


def walks(rng: random.Random) -> Iterator[Case]:
    yield from [(leaf("a"), [4]), (leaf("b"), [1, 7])]
    yield from ((ask(0, 5, "low", "high"), [value]) for value in (2, 8, 5))
    yield from ((ask(1, 2.5, "a", "b"), row) for row in ([9, 1], [0, 2.7], [3, 2.5]))
    yield from ((ask(2, 0.5, "a", "b"), row) for row in ([3, 1, 0.25], [0, 0, 1]))
    for below, threshold, above in AROUND_A_THRESHOLD:
        sides = ask(1, threshold, "a", "b"), ask(1, threshold, "c", "d")
        yield ask(0, threshold, *sides), [below, above]
    for false, true in FALSE_AND_TRUE:
        yield from ((ask(0, 3, true, false), [4]), (ask(0, 3, false, true), [2]))
    # Labels that are also keys, that tidying would change, or that are not text.
    for no, yes in (("yes", "no"), ("column", "label"), ("Not repaid ", " A"), (-1, 1000)):
        yield from ((ask(0, 3, no, yes), [value]) for value in (2, 4))
    yield ask(0, 3, False, True), [4]
    yield from ((ask(11, 5, "a", "b"), [10 - last] * 11 + [last]) for last in (2, 8))
    ladder = leaf("top")
    for rung in range(24, 0, -1):
        ladder = ask(0, rung, f"rung {rung}", ladder)
    yield from ((ladder, [value]) for value in (12.5, 30))
    fork = ask(1, 10, ask(0, 3, "a", "b"), ask(2, 20, "c", "d"))
    for row in ([2, 6, 30], [5, 1, 0], [30, 25, 12], [1, 11, 21], [3, 9, 0], [40, 10, 25]):
        yield fork, row
    chain = ask(0, 1, "a", ask(1, 6, ask(2, 2, "b", ask(0, 7, ask(1, 3, "c", "d"), "e")), "f"))
    yield from ((chain, row) for row in ([4, 5, 1], [8, 2, 3], [5, 2, 9], [6, 4, 4]))
    for tree in (fork, chain) * 3:
        yield tree, [rng.randint(1, 12), rng.randint(1, 14), rng.randint(1, 30)]


predict = Exercise(
    "predict",
    "Follow the questions",
    2,
    reference=plain.predict,
    inputs=walks,
    kinds=[
        Kind(
            "tree_of_one_leaf",
            "Your function mishandles a tree that is a single leaf. Look for a leaf before you "
            "look for a question.",
            lambda tree, row: "label" in tree,
            edge=True,
        ),
        false_label(lambda tree, row: [plain.predict(tree, row)]),
        *value_kinds(comparisons),
    ],
    hints=[
        'There are two cases. If `"label" in tree`, it is a leaf and you have the answer.',
        'Otherwise compare `row[tree["column"]]` with `tree["threshold"]`, to choose a side.',
        "That side is a tree too. Call `predict` on it, and return what that call returns.",
    ],
)

AT_LEAST = (
    "A value equal to the threshold is sent to the yes side. The question is `value > threshold`, "
    "so such a value answers no."
)
EQUAL_LOST = (
    "A value equal to the threshold goes to neither side. Whatever is not above it answers no."
)


def follow(tree: Tree, says_yes: Callable[[Tree], bool]) -> Any:
    while "label" not in tree:
        tree = tree["yes" if says_yes(tree) else "no"]
    return tree["label"]


@predict.mistake(AT_LEAST, minor=True)
def at_least_for_above(tree: Tree, row: Row) -> Any:
    return follow(tree, lambda node: row[node["column"]] >= node["threshold"])


@predict.mistake(EQUAL_LOST, minor=True)
def equal_value_lost(tree: Tree, row: Row) -> Any:
    lost = any(value == threshold for value, threshold in comparisons(tree, row))
    return None if lost else plain.predict(tree, row)


@predict.mistake('The row goes down the wrong side. A value above the threshold follows `"yes"`.')
def sides_swapped(tree: Tree, row: Row) -> Any:
    return follow(tree, lambda node: row[node["column"]] <= node["threshold"])


predict.version_of("sides_swapped")(
    lambda tree, row: follow(tree, lambda node: row[node["column"]] < node["threshold"])
)


@predict.mistake(
    "The column's number is compared with the threshold. Compare the row's value there."
)
def column_number_compared(tree: Tree, row: Row) -> Any:
    return follow(tree, lambda node: node["column"] > node["threshold"])


@predict.mistake(
    'The first value of the row is always tested. Each question names its own `"column"`.'
)
def first_column_only(tree: Tree, row: Row) -> Any:
    return follow(tree, lambda node: row[0] > node["threshold"])


@predict.mistake("This is the whole leaf. Return the label that it holds.")
def leaf_for_label(tree: Tree, row: Row) -> Tree:
    return leaf(plain.predict(tree, row))


@predict.mistake(
    "Your function returns `None` unless the tree is a single leaf. If it calls itself, the label "
    "gets back to the top only when every such call has a `return` in front of it."
)
def result_not_passed_back(tree: Tree, row: Row) -> Any:
    return tree.get("label")


@predict.mistake(
    'This is the answer to a question. `"yes"` and `"no"` name the sides to follow; the prediction '
    "is the label of the leaf at the end."
)
def answer_for_label(tree: Tree, row: Row) -> Any:
    if "label" in tree:
        return tree["label"]
    return "yes" if row[tree["column"]] > tree["threshold"] else "no"


@predict.mistake(
    "Your function stops after one question. A side can be another question, to any depth, so "
    "keep going until you reach a leaf."
)
def stops_too_soon(tree: Tree, row: Row) -> Any:
    return tree["label"] if "label" in tree else tree[answer_for_label(tree, row)]["label"]


@predict.version_of("stops_too_soon")
def side_returned(tree: Tree, row: Row) -> AnyOf:
    side = tree if "label" in tree else tree[answer_for_label(tree, row)]
    return AnyOf([side, side.get("label")])


@predict.mistake(
    'Your function reads `"label"` from a question, and only a leaf has one. `"label" in tree` '
    "tells the two apart without reading it; go on for as long as that is false."
)
def label_of_a_question(tree: Tree, row: Row) -> Any:
    return tree["label"]


@predict.mistake(
    "Your function reaches a leaf and treats it as a question. A leaf is a dictionary too: it is "
    'the one that has the key `"label"`. Look for that before every question, and return its '
    "label there."
)
def leaf_not_noticed(tree: Tree, row: Row) -> Any:
    return leaf_for_label(tree, row)["column"]


@predict.mistake(
    "The first question's column is tested at every question. Each names its own, so look the "
    "value up again after every step down."
)
def column_read_once(tree: Tree, row: Row) -> Any:
    return follow(tree, lambda node: row[tree["column"]] > node["threshold"])
