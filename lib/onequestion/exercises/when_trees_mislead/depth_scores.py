"""Hold some rows out, and score a tree of each depth on them."""

from collections.abc import Iterator
from random import Random

from onequestion import plain
from onequestion.authoring import Exercise
from onequestion.exercises.when_trees_mislead.accuracy import accuracy
from onequestion.plain import Labels, Rows, grow_tree, predict


def scores(training: slice, held: slice, rows: Rows, labels: Labels, depths: list[int]) -> Labels:
    trees = [grow_tree(rows[training], labels[training], depth) for depth in depths]
    said = [[predict(tree, row) for row in rows[held]] for tree in trees]
    return [plain.accuracy(predictions, labels[held]) for predictions in said]


def on_the_rest(rows: Rows, labels: Labels, count: int, depths: list[int]) -> list[float]:
    return scores(slice(count), slice(count, None), rows, labels, depths)


def inputs(chance: Random) -> Iterator[tuple[Rows, Labels, int, list[int]]]:
    yield [[1], [2], [3]], ["a", "a", "b"], 2, [1]
    yield [[1], [2], [8], [9], [3]], ["a", "a", "b", "b", "b"], 3, [0, 1]
    yield [[1], [2], [3], [4], [5], [1], [3], [5]], list("ababaaab"), 5, [0, 2, 5]
    yield [[1], [2], [8], [9], [3]], ["a", "a", "b", "b", "b"], 3, [1, 0]
    for size, count in [(5, 3), (7, 5), (8, 3), (10, 7), (12, 7), (14, 9)] * 3:
        rows: Rows = [[chance.randrange(12), chance.randrange(4)] for _ in range(size)]
        labels = chance.choices(["good", "bad"], k=size)
        yield rows, labels, count, sorted(chance.sample(range(5), chance.randint(1, 3)))


depth_scores = Exercise(
    "depth_scores",
    "Try each depth",
    2,
    reference=on_the_rest,
    inputs=inputs,
    builds_on=[accuracy],
    hints=[
        "Make four lists before the loop: `rows[:count]` and `labels[:count]` for training, and "
        "the rest of each to hold out.",
        "For each depth, grow a tree on the first two, predict each held-out row, and append the "
        "accuracy of those predictions.",
    ],
)


@depth_scores.mistake(
    "Each tree is scored on the rows that it was grown on, which rewards memory. Score it on the "
    "held-out rows."
)
def scored_on_training(rows: Rows, labels: Labels, count: int, depths: list[int]) -> Labels:
    return scores(slice(count), slice(count), rows, labels, depths)


@depth_scores.version_of("scored_on_training")
def never_divided(rows: Rows, labels: Labels, count: int, depths: list[int]) -> Labels:
    return scores(slice(None), slice(None), rows, labels, depths)


@depth_scores.mistake(
    "Each tree is grown on the whole table, so it has seen the rows that are meant to test it. "
    "Grow it on the training rows alone."
)
def grown_on_everything(rows: Rows, labels: Labels, count: int, depths: list[int]) -> Labels:
    return scores(slice(None), slice(count, None), rows, labels, depths)


@depth_scores.mistake("The score takes in the training rows too. Only the held-out rows count.")
def scored_on_everything(rows: Rows, labels: Labels, count: int, depths: list[int]) -> Labels:
    return scores(slice(count), slice(None), rows, labels, depths)


@depth_scores.mistake("The two parts have changed places. The first `count` rows are for training.")
def parts_swapped(rows: Rows, labels: Labels, count: int, depths: list[int]) -> Labels:
    return scores(slice(count, None), slice(count), rows, labels, depths)


@depth_scores.mistake(
    "That holds out `count` rows. It is the number to train on: all the rest are held out."
)
def count_held_out(rows: Rows, labels: Labels, count: int, depths: list[int]) -> Labels:
    return scores(slice(-count), slice(-count, None), rows, labels, depths)


@depth_scores.mistake("The same tree is scored for every depth. Grow a new one for each.")
def one_tree(rows: Rows, labels: Labels, count: int, depths: list[int]) -> Labels:
    return on_the_rest(rows, labels, count, [max(depths, default=0)] * len(depths))


@depth_scores.mistake("The depths tried are 0, 1, 2 …: positions in `depths`, not its items.")
def position_for_depth(rows: Rows, labels: Labels, count: int, depths: list[int]) -> Labels:
    return on_the_rest(rows, labels, count, list(range(len(depths))))
