"""Predict every row with a tree that never saw it."""

from collections.abc import Iterator
from random import Random

from onequestion import judging
from onequestion.authoring import Exercise
from onequestion.judging import without_fold
from onequestion.plain import Labels, Rows, grow_tree, predict


def inputs(chance: Random) -> Iterator[tuple[Rows, Labels, int, int]]:
    yield [[1], [2], [3], [4]], ["a", "b", "a", "b"], 2, 1
    yield [[1], [2], [5]], ["a", "b", "c"], 3, 2
    yield [[1], [1], [4], [4], [9]], ["a", "a", "b", "b", "b"], 5, 3
    for size, k, depth in [(6, 2, 1), (7, 3, 2), (8, 3, 1), (9, 4, 3), (11, 2, 2), (12, 5, 1)] * 3:
        rows: Rows = [[chance.randrange(12), chance.randrange(5)] for _ in range(size)]
        labels = chance.choices(["good", "bad"], k=size)
        if not any(has_tie(rows, labels, k, depth, fold) for fold in range(k)):
            yield rows, labels, k, depth


def has_tie(rows: Rows, labels: Labels, k: int, depth: int, fold: int) -> bool:
    """Whether a leaf's label would depend on the order in which an answer gathers the rows."""
    pairs = sorted(without_fold(list(zip(labels, rows)), k, fold))
    one, other = (
        grow_tree([row for _, row in order], [label for label, _ in order], depth)
        for order in (pairs, pairs[::-1])
    )
    return one != other


cross_predict = Exercise(
    "cross_predict",
    "Every row held out once",
    3,
    reference=judging.cross_predict,
    inputs=inputs,
    forbids=["cross_val_predict"],
    hints=[
        "For each fold, keep the rows and labels at the positions `i` where `i % k != fold`, and "
        "grow a tree on them. Put the `k` trees in a list.",
        "Then go through the rows in order. Row `i` is predicted by tree number `i % k`.",
    ],
)


@cross_predict.mistake(
    "The tree that predicts a row has been grown on that row, so this tests its memory. Leave the "
    "row's whole fold out."
)
def nothing_held_out(rows: Rows, labels: Labels, k: int, depth: int) -> Labels:
    tree = grow_tree(rows, labels, depth)
    return [predict(tree, row) for row in rows]


@cross_predict.version_of("nothing_held_out")
def grown_on_own_fold(rows: Rows, labels: Labels, k: int, depth: int) -> Labels:
    trees = [grow_tree(rows[fold::k], labels[fold::k], depth) for fold in range(k)]
    return [predict(trees[i % k], row) for i, row in enumerate(rows)]


@cross_predict.mistake(
    "The predictions come fold by fold, so they no longer line up with the labels. Each belongs "
    "at its own row's position."
)
def in_order_of_folds(rows: Rows, labels: Labels, k: int, depth: int) -> Labels:
    right = judging.cross_predict(rows, labels, k, depth)
    return [prediction for fold in range(k) for prediction in right[fold::k]]


@cross_predict.mistake(
    "One fold's tree predicts every row, and it was grown on most of them. Each row needs the "
    "tree that left its own fold out."
)
def last_tree_only(rows: Rows, labels: Labels, k: int, depth: int) -> Labels:
    tree = grow_tree(without_fold(rows, k, k - 1), without_fold(labels, k, k - 1), depth)
    return [predict(tree, row) for row in rows]


@cross_predict.mistake(
    "The fold is left out of the rows but not of the labels, so rows get other rows' labels."
)
def labels_out_of_step(rows: Rows, labels: Labels, k: int, depth: int) -> Labels:
    kept = [without_fold(rows, k, fold) for fold in range(k)]
    trees = [grow_tree(part, labels[: len(part)], depth) for part in kept]
    return [predict(trees[i % k], row) for i, row in enumerate(rows)]


@cross_predict.mistake("That leaves out one row at a time. Leave out its whole fold of the `k`.")
def one_row_left_out(rows: Rows, labels: Labels, k: int, depth: int) -> Labels:
    return judging.cross_predict(rows, labels, len(rows), depth)


@cross_predict.version_of("one_row_left_out")
def first_row_of_fold_left_out(rows: Rows, labels: Labels, k: int, depth: int) -> Labels:
    less = [(rows[:n] + rows[n + 1 :], labels[:n] + labels[n + 1 :]) for n in range(k)]
    trees = [grow_tree(*table, depth) for table in less]
    return [predict(trees[i % k], row) for i, row in enumerate(rows)]


def by_folds(rows: Rows, labels: Labels, folds: list[int], depth: int) -> Labels:
    """Cross-validation in which `folds` gives each row's fold."""
    trees = {}
    for fold in set(folds):
        kept = [i for i, its in enumerate(folds) if its != fold]
        trees[fold] = grow_tree([rows[i] for i in kept], [labels[i] for i in kept], depth)
    return [predict(trees[fold], row) for fold, row in zip(folds, rows)]


@cross_predict.mistake(
    "The folds are blocks of neighbouring rows. Here they are dealt out like cards: a row's fold "
    "is the remainder when its position is divided by `k`."
)
def folds_in_blocks(rows: Rows, labels: Labels, k: int, depth: int) -> Labels:
    return by_folds(rows, labels, sorted(i % k for i in range(len(rows))), depth)


@cross_predict.version_of("folds_in_blocks")
def spare_rows_dropped(rows: Rows, labels: Labels, k: int, depth: int) -> Labels:
    size = len(rows) // k
    return by_folds(rows, labels, [i // size for i in range(len(rows))], depth)[: size * k]
