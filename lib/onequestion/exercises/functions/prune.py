"""Lesson 7's `prune`: turn a branch into a leaf when its questions do not pay their way."""

import operator
import random
from collections.abc import Iterator
from typing import Any

from onequestion import plain
from onequestion.exercises.cases import awkward_inputs as awkward
from onequestion.exercises.cases.tree_shapes import (
    GOOD_LEAF,
    RIGHT,
    draw_table,
    is_question,
    leaf,
    leaves_of,
    line,
    shape,
    table_comparisons,
)
from onequestion.exercises.functions.grow_tree import DEEPEST, XOR, growing, majority_leaf
from onequestion.exercises.functions.majority_label import majority_label
from onequestion.exercises.functions.predict import predict
from onequestion.exercises.functions.split_rows import split_rows
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import AnyOf, Case, Kind, Step
from onequestion.marking.values import TOLERANCE
from onequestion.plain import Labels, Rows, Tree


def trees_to_prune(rng: random.Random) -> Iterator[Case]:
    tables = [
        (line("aa"), 0.5),
        (line("abb"), 0.5),
        (line("abb"), 1.5),
        (line("aab"), 1),
        (line("aba"), 0),
        (line("aabbb"), 1.5),
        (line("abbba"), 0.7),
        (line("ababa"), 0.6),
        (line("aabaa"), 0.4),
        (line("aaabbcb"), 1.2),
        (line("bcbbaaa"), 1.2),
        (line("aabaccdc"), 1.2),
        (line("aabbcc"), 2.5),
        (line("aabbbaa"), 1.3),
        (line("aaabbbccd"), 1.4),
        (line("aaaabbbbcb"), 2.2),
    ]
    tables += [(line("abb"), price) for price in (0.999999, 1.000001, 10**9)]
    tables += [
        (([[1], [2], [3]], [true, false, false]), 1.5) for false, true in awkward.FALSE_AND_TRUE
    ]
    tables += [
        (([[1], [2], [3]], [0, 1, 1]), 0.5),
        (([[1], [2], [3]], [2, 1000, 1000]), 1.5),
        (([[1], [2], [3]], ["a", "A", "A"]), 0.5),
        (([[1], [2], [3]], ["a", "A", "A"]), 1.5),
        (([[-1], [1], [2]], list("abb")), 0.5),
        (([[-1], [1], [2]], list("abb")), 1.5),
        ((XOR, list("abba")), 0.9),
        (line("ab"), 0.5),
        (line("aabbb"), 0.1),
        (line("aabaa"), 0.7),
        (([[1e-7], [3e-7], [1]], list("abb")), 0.5),
        (([[1], [1], [1], [2], [2]], list("aaabb")), 1.5),
        (([[1], [1], [1], [2], [2]], list("abbaa")), 1.5),
        (line("abb"), 0.01),
        (line("baacd"), 3),
    ]
    tables += [(draw_table(rng, size, 2), price) for size, price in ((7, 0.7), (8, 1.1), (9, 0.6))]
    for (rows, labels), price in tables:
        yield growing(rows, labels, DEEPEST), rows, labels, price
    # Trees that were stopped early, so that their leaves make mistakes too.
    for letters, depth, price in [
        ("abb", 0, 0.5),
        ("aabaa", 1, 0.1),
        ("aabab", 1, 0.6),
        ("abbbaaaa", 1, 0.6),
        ("aabbaba", 1, 0.6),
        ("aabbaba", 1, 1.5),
        ("aaabbabba", 1, 2.5),
        ("aabbccbcb", 2, 3),
    ]:
        rows, labels = line(letters)
        yield growing(rows, labels, depth), rows, labels, price


def is_part_of(part: Any, tree: Tree, rows: Rows, labels: Labels) -> bool:
    """Whether `part` is the tree with some of its branches turned into leaves."""
    if not is_question(part) or not is_question(tree):
        return shape(part, rows, labels) == GOOD_LEAF
    sides = plain.split_rows(rows, labels, tree["column"], tree["threshold"])
    return (
        (part["column"], part["threshold"]) == (tree["column"], tree["threshold"])
        and is_part_of(part["no"], tree["no"], *sides[:2])
        and is_part_of(part["yes"], tree["yes"], *sides[2:])
    )


