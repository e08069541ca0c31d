"""`grow_forest`: one tree for each sample."""

import itertools
import random
from collections.abc import Iterable, Iterator
from typing import Any

from onequestion import plain
from onequestion.authoring import AnyOf, Case, Exercise, is_sequence
from onequestion.exercises.growing_a_tree.grow_tree import grow_tree
from onequestion.exercises.shared.labels import crowded, false_label
from onequestion.exercises.shared.trees import as_grown, draw_table, grown, line
from onequestion.plain import Labels, Rows, Samples, Tree


def sampled_tables(rng: random.Random) -> Iterator[Case]:
    yield from [
        (*line("ab"), [[1, 1], [0, 1]], 1),
        (*line("abb"), [[0, 0, 1], [2, 0, 2]], 0),
        (*line("abc"), [[2, 0, 0], [1, 2, 1]], 1),
        (*line("abc"), [[2, 1, 0]], 2),
        (*line("abab"), [[3, 0, 1, 2], [2, 2, 3, 3], [1, 1, 1, 0]], 2),
        ([[1], [1], [2]], ["a", "b", "a"], [[1, 1, 2], [2, 0, 1]], 1),
        (*line("abcd"), [[3, 3, 0, 1], [0, 2, 2, 1]], 1),
        (*line("ababab"), [[5, 3, 1, 0, 2, 4], [4, 4, 1, 1, 1, 5]], 5),
        (*line("ab"), [[0, 1], [0, 1], [1, 1], [0, 1]], 1),
        (*line("aab"), [[0, 1, 1], [2, 2, 2], [1, 0, 0]], 3),
        (*line("ab"), [[0, 1], [1, 0]], 1),
        (*line("ab"), [[1, 0]], 0),
        (*line("a"), [[0], [0]], 1),
        ([[1], [2], [2], [2], [2]], list("abbbb"), [[1, 0, 2, 0, 0]], 0),
        (*line("abcdefghijkl"), [[i] * 12 for i in (11, 2, 10, 0, 1, 9, 3, 8, 4, 7, 5, 6)], 1),
        ([[1], [2]], [0, 7], [[0, 0], [1, 0]], 1),
    ]
    for rows, labels in crowded(4, columns=2):
        yield (
            rows,
            labels,
            [[i * step // 2 % len(rows) for i in range(len(rows))] for step in (3, 5)],
            2,
        )
    for size, count in ((5, 3), (6, 2)):
        samples = [rng.choices(range(size), k=size) for _ in range(count)]
        yield *draw_table(rng, size, 2), samples, 2


def picked(items: list[Any], sample: list[int]) -> list[Any]:
    return [items[i] for i in sample]


def as_forest(forest: Any, rows: Rows, labels: Labels, samples: Samples, max_depth: int) -> Any:
    if not is_sequence(forest):
        return "one tree" if isinstance(forest, dict) else repr(forest)
    return [
        as_grown(tree, picked(rows, sample), picked(labels, sample), max_depth)
        for tree, sample in zip(forest, itertools.cycle(samples))
    ]


grow_forest = Exercise(
    "grow_forest",
    "Grow the forest",
    2,
    reference=plain.grow_forest,
    inputs=sampled_tables,
    builds_on=[grow_tree],
    meaning=as_forest,
    kinds=[
        false_label(lambda rows, labels, *_: labels),
    ],
    forbids=["fit"],
    hints=[
        "Go through the samples. Each is a list of positions, and `rows[i]` is the row at one.",
        "For each sample, build a new list of rows and a new list of labels from the same "
        "positions. Give them names of their own, as you need the whole table again.",
        "Hand those to `grow_tree` with `max_depth`, and append the tree to a list.",
    ],
)


def planted(rows: Rows, labels: Labels, samples: Iterable[list[int]], depth: int) -> list[Tree]:
    return [grown(picked(rows, sample), picked(labels, sample), depth) for sample in samples]


@grow_forest.mistake(
    "Every tree is grown on the whole table, so they are all the same. Give each the rows and "
    "labels at its own sample's positions."
)
def whole_table_each_time(rows: Rows, labels: Labels, samples: Samples, depth: int) -> list[Tree]:
    return [grown(rows, labels, depth) for _ in samples]


@grow_forest.mistake(
    "The rows are picked by the sample, but the labels are not, so rows get other rows' labels. "
    "Pick both from the same positions."
)
def labels_not_sampled(rows: Rows, labels: Labels, samples: Samples, depth: int) -> list[Tree]:
    return [grown(picked(rows, sample), labels, depth) for sample in samples]


@grow_forest.mistake(
    "A row that was drawn twice is used once. Go through the sample's positions, repeats and all; "
    "`in` and `set` lose them."
)
def repeats_dropped(rows: Rows, labels: Labels, samples: Samples, depth: int) -> list[Tree]:
    return planted(rows, labels, [sorted(set(sample)) for sample in samples], depth)


@grow_forest.mistake("Each tree also gets the rows of earlier samples. Start new lists for each.")
def samples_pile_up(rows: Rows, labels: Labels, samples: Samples, depth: int) -> list[Tree]:
    return planted(rows, labels, itertools.accumulate(samples), depth)


@grow_forest.mistake(
    "The second sample is picked from the first sample's rows, because `rows` and `labels` have "
    "been replaced. Give the picked lists names of their own."
)
def table_overwritten(rows: Rows, labels: Labels, samples: Samples, depth: int) -> list[Tree]:
    return planted(rows, labels, itertools.accumulate(samples, picked), depth)


@grow_forest.mistake(
    "Only the first sample is used. Each needs its tree before anything is returned."
)
def return_inside_loop(rows: Rows, labels: Labels, samples: Samples, depth: int) -> list[Tree]:
    return planted(rows, labels, samples[:1], depth)


@grow_forest.mistake("Only the last sample is used. The forest must keep the tree of every sample.")
def last_only(rows: Rows, labels: Labels, samples: Samples, depth: int) -> AnyOf:
    (tree,) = planted(rows, labels, samples[-1:], depth)
    return AnyOf([[tree], tree])


@grow_forest.mistake(
    "The forest holds the trees' keys. `+=` and `extend` go through a dictionary; `append` adds it "
    "whole."
)
def keys_for_trees(rows: Rows, labels: Labels, samples: Samples, depth: int) -> list[str]:
    return [key for tree in planted(rows, labels, samples, depth) for key in tree]


@grow_forest.mistake(
    "A `max_depth` of 0 is replaced, as happens when `or` or `if` takes it for no value. It is a "
    "limit like any other, and makes each tree a single leaf.",
    minor=True,
)
def zero_depth_replaced(rows: Rows, labels: Labels, samples: Samples, depth: int) -> list[Tree]:
    return planted(rows, labels, samples, depth or len(rows))


@grow_forest.mistake(
    "The trees are not in the order of their samples. Take those as they come.", minor=True
)
def samples_sorted(rows: Rows, labels: Labels, samples: Samples, depth: int) -> list[Tree]:
    return planted(rows, labels, sorted(samples), depth)


@grow_forest.mistake(
    "`rows.index(row)` finds the first row with those values, so equal rows all get one label. "
    "Look each label up by its position in the sample.",
    minor=True,
    clue="index",
)
def label_found_by_index(rows: Rows, labels: Labels, samples: Samples, depth: int) -> list[Tree]:
    return planted(rows, [labels[rows.index(row)] for row in rows], samples, depth)
