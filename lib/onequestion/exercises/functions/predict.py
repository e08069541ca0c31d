"""Lesson 6's `predict`: follow a tree from its root to a leaf."""

import functools
import itertools
import operator
import random
from collections.abc import Iterator
from typing import Any

from onequestion import plain
from onequestion.exercises.cases import awkward_inputs as awkward
from onequestion.exercises.cases.tree_shapes import ask, comparisons, leaf
from onequestion.exercises.slips.loop_slips import (
    EQUAL_LOST,
    declare_question_slips,
)
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import Case, Kind, Step
from onequestion.plain import Row, Tree


def walks(rng: random.Random) -> Iterator[Case]:
    yield from [(leaf("a"), [4]), (leaf("b"), [1, 7])]
    yield from ((ask(0, 5, "low", "high"), [value]) for value in (2, 8, 5))
    yield from ((ask(1, 2.5, "a", "b"), row) for row in ([9, 1], [0, 2.7], [3, 2.5]))
    yield from ((ask(2, 0.5, "a", "b"), row) for row in ([3, 1, 0.25], [0, 0, 1]))
    for below, threshold, above in awkward.AROUND_A_THRESHOLD:
        sides = ask(1, threshold, "a", "b"), ask(1, threshold, "c", "d")
        yield ask(0, threshold, *sides), [below, above]
    for false, true in awkward.FALSE_AND_TRUE:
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
        awkward.false_label(lambda tree, row: [plain.predict(tree, row)]),
        *awkward.value_kinds(comparisons),
        Kind(
            "deep_tree",
            "Your function goes wrong only on a very deep tree. Keep going until you reach a leaf, "
            "however many questions that takes.",
            lambda *case: len(list(comparisons(*case))) > 10,
        ),
        Kind(
            "number_labels",
            "Your function goes wrong only when the label is a number or a boolean. Return what "
            "the leaf holds, as it is.",
            lambda *case: not isinstance(plain.predict(*case), str),
        ),
        Kind(
            "label_like_a_key",
            'Your function goes wrong only when a label is a word such as "yes" or "label". Do not '
            "confuse what a leaf holds with the keys of the dictionaries.",
            lambda *case: plain.predict(*case) in ("yes", "no", "column", "label"),
        ),
    ],
    hints=[
        'There are two cases. If `"label" in tree`, it is a leaf and you have the answer.',
        'Otherwise compare `row[tree["column"]]` with `tree["threshold"]`, to choose a side.',
        "That side is a tree too. Call `predict` on it, and return what that call returns.",
    ],
)


@predict.recipe
def walking(
    tree: Tree,
    row: Row,
    is_leaf: Step = lambda node, depth: "label" in node,
    column: Step = lambda node, root, depth: node["column"],
    value: Step = operator.getitem,
    threshold: Step = lambda node, root: node["threshold"],
    says_yes: Step = operator.gt,
    side: Step = lambda yes: "yes" if yes else "no",
    result: Step = lambda node, answers: node["label"],
) -> Any:
    node = tree
    answers: list[bool] = []
    while not is_leaf(node, len(answers)):
        tested = value(row, column(node, tree, len(answers)))
        answers.append(says_yes(tested, threshold(node, tree)))
        if answers[-1] is None:
            return None
        node = node[side(answers[-1])]
    return result(node, answers)


def stops_after(questions: int) -> Step:
    return lambda node, depth: "label" in node or depth == questions


def label_or_node(node: Tree, answers: list[bool]) -> Any:
    return node.get("label", node)


slip = predict.slip
declare_question_slips(predict)
slip(
    "equal_value_lost",
    EQUAL_LOST,
    minor=True,
    says_yes=lambda value, threshold: None if value == threshold else value > threshold,
)
slip(
    "sides_swapped",
    'The row goes down the wrong side. A value above the threshold follows `"yes"`.',
    side=lambda yes: "no" if yes else "yes",
)
slip(
    "one_side_always",
    "The row takes the same side whatever it answers. Check that each side has its own branch of "
    "the `if`, and that the second does not undo the first.",
    side=lambda yes: "no",
)
predict.also("one_side_always", side=lambda yes: "yes")
slip(
    "leaf_for_label",
    "This is the whole leaf. Return the label that it holds.",
    result=lambda node, answers: node,
)
slip(
    "result_not_passed_back",
    "The function calls itself but drops what that call returns, so the label never gets back to "
    "the top. Every such call needs a `return` in front of it.",
    result=lambda node, answers: None if answers else node["label"],
)
for dropped in (False, True):
    predict.version_of("result_not_passed_back")(
        predict.cooked(
            {"result": lambda node, said, d=dropped: None if d in said else node["label"]}
        )
    )
