"""`prune`: turn a branch into a leaf when its questions do not pay their way."""

import itertools
import operator
import random
from collections.abc import Callable, Iterator
from typing import Any

from onequestion import plain
from onequestion.authoring import AnyOf, Case, Exercise, Kind, close
from onequestion.exercises.growing_a_tree.majority_label import majority_label
from onequestion.exercises.growing_a_tree.predict import predict
from onequestion.exercises.growing_a_tree.split_rows import split_rows
from onequestion.exercises.shared.labels import FALSE_AND_TRUE, RIGHT, crowded, false_label
from onequestion.exercises.shared.trees import (
    BARE_LABEL,
    GOOD_LEAF,
    XOR,
    draw_table,
    grown,
    is_question,
    leaf,
    line,
    majority_leaf,
    shape,
    split_by,
    table_comparisons,
    value_kinds,
)
from onequestion.plain import Labels, Rows, Tree

DEEP_NO_SIDE: Rows = [[1, 5], [2, 5], [1, 3], [3, 5], [1, 2], [1, 4], [3, 5], [1, 2], [2, 5]]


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
        ((DEEP_NO_SIDE, list("bcabaabba")), 0.7),
    ]
    tables += [(line("abb"), price) for price in (0.999999, 1.000001, 10**9)]
    tables += [(([[1], [2], [3]], [true, false, false]), 1.5) for false, true in FALSE_AND_TRUE]
    tables += [
        (([[1], [2], [3]], [0, 1, 1]), 0.5),
        (([[1], [2], [3]], [2, 1000, 1000]), 1.5),
        (([[1], [2], [3]], ["a", "A", "A"]), 0.5),
        (([[1], [2], [3]], ["a", "A", "A"]), 1.5),
        (([[-1], [1], [2]], list("abb")), 0.5),
        (([[-1], [1], [2]], list("abb")), 1.5),
        (([[-3], [-2], [-1]], list("abc")), 0.5),
        ((XOR, list("abba")), 0.9),
        (line("ab"), 0.5),
        (line("aabbb"), 0.1),
        (line("aabaa"), 0.7),
        (([[1e-7], [3e-7], [1]], list("abb")), 0.5),
        (([[1], [1], [1], [2], [2]], list("aaabb")), 1.5),
        (([[1], [1], [1], [2], [2]], list("abbaa")), 1.5),
        (line("abb"), 0.01),
        (line("baacd"), 3),
        (line("aaaabbb"), 4),
    ]
    tables += zip(crowded(36, columns=2), itertools.cycle([0.4, 0.7, 1.3, 2.2, 0.6]))
    tables += [(draw_table(rng, size, 2), price) for size, price in ((7, 0.7), (8, 1.1), (9, 0.6))]
    for (rows, labels), price in tables:
        yield grown(rows, labels, len(rows)), rows, labels, price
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
        ("aabbbcccc", 1, 0.6),
    ]:
        rows, labels = line(letters)
        yield grown(rows, labels, depth), rows, labels, price


def is_part_of(part: Any, tree: Tree, rows: Rows, labels: Labels) -> bool:
    """Whether `part` is the tree with some of its branches turned into leaves."""
    if not is_question(part) or not is_question(tree):
        return shape(part, rows, labels) == GOOD_LEAF
    sides = split_by(tree, rows, labels)
    return (part["column"], part["threshold"]) == (tree["column"], tree["threshold"]) and all(
        is_part_of(part[side], tree[side], *table) for side, table in sides.items()
    )


def as_pruned(part: Any, tree: Tree, rows: Rows, labels: Labels, price: float) -> Any:
    if is_part_of(part, tree, rows, labels):
        least = plain.cost(plain.prune(tree, rows, labels, price), rows, labels, price)
        if close(plain.cost(part, rows, labels, price), least):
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
        false_label(lambda tree, rows, labels, price: labels),
        *value_kinds(lambda tree, rows, *_: table_comparisons(tree, rows)),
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