def as_pruned(part: Any, tree: Tree, rows: Rows, labels: Labels, price: float) -> Any:
    if is_part_of(part, tree, rows, labels):
        least = plain.cost(plain.prune(tree, rows, labels, price), rows, labels, price)
        if plain.cost(part, rows, labels, price) <= least + TOLERANCE:
            return RIGHT
    return shape(part, rows, labels)


prune = Exercise(
    "prune",
    "Prune a tree",
    3,
    reference=plain.prune,
    inputs=trees_to_prune,
    builds_on=[majority_label, split_rows, predict],
    meaning=as_pruned,
    kinds=[
        Kind(
            "tree_of_one_leaf",
            "Your function mishandles a tree that is a single leaf, which has nothing to prune.",
            lambda tree, *_: "label" in tree,
            edge=True,
        ),
        Kind(
            "price_of_zero",
            "Your function mishandles a price of 0. Leaves are then free, and only mistakes count.",
            lambda tree, rows, labels, price: price == 0,
            edge=True,
        ),
        Kind(
            "close_costs",
            "Your function mishandles two costs that are close but not equal. The cheaper one "
            "wins, however small the saving, so compare them with no rounding and no margin.",
            lambda tree, rows, labels, price: 0 < abs(price - round(price)) < 0.02,
            edge=True,
        ),
        awkward.false_label(lambda tree, rows, labels, price: labels),
        awkward.alike_labels(lambda tree, rows, labels, price: labels),
        *awkward.value_kinds(lambda tree, rows, *_: table_comparisons(tree, rows)),
        Kind(
            "mixed_leaves",
            "Your function goes wrong only when the tree already gets some rows wrong. Go by the "
            "rows' own labels, and count the mistakes of the branch as well as those of the leaf.",
            lambda tree, rows, labels, price: plain.cost(tree, rows, labels, 0) > 0,
        ),
    ],
    hints=[
        "A leaf has nothing to prune: return it. Otherwise `split_rows` with the tree's own column "
        "and threshold tells you which rows reach each side.",
        "Build a new question with the same column and threshold, whose sides are what `prune` "
        "returns for each side, given that side's rows and labels.",
        "Build a leaf from `majority_label(labels)` too. Work out `cost` for both, on all the rows "
        "that this call was given, and return the cheaper.",
    ],
)


@prune.recipe
def pruning(
    tree: Tree,
    rows: Rows,
    labels: Labels,
    price: float,
    is_leaf: Step = lambda node: "label" in node,
    kept_leaf: Step = lambda node: node,
    sides: Step = lambda lists, rows, labels: lists,
    pruned_sides: tuple[str, ...] = ("no", "yes"),
    below: Step = operator.getitem,
    passed_on: Step = lambda price: price,
    new_question: Step = dict,
    end: Step = majority_leaf,
    voters: Step = lambda labels, node, branch, rows: labels,
    judged: Step = lambda branch, node: branch,
    cost: Step = plain.cost,
    prices: Step = lambda price: (price, price),
    may_cut: Step = lambda branch, node: True,
    winner: Step = lambda cheaper, single, branch, node: single if cheaper else branch,
) -> AnyOf:
    def cut(node: Tree, rows: Rows, labels: Labels, price: float, cheaper: Step) -> Any:
        if is_leaf(node):
            return kept_leaf(node)
        lists = sides(
            plain.split_rows(rows, labels, node["column"], node["threshold"]), rows, labels
        )
        branch = new_question(node)
        for side, at in (("no", 0), ("yes", 2)):
            if side in pruned_sides:
                branch[side] = cut(
                    below(node, side), lists[at], lists[at + 1], passed_on(price), cheaper
                )
        single = end(voters(labels, node, branch, rows))
        options = zip((single, judged(branch, node)), prices(price))
        costs = [cost(option, rows, labels, each) for option, each in options]
        return winner(may_cut(branch, node) and cheaper(*costs), single, branch, node)

    return AnyOf(cut(tree, rows, labels, price, cheaper) for cheaper in (operator.le, operator.lt))


