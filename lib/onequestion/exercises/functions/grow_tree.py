"""Lesson 6's `grow_tree`: ask the best question, and again on each side."""

import functools
import random
from collections.abc import Iterator
from typing import Any

from onequestion import plain
from onequestion.exercises.cases.tree_shapes import (
    as_grown,
    ask,
    draw_table,
    leaf,
    line,
    question_for,
)
from onequestion.exercises.functions.majority_label import majority_label
from onequestion.exercises.functions.split_rows import split_rows
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import Case, Kind, Step
from onequestion.plain import Labels, Rows, Tree

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]]
DEEPEST = 6  # no case needs more, and a mistake that ignores the limit must still end


def tables_to_grow(rng: random.Random) -> Iterator[Case]:
    for letters, depth in [
        ("ab", 1),
        ("aa", 2),
        ("abb", 0),
        ("abb", 2),
        ("abccb", 0),
        ("aabcc", 1),
        ("baaccc", 1),
        ("aaabcca", 1),
        ("abacdc", 2),
        ("abaccdcd", 2),
        ("aabbccdd", 3),
        ("ababab", 3),
        ("ababab", 5),
    ]:
        yield *line(letters), depth
    yield from [
        ([[3], [3], [3]], ["a", "b", "b"], 1),
        ([[1], [4], [4], [4]], [1, 1, 0, 0], 3),
        ([[5, 0.4], [1, 0.1], [6, 0.2], [2, 0.3]], [True, False, False, True], 2),
        (XOR, ["same", "differ", "differ", "same"], 2),
        ([*XOR, [5, 0], [6, 1]], [0, 1, 1, 0, 2, 2], 3),
    ]
    for size, columns, depth in ((6, 2, 2), (7, 3, 1), (8, 3, 3)):
        yield *draw_table(rng, size, columns), depth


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
            lambda rows, labels, depth: len(set(map(tuple, rows))) < len(rows),
            edge=True,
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


def _unpacked(question: Any) -> Any:
    column, threshold = question
    return column


def _indexed(question: Any) -> Any:
    return question[0]


def _trusted(question: Any) -> Any:
    return question if question.column >= 0 else None