def pruned(
    tree: Tree,
    rows: Rows,
    labels: Labels,
    price: float,
    *,
    cost: Callable[..., float] = plain.cost,
    end: Callable[..., Any] = lambda branch, rows, labels: majority_leaf(labels),
    split: Callable[..., dict[str, tuple[Rows, Labels]]] = split_by,
) -> AnyOf:
    """Pruning with some other cost, leaf or split. Equal costs may favour the leaf, or not."""

    def cut(node: Tree, rows: Rows, labels: Labels, cheaper: Callable[..., bool]) -> Any:
        if "label" in node:
            return node
        sides = split(node, rows, labels)
        branch = node | {side: cut(node[side], *table, cheaper) for side, table in sides.items()}
        single = end(branch, rows, labels)
        costs = [cost(option, rows, labels, price) for option in (single, branch)]
        return single if cheaper(*costs) else branch

    return AnyOf(cut(tree, rows, labels, cheaper) for cheaper in (operator.le, operator.lt))


@prune.mistake(
    "Only the root is considered, so the tree is kept whole or cut down whole. Prune each side "
    "first, and build the branch from what those calls return."
)
def root_only(*case: Any) -> AnyOf:
    return pruned(*case, split=lambda *_: {})


@prune.mistake(
    "The leaf is compared with the branch as it was before its sides were pruned. That branch may "
    "be too dear while the pruned one is a bargain, so prune the sides first and cost the result."
)
def judged_before_pruning(tree: Tree, rows: Rows, labels: Labels, price: float) -> AnyOf:
    found = AnyOf()
    for top in root_only(tree, rows, labels, price):
        sides = {} if "label" in top else split_by(top, rows, labels)
        below = [judged_before_pruning(top[side], *table, price) for side, table in sides.items()]
        found += [top | dict(zip(sides, choice)) for choice in itertools.product(*below)]
    return AnyOf({repr(each): each for each in found}.values())


@prune.mistake("The option with the higher cost is returned. Keep the cheaper.")
def dearer_one_kept(*case: Any) -> AnyOf:
    return pruned(*case, cost=lambda *args: -plain.cost(*args))


@prune.mistake(
    "A branch that saves any mistake is kept, whatever the price. Compare it with a single leaf by "
    "`cost`, with the price that you were given, and return the leaf when that is cheaper."
)
def price_ignored(tree: Tree, rows: Rows, labels: Labels, price: float) -> AnyOf:
    return pruned(tree, rows, labels, 0)


@prune.mistake(
    "The tree always becomes a single leaf. Return the leaf only when it is the cheaper, and check "
    "that the branch you compare it with has each pruned side in its own place, and is costed "
    "whole."
)
def always_cuts(tree: Tree, rows: Rows, labels: Labels, price: float) -> Tree:
    return majority_leaf(labels)


@prune.mistake(
    "Each side is judged on all the rows. Pass it only the rows and labels that reach it."
)
def whole_table_passed_down(*case: Any) -> AnyOf:
    return pruned(*case, split=lambda node, *table: {"no": table, "yes": table})


@prune.mistake("The new leaf does not get the commonest label of the rows that reach it.")
def leaf_not_the_majority(*case: Any) -> AnyOf:
    return pruned(*case, end=lambda branch, rows, labels: leaf(labels[0]))


@prune.mistake(
    "The new leaf takes its label from what the tree says. It needs the commonest of the rows' "
    "own labels, which the tree may have got wrong."
)
def leaf_from_the_tree(*case: Any) -> AnyOf:
    return pruned(*case, end=lambda t, rows, _: majority_leaf([plain.predict(t, r) for r in rows]))


@prune.mistake("The single leaf is charged for its mistakes alone. It is a leaf, and has a price.")
def leaf_not_charged(*case: Any) -> AnyOf:
    def cost(tree: Tree, rows: Rows, labels: Labels, price: float) -> float:
        return plain.cost(tree, rows, labels, 0 if "label" in tree else price)

    return pruned(*case, cost=cost)


@prune.mistake(BARE_LABEL)
def label_for_leaf(*case: Any) -> AnyOf:
    return pruned(*case, end=lambda branch, rows, labels: plain.majority_label(labels))


@prune.mistake(
    "The two costs are cut to whole numbers before they are compared. A price can have decimals, "
    "so compare the costs as they are.",
    minor=True,
    clue="int floor",
)
def costs_rounded(*case: Any) -> AnyOf:
    return pruned(*case, cost=lambda *args: int(plain.cost(*args)))
