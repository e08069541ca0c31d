"""Lesson 6's `grow_tree`: ask the best question, and again on each side."""

import functools
import random
from collections.abc import Iterator
from typing import Any

from onequestion import plain
from onequestion.exercises.cases import awkward_inputs as awkward
from onequestion.exercises.cases.tree_shapes import (
    as_grown,
    ask,
    draw_table,
    leaf,
    line,
    question_for,
    table_comparisons,
)
from onequestion.exercises.functions.majority_label import majority_label
from onequestion.exercises.functions.split_rows import split_rows
from onequestion.impurity import gini
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import AnyOf, Case, Kind, Step
from onequestion.plain import Labels, Rows, Tree

XOR: Rows = [[1, 1], [1, 2], [2, 1], [2, 2]]
DEEPEST = 6  # no case needs more, and a mistake that ignores the limit must still end


def tables_to_grow(rng: random.Random) -> Iterator[Case]:
    for letters, depth in [
        ("ab", 1),
        ("aa", 2),
        ("abb", 0),
        ("abb", 2),
        ("abccb", 0),
        ("baacd", 0),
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
    for size, columns, depth in ((6, 2, 2), (7, 3, 1), (8, 3, 3)):
        yield *draw_table(rng, size, columns), depth


def compared(rows: Rows, labels: Labels, max_depth: int) -> list[tuple[float, float]]:
    return table_comparisons(growing(rows, labels, max_depth), rows)


grow_tree = Exercise(
    "grow_tree",
    "Grow the tree",
    3,
    reference=plain.grow_tree,
    inputs=tables_to_grow,
    builds_on=[majority_label, split_rows],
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
        awkward.false_label(lambda rows, labels, depth: labels),
        awkward.alike_labels(lambda rows, labels, depth: labels),
        *awkward.value_kinds(compared),
        Kind(
            "depth_of_zero",
            "Your function goes wrong only when it is called with a `max_depth` of 0. That allows "
            "no question, so the tree is a single leaf with the commonest label.",
            lambda rows, labels, depth: depth == 0,
        ),
        Kind(
            "nearly_pure",
            "Your function goes wrong only when almost all the labels are the same. One label "
            "that differs is enough to go on asking.",
            lambda rows, labels, depth: 0 < gini(labels) < 0.1,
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


def majority_leaf(labels: Labels) -> Tree:
    return leaf(plain.majority_label(labels))


def question_node(question: Any, no: Any, yes: Any, labels: Labels) -> Tree:
    return {"column": question.column, "threshold": question.threshold, "no": no, "yes": yes}


@grow_tree.recipe
def growing(
    rows: Rows,
    labels: Labels,
    max_depth: int,
    is_pure: Step = lambda labels, depth: len(set(labels)) == 1,
    is_deep: Step = lambda depth: depth == 0,
    find: Step = question_for,
    is_useless: Step = lambda question: False,
    end: Step = majority_leaf,
    pure_end: Step | None = None,
    sides: Step = lambda lists, rows, labels: lists,
    depths: Step = lambda depth: (depth - 1, depth - 1),
    child: Step = lambda grow, rows, labels, depth: grow(rows, labels, depth),
    node: Step = question_node,
) -> Any:
    def grow(rows: Rows, labels: Labels, depth: int, level: int = 0) -> Any:
        if is_pure(labels, depth):
            return (pure_end or end)(labels)
        if is_deep(depth) or level > DEEPEST:
            return end(labels)
        question = find(rows, labels)
        if question is None or is_useless(question):
            return end(labels)
        lists = plain.split_rows(rows, labels, question.column, question.threshold)
        lists, (no_depth, yes_depth) = sides(lists, rows, labels), depths(depth)
        deeper = functools.partial(grow, level=level + 1)
        no, yes = child(deeper, *lists[:2], no_depth), child(deeper, *lists[2:], yes_depth)
        return node(question, no, yes, labels)

    return grow(rows, labels, max_depth)


def renamed(tree: Tree, **names: str) -> Tree:
    return {names.get(key, key): value for key, value in tree.items()}


def bare(labels: Labels) -> Any:
    return plain.majority_label(labels)


slip = grow_tree.slip
slip(
    "pure_group_split",
    "A group with only one class is split further. `best_question` still finds a question there, "
    "with a gain of 0, so test for a pure group yourself.",
    {"is_pure": lambda labels, depth: False},
    {"is_pure": lambda labels, depth: False, "find": lambda *table: _trusted(question_for(*table))},
)
slip(
    "both_reasons_needed",
    "Growth stops only when a group is pure and the depth has run out as well. Either is reason "
    "enough: join them with `or`.",
    {
        "is_pure": lambda labels, depth: len(set(labels)) == 1 and depth == 0,
        "is_deep": lambda depth: False,
    },
)
slip(
    "never_asks",
    "The tree is always a single leaf. Check the test for stopping: it should be true only for a "
    "pure group, a depth of 0, or no possible question.",
    {"is_pure": lambda labels, depth: True},
)
slip(
    "stops_at_zero_gain",
    "Growth stops when the best question gains nothing. As XOR shows, the questions after it may "
    "gain a great deal, so a mixed group should be split all the same.",
    {"is_useless": lambda question: question.gain < 1e-12},
    minor=True,
)
slip(
    "column_zero_refused",
    "A question about column 0 is taken for no question, because `if` treats 0 as false. Test the "
    "question itself with `is None`.",
    {"is_useless": lambda question: not question.column},
)
slip(
    "depth_ignored",
    "The tree grows past `max_depth`. Nothing stops it when that reaches 0.",
    {"is_deep": lambda depth: False},
)
slip(
    "depth_not_reduced",
    "The tree grows past `max_depth`, because the limit never comes down. One question has just "
    "been asked, so each side is allowed one fewer.",
    {"depths": lambda depth: (depth, depth)},
)
slip(
    "depth_reduced_on_one_side",
    "One side grows past `max_depth`. Both sides are allowed one question fewer.",
    {"depths": lambda depth: (depth - 1, depth)},
    {"depths": lambda depth: (depth, depth - 1)},
)
slip(
    "depth_reduced_twice",
    "The depth comes down by two for a side. Both sides stand one level below this question, so "
    "both get the same limit, one fewer than it had.",
    *(
        {"depths": lambda depth, a=a, b=b: (depth - a, depth - b)} | stop
        for a, b in ((1, 2), (2, 1), (2, 2))
        for stop in ({}, {"is_deep": lambda depth: depth <= 0})
    ),
)
slip(
    "one_level_too_deep",
    "The tree asks one question more than `max_depth` allows. Stop at 0, not below it.",
    {"is_deep": lambda depth: depth < 0},
)
slip(
    "one_level_too_shallow",
    "The tree stops one question early. A `max_depth` of 1 still allows one question.",
    {"is_deep": lambda depth: depth <= 1},
    {"is_deep": lambda depth: depth == 1},
)
slip(
    "leaf_not_the_majority",
    "A leaf takes the label at one end of its list. That is safe for a pure group, but a group "
    "that is stopped while still mixed needs its commonest label.",
    {"end": lambda labels: leaf(labels[0])},
    {"end": lambda labels: leaf(labels[-1])},
)
slip(
    "leaf_has_largest_label",
    "A leaf takes the label that sorts last. `max` compares the labels themselves, and a leaf "
    "needs the commonest.",
    {"end": lambda labels: leaf(max(labels))},
)
slip(
    "label_for_leaf",
    'A bare label stands where a leaf should be. A leaf is a dictionary with the key `"label"`.',
    {"end": bare},
    {"pure_end": bare},
    {"end": bare, "pure_end": majority_leaf},
)
slip(
    "list_in_leaf",
    "A leaf holds a list. It should hold a single label, the commonest.",
    {"end": leaf},
    {"pure_end": leaf},
)
slip(
    "leaf_not_returned",
    "`None` stands where a leaf should be. When growth stops, make a leaf and return it.",
    {"end": lambda labels: None},
    {"pure_end": lambda labels: None},
    {"end": lambda labels: None, "pure_end": majority_leaf},
)
slip(
    "leaf_key_misnamed",
    'A leaf must be a dictionary whose key is exactly `"label"`, or `predict` cannot read it.',
    {"end": lambda labels: renamed(majority_leaf(labels), label="leaf")},
    {"end": lambda labels: {bare(labels)}},
)
slip(
    "majority_label_not_called",
    "A leaf holds the function `majority_label` itself. Call it, with the labels in brackets.",
    {"end": lambda labels: leaf(bare)},
)
slip(
    "question_keys_misnamed",
    'A question needs all four keys, spelt exactly `"column"`, `"threshold"`, `"no"` and `"yes"`.',
    {"node": lambda *parts: renamed(question_node(*parts), no="left", yes="right")},
)
slip(
    "label_on_a_question",
    'A question has a `"label"` key too, so `predict` would take it for a leaf.',
    {"node": lambda *parts: question_node(*parts) | majority_leaf(parts[-1])},
)
slip(
    "question_not_returned",
    "A leaf comes back, but a question does not. After growing the two sides, return the "
    "dictionary that holds them.",
    {"node": lambda *parts: None},
)
slip(
    "sides_without_question",
    "The two sides come back without the question between them. Return one dictionary, with the "
    "column, the threshold and both sides.",
    {"node": lambda question, no, yes, labels: (no, yes)},
)
slip(
    "sides_swapped",
    'The `"no"` and `"yes"` sides have changed places. `split_rows` returns the no side first.',
    {"node": lambda question, no, yes, labels: question_node(question, yes, no, labels)},
)
slip(
    "question_fields_mixed_up",
    'A question\'s `"column"` and `"threshold"` do not hold its `.column` and `.threshold`.',
    {"node": lambda q, no, yes, labels: ask(q.threshold, q.column, no, yes)},
    {"node": lambda q, no, yes, labels: ask(q.column, q.gain, no, yes)},
)
slip(
    "same_side_twice",
    "Both sides are grown from the same side's rows. Each needs its own rows and labels.",
    {"sides": lambda lists, rows, labels: lists[:2] * 2},
    {"sides": lambda lists, rows, labels: lists[2:] * 2},
)
slip(
    "whole_table_passed_down",
    "Each side is grown from all the rows, so the same question is found again. Pass each side "
    "only the rows and labels that went its way.",
    {"sides": lambda lists, rows, labels: (rows, labels) * 2},
)
slip(
    "rows_and_labels_apart",
    "A side's rows are passed on with labels that are not theirs. `split_rows` returns the no "
    "side's rows, its labels, the yes side's rows and its labels, in that order.",
    {"sides": lambda lists, rows, labels: (lists[0], labels, lists[2], labels)},
    {"sides": lambda lists, rows, labels: (rows, lists[1], rows, lists[3])},
    {"sides": lambda lists, rows, labels: (lists[0], lists[2], lists[1], lists[3])},
    {"sides": lambda lists, rows, labels: (lists[0], lists[3], lists[2], lists[1])},
    {"sides": lambda lists, rows, labels: (lists[0], lists[1], lists[2], lists[1])},
    {"sides": lambda lists, rows, labels: (lists[0], lists[3], lists[2], lists[3])},
)
slip(
    "asks_only_once",
    "Both sides become leaves straight away. Each may need questions of its own, so let "
    "`grow_tree` grow them.",
    {"child": lambda grow, rows, labels, depth: majority_leaf(labels)},
)
slip(
    "rows_for_side",
    'A list stands under `"no"` and `"yes"`. Each should hold the tree that is grown from it.',
    {"child": lambda grow, rows, labels, depth: rows},
)
slip(
    "question_taken_apart",
    "`best_question` returns one object, not a tuple or a dictionary. Read its parts with a dot: "
    "`question.column` and `question.threshold`.",
    {"find": lambda rows, labels: _unpacked(question_for(rows, labels))},
    {"find": lambda rows, labels: _indexed(question_for(rows, labels))},
)
grow_tree.rare_slip(
    "equal_leaves_merged",
    "A question whose two leaves have the same label is replaced by one leaf. That is pruning, "
    "which comes later. Here the question stays.",
    minor=True,
    node=lambda q, no, yes, labels: (
        no if "label" in no and no == yes else question_node(q, no, yes, labels)
    ),
)
grow_tree.rare_slip(
    "threshold_made_whole",
    "The threshold is stored as a whole number, which can send rows the other way. Keep it exactly "
    "as `best_question` gives it.",
    node=lambda q, no, yes, labels: ask(q.column, int(q.threshold), no, yes),
)
grow_tree.also(
    "threshold_made_whole", node=lambda q, no, yes, _: ask(q.column, round(q.threshold), no, yes)
)
grow_tree.rare_slip(
    "purity_from_two_labels",
    "A group is taken for pure when two of its labels agree. All of them must.",
    is_pure=lambda labels, depth: labels[0] == labels[-1],
)
grow_tree.also("purity_from_two_labels", is_pure=lambda labels, depth: len(set(labels[:2])) == 1)
grow_tree.rare_slip(
    "small_groups_not_split",
    "A mixed group becomes a leaf because it is small. Even two rows can be asked a question.",
    is_pure=lambda labels, depth: len(set(labels)) == 1 or len(labels) <= 2,
)
for few in (3, 4):
    grow_tree.also(
        "small_groups_not_split",
        is_pure=lambda labels, depth, few=few: len(set(labels)) == 1 or len(labels) <= few,
    )
grow_tree.rare_slip(
    "entropy_for_gini",
    "The questions are chosen by entropy. Leave `best_question` to use the Gini impurity.",
    find=lambda rows, labels: question_for(rows, labels, "entropy"),
)
grow_tree.rare_slip(
    "label_as_text",
    'A leaf\'s label is turned into text, so the number 1 becomes `"1"`. Keep it as it is.',
    end=lambda labels: leaf(str(bare(labels))),
)
grow_tree.rare_slip(
    "leaf_has_middle_label",
    "A leaf takes the middle one of its sorted labels, which is sure to be the commonest only when "
    "one class has more than half. Use `majority_label`.",
    end=lambda labels: leaf(sorted(labels)[len(labels) // 2]),
)


@grow_tree.mistake(
    "A leaf takes the commonest label of the whole table. It needs the commonest among the rows "
    "that reach it."
)
def leaf_from_whole_table(rows: Rows, labels: Labels, max_depth: int) -> Any:
    whole = majority_leaf(labels)
    return AnyOf(
        growing(rows, labels, max_depth, end=lambda _: whole, pure_end=pure_end)
        for pure_end in (None, majority_leaf)
    )


def _unpacked(question: Any) -> Any:
    column, threshold = question
    return column


def _indexed(question: Any) -> Any:
    return question[0]


def _trusted(question: Any) -> Any:
    return question if question.column >= 0 else None