slip(
    "answer_for_label",
    'This is the answer to a question. `"yes"` and `"no"` name the sides to follow; the prediction '
    "is the label of the leaf at the end.",
    is_leaf=stops_after(1),
    result=lambda node, answers: ("no", "yes")[answers[0]] if answers else node["label"],
)


@predict.version_of("answer_for_label")
def first_answer(tree: Tree, row: Row) -> Any:
    return tree["label"] if "label" in tree else row[tree["column"]] > tree["threshold"]


slip(
    "stops_too_soon",
    "Your function stops after a fixed number of questions. A side can be another question, to any "
    "depth, so keep going until you reach a leaf.",
    is_leaf=stops_after(1),
)
for questions, ending in itertools.product(
    (1, 2, 3),
    (
        lambda node, answers: node["label"],
        lambda node, answers: node,
        lambda node, answers: node.get("label"),
        label_or_node,
    ),
):
    predict.also("stops_too_soon", is_leaf=stops_after(questions), result=ending)


def one_side_ends(tree: Tree, row: Row, ends: str) -> Any:
    while "label" not in tree:
        side = "yes" if row[tree["column"]] > tree["threshold"] else "no"
        tree = leaf(tree[side]["label"]) if side == ends else tree[side]
    return tree["label"]


for ends in ("no", "yes"):
    predict.version_of("stops_too_soon")(functools.partial(one_side_ends, ends=ends))
predict.version_of("stops_too_soon")(
    lambda tree, row: None if "label" in tree else walking(tree, row, is_leaf=stops_after(1))
)
slip(
    "label_of_a_question",
    'Your function reads `"label"` from a question, and only a leaf has one. `"label" in tree` '
    "tells the two apart without reading it; go on for as long as that is false.",
    is_leaf=lambda node, depth: node["label"] is not None,
)
slip(
    "leaf_not_noticed",
    "Your function reaches a leaf and treats it as a question. A leaf is a dictionary too: it is "
    'the one that has the key `"label"`. Look for that before every question, and return its '
    "label there.",
    is_leaf=lambda node, depth: False,
)
for key in ("threshold", "yes", "no"):
    predict.also("leaf_not_noticed", is_leaf=lambda node, depth, key=key: node[key] is None)
slip(
    "root_column_reused",
    "Every question is asked about the root's column. Read the column afresh at each question.",
    column=lambda node, root, depth: root["column"],
)
slip(
    "root_threshold_reused",
    "Every question uses the root's threshold. Read the threshold afresh at each question.",
    threshold=lambda node, root: root["threshold"],
)
slip(
    "first_column_only",
    'The first value of the row is always tested. Each question names its own `"column"`.',
    column=lambda node, root, depth: 0,
)
slip(
    "columns_in_turn",
    'The columns are tested one after another. Each question names its own `"column"`.',
    column=lambda node, root, depth: depth,
)
predict.rare_slip(
    "column_zero_refused",
    "A question about column 0 is taken for a leaf, because `if` treats 0 as false. Test whether "
    "a key is there, not what it holds.",
    is_leaf=lambda node, depth: not node.get("column"),
)
predict.rare_slip(
    "label_changed",
    "The label is turned into text or tidied. Return what the leaf holds, as it is.",
    result=lambda node, answers: str(node["label"]),
)
for tidy in (str.lower, str.strip, lambda text: text.strip().lower()):
    predict.also(
        "label_changed",
        result=lambda node, answers, tidy=tidy: (
            tidy(node["label"]) if isinstance(node["label"], str) else node["label"]
        ),
    )