def _side_labels(node: Tree, rows: Rows, labels: Labels) -> tuple[Labels, Labels]:
    return plain.split_rows(rows, labels, node["column"], node["threshold"])[1::2]


slip = prune.slip
slip(
    "root_only",
    "Only the root is considered, so the tree is kept whole or cut down whole. Prune each side "
    "first, and build the branch from what those calls return.",
    {"pruned_sides": ()},
)
slip(
    "one_side_only",
    "Only one side of each question is pruned. Both need a call of their own.",
    {"pruned_sides": ("no",)},
    {"pruned_sides": ("yes",)},
)
slip(
    "judged_before_pruning",
    "The leaf is compared with the branch as it was before its sides were pruned. That branch may "
    "be too dear while the pruned one is a bargain, so prune the sides first and cost the result.",
    {"judged": lambda branch, node: node},
)
slip(
    "pruned_sides_dropped",
    "The sides are pruned, but the original tree is returned in place of the branch built from "
    "them.",
    {"winner": lambda cheaper, single, branch, node: single if cheaper else node},
)
slip(
    "only_above_leaves",
    "A question is cut only when both its sides are leaves. A larger branch can be worth cutting "
    "whole, even when each part of it would be kept. Compare the two by `cost`, which charges for "
    "every leaf.",
    {"may_cut": lambda branch, node: plain.count_leaves(branch) == 2},
    {"may_cut": lambda branch, node: plain.count_leaves(node) == 2},
)
slip(
    "dearer_one_kept",
    "The option with the higher cost is returned. Keep the cheaper.",
    {"winner": lambda cheaper, single, branch, node: branch if cheaper else single},
)
slip(
    "price_ignored",
    "A branch that saves any mistake is kept, whatever the price. Compare it with a single leaf by "
    "`cost`, with the price that you were given, and return the leaf when that is cheaper.",
    {"prices": lambda price: (0, 0)},
)
prune.rare_slip(
    "costs_rounded",
    "The two costs are cut to whole numbers before they are compared. A price can have decimals, "
    "so compare the costs as they are.",
    cost=lambda *args: int(plain.cost(*args)),
    clue="int floor",
    minor=True,
)
slip(
    "price_changed",
    "The price changes from one call to the next, as a depth would. It is the same everywhere.",
    {"passed_on": lambda price: price - 1},
)
slip(
    "always_cuts",
    "The tree always becomes a single leaf. Return the leaf only when it is the cheaper, and check "
    "that the branch you compare it with has each pruned side in its own place, and is costed "
    "whole.",
    {"winner": lambda cheaper, single, branch, node: single},
)
slip(
    "branch_not_returned",
    "Nothing is returned when the branch is the cheaper. Return it then.",
    {"winner": lambda cheaper, single, branch, node: single if cheaper else None},
)
slip(
    "single_leaf_is_free",
    "The single leaf is charged for its mistakes only. It is a leaf, so it pays the price once.",
    {"prices": lambda price: (0, price)},
)
slip(
    "whole_table_passed_down",
    "Each side is judged on all the rows. Pass it only the rows and labels that reach it.",
    {"sides": lambda lists, rows, labels: (rows, labels) * 2},
)
slip(
    "rows_to_the_wrong_side",
    "A side is pruned with rows or labels that are not its own. `split_rows` returns the no side's "
    "rows, its labels, the yes side's rows and its labels, in that order.",
    {"sides": lambda lists, rows, labels: lists[2:] + lists[:2]},
    {"sides": lambda lists, rows, labels: lists[:2] * 2},
    {"sides": lambda lists, rows, labels: lists[2:] * 2},
    {"sides": lambda lists, rows, labels: (lists[0], labels, lists[2], labels)},
    {"sides": lambda lists, rows, labels: (lists[0], lists[2], lists[1], lists[3])},
)
slip(
    "same_side_twice",
    'The same side of the tree is pruned twice. One call is for `tree["no"]` and one for '
    '`tree["yes"]`.',
    {"below": lambda node, side: node["no"]},
    {"below": lambda node, side: node["yes"]},
)
slip(
    "leaf_not_the_majority",
    "The new leaf does not get the commonest label of the rows that reach it.",
    {"end": lambda labels: leaf(labels[0])},
    {"end": lambda labels: leaf(labels[-1])},
    {"end": lambda labels: leaf(max(labels))},
)
slip(
    "label_for_leaf",
    'A bare label stands where a leaf should be. A leaf is a dictionary with the key `"label"`.',
    {"end": plain.majority_label},
    {"kept_leaf": lambda node: node["label"]},
    {"winner": lambda cheaper, single, branch, node: single["label"] if cheaper else branch},
)
slip(
    "question_left_behind",
    'The new branch has its two sides but not its question. It needs the tree\'s `"column"` and '
    '`"threshold"` too.',
    {"new_question": lambda node: {}},
)
slip(
    "leaf_not_noticed",
    "Your function reaches a leaf and treats it as a question. Look for a leaf first, and return "
    "it as it is.",
    {"is_leaf": lambda node: False},
    {"is_leaf": lambda node: node["no"] is None},
)
slip(
    "label_of_a_question",
    'Your function reads `"label"` from a question, and only a leaf has one. Test for a leaf with '
    '`"label" in tree`, and take a new leaf\'s label from `labels`.',
    {"is_leaf": lambda node: node["label"] is not None},
)
prune.rare_slip(
    "leaf_from_the_tree",
    "The new leaf takes its label from what the tree says. It needs the commonest of the rows' "
    "own labels, which the tree may have got wrong.",
    voters=lambda labels, node, branch, rows: [plain.predict(node, row) for row in rows],
)
for voters in (
    lambda labels, node, branch, rows: [plain.predict(branch, row) for row in rows],
    lambda labels, node, branch, rows: [end["label"] for end in leaves_of(node)],
    lambda labels, node, branch, rows: [end["label"] for end in leaves_of(branch)],
):
    prune.also("leaf_from_the_tree", voters=voters)
prune.rare_slip(
    "leaf_from_one_side",
    "The new leaf takes its label from one side's rows. It stands for both sides, so it needs the "
    "commonest of all the labels that reach it.",
    voters=lambda labels, node, branch, rows: max(_side_labels(node, rows, labels), key=len),
)
prune.also(
    "leaf_from_one_side", voters=lambda labels, node, _, rows: _side_labels(node, rows, labels)[0]
)
prune.also(
    "leaf_from_one_side", voters=lambda labels, node, _, rows: _side_labels(node, rows, labels)[1]
)
prune.rare_slip(
    "share_for_mistakes",
    "The price is added to the share of rows that are wrong. `cost` adds it to their number.",
    cost=lambda tree, rows, labels, price: plain.cost(tree, rows, labels, price * len(rows)),
)
prune.rare_slip(
    "branch_makes_no_mistakes",
    "The branch is charged for its leaves only. It can get rows wrong too, and those count.",
    cost=lambda tree, rows, labels, price: (
        plain.cost(tree, rows, labels, price) if "label" in tree else price * len(leaves_of(tree))
    ),
)
prune.rare_slip(
    "sides_swapped",
    'The pruned sides change places. What came from `tree["no"]` goes back under `"no"`.',
    winner=lambda cheaper, single, branch, node: (
        single if cheaper else branch | {"no": branch["yes"], "yes": branch["no"]}
    ),
)
for changed in (lambda price: price / 2, lambda price: price * 2, lambda price: price + 1):
    prune.also("price_changed", passed_on=changed)


@prune.mistake("This is the cost. Return the tree that has it.")
def cost_for_tree(tree: Tree, rows: Rows, labels: Labels, price: float) -> float:
    return plain.cost(plain.prune(tree, rows, labels, price), rows, labels, price)
