"""Lesson 8's `grow_forest`: one tree for each sample."""

import itertools
import random
from collections.abc import Iterator
from typing import Any

from onequestion import plain
from onequestion.exercises.cases import awkward_inputs as awkward
from onequestion.exercises.cases.tree_shapes import (
    as_grown,
    draw_table,
    line,
)
from onequestion.exercises.functions.grow_tree import DEEPEST, grow_tree, growing
from onequestion.exercises.slips.loop_slips import (
    declare_loop_slips,
)
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import AnyOf, Case, Kind, Step
from onequestion.marking.values import is_sequence
from onequestion.plain import Labels, Rows, Samples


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
        awkward.false_label(lambda rows, labels, *_: labels),
        Kind(
            "depth_of_zero",
            "Your function goes wrong only when `max_depth` is 0. Hand it to `grow_tree` as it is, "
            "and each tree will be a single leaf.",
            lambda rows, labels, samples, depth: depth == 0,
        ),
        Kind(
            "many_samples",
            "Your function goes wrong only when there are many samples, with positions of two "
            "digits. Keep one tree for each sample, in their order.",
            lambda rows, labels, samples, depth: len(samples) > 10,
        ),
    ],
    forbids=["fit"],
    hints=[
        "Go through the samples. Each is a list of positions, and `rows[i]` is the row at one.",
        "For each sample, build a new list of rows and a new list of labels from the same "
        "positions. Give them names of their own, as you need the whole table again.",
        "Hand those to `grow_tree` with `max_depth`, and append the tree to a list.",
    ],
)


@grow_forest.recipe
def planting(
    rows: Rows,
    labels: Labels,
    samples: Samples,
    max_depth: int,
    used: Step = list,
    positions: Step = lambda sample, n: sample,
    rows_at: Step = picked,
    labels_at: Step = picked,
    depth: Step = lambda depth: depth,
    result: Step = list,
) -> Any:
    chosen = [positions(sample, len(rows)) for sample in used(samples)]
    return result(
        [growing(rows_at(rows, at), labels_at(labels, at), depth(max_depth)) for at in chosen]
    )


def _sampled_again(samples: Samples) -> Iterator[list[int]]:
    return itertools.accumulate(samples, picked)


def _distinct(items: list[Any]) -> list[Any]:
    return [item for i, item in enumerate(items) if item not in items[:i]]


slip = grow_forest.slip
slip(
    "whole_table_each_time",
    "Every tree is grown on the whole table, so they are all the same. Give each the rows and "
    "labels at its own sample's positions.",
    {"positions": lambda sample, n: range(n)},
)
slip(
    "labels_not_sampled",
    "The rows are picked by the sample, but the labels are not, so rows get other rows' labels. "
    "Pick both from the same positions.",
    {"labels_at": lambda labels, at: labels},
)
slip(
    "rows_not_sampled",
    "The labels are picked by the sample, but the rows are not, so rows get other rows' labels. "
    "Pick both from the same positions.",
    {"rows_at": lambda rows, at: rows},
)
slip(
    "positions_for_rows",
    "The sample itself is handed to `grow_tree`. It holds positions: look up the rows and labels "
    "that stand there.",
    {"rows_at": lambda rows, at: at},
    {"rows_at": lambda rows, at: at, "labels_at": lambda labels, at: labels},
    {"labels_at": lambda labels, at: at},
)
slip(
    "repeats_dropped",
    "A row that was drawn twice is used once. Go through the sample's positions, repeats and all; "
    "`in` and `set` lose them.",
    {"positions": lambda sample, n: sorted(set(sample))},
)
slip(
    "grown_on_the_rest",
    "Each tree is grown on the rows that its sample left out. Use those that it drew.",
    {"positions": lambda sample, n: [i for i in range(n) if i not in sample]},
)
slip(
    "positions_from_one",
    "The row before each position is picked. The samples already count from 0.",
    {"positions": lambda sample, n: [i - 1 for i in sample]},
)
slip(
    "one_row_a_tree",
    "Each tree is grown on a single row. Start a sample's lists before the inner loop, and append "
    "to them inside it.",
    {"positions": lambda sample, n: sample[-1:]},
)
slip(
    "samples_pile_up",
    "Each tree also gets the rows of the samples before it. Start new lists for each sample.",
    {"used": itertools.accumulate},
)
slip(
    "table_overwritten",
    "The second sample is picked from the first sample's rows, because `rows` and `labels` have "
    "been replaced. Give the picked lists names of their own.",
    {"used": _sampled_again},
)
slip(
    "same_sample_each_time",
    "Every tree is grown on the same sample. Pick the rows and grow the tree inside one loop.",
    {"used": lambda samples: samples[:1] * len(samples)},
    {"used": lambda samples: samples[-1:] * len(samples)},
)
slip(
    "tree_after_every_row",
    "A tree is grown after every row is picked. Grow it once, when the inner loop has ended.",
    {"used": lambda samples: [s[: i + 1] for s in samples for i in range(len(s))]},
    {"used": lambda samples: [[i] for sample in samples for i in sample]},
)
declare_loop_slips(grow_forest, "used", "sample")
slip(
    "tree_for_forest",
    "A single tree comes back. Collect one for each sample in a list, and return the list.",
    {"result": lambda forest: forest[-1]},
)
slip(
    "keys_for_trees",
    "The forest holds the trees' keys. `+=` and `extend` go through a dictionary; `append` adds it "
    "whole.",
    {"result": lambda forest: [key for tree in forest for key in tree]},
)
slip(
    "depth_not_passed_on",
    "The trees are not grown to `max_depth`. Hand it to `grow_tree` as it is.",
    {"depth": lambda depth: DEEPEST},
    *({"depth": lambda depth, fixed=fixed: fixed} for fixed in (1, 2, 3, 4)),
    {"depth": lambda depth: depth + 1},
    {"depth": lambda depth: min(depth, 3)},
)
slip(
    "depth_reduced",
    "The trees stop one question early. No question has been asked yet, so hand `max_depth` to "
    "`grow_tree` as it is.",
    {"depth": lambda depth: depth - 1},
    {"depth": lambda depth: max(depth - 1, 0)},
)
grow_forest.rare_slip(
    "zero_depth_replaced",
    "A `max_depth` of 0 is replaced, as happens when `or` or `if` takes it for no value. It is a "
    "limit like any other, and makes each tree a single leaf.",
    minor=True,
    depth=lambda depth: depth or DEEPEST,
)
grow_forest.rare_slip(
    "equal_trees_dropped",
    "A tree or a sample that equals an earlier one is left out. Every sample gets its own tree, "
    "and so its own vote.",
    result=_distinct,
)
grow_forest.also("equal_trees_dropped", used=_distinct)
grow_forest.also("equal_trees_dropped", used=lambda samples: _distinct([*map(sorted, samples)]))
grow_forest.rare_slip(
    "leaves_dropped",
    "A tree that is a single leaf is left out. It is a tree too, and every sample needs one.",
    result=lambda forest: [tree for tree in forest if "label" not in tree],
)
grow_forest.rare_slip(
    "samples_sorted",
    "The trees are not in the order of their samples. Take the samples as they come.",
    minor=True,
    used=sorted,
)
grow_forest.rare_slip(
    "position_zero_lost",
    "Position 0 is left out of the samples, because `if` treats 0 as false. It is the first row.",
    positions=lambda sample, n: [i for i in sample if i],
)


@grow_forest.version_of("leaves_dropped")
def pure_samples_skipped(rows: Rows, labels: Labels, samples: Samples, max_depth: int) -> Any:
    mixed = [sample for sample in samples if len(set(picked(labels, sample))) > 1]
    return planting(rows, labels, mixed, max_depth)


@grow_forest.mistake(
    "`max_depth` comes down from one tree to the next. The trees stand side by side, so each gets "
    "the same limit."
)
def depth_used_up(rows: Rows, labels: Labels, samples: Samples, max_depth: int) -> Any:
    return AnyOf(
        [planting(rows, labels, [s], max(max_depth - i, floor))[0] for i, s in enumerate(samples)]
        for floor in (0, -1)
    )


@grow_forest.mistake(
    "`rows.index(row)` finds the first row with those values, so equal rows all get one label. "
    "Look each label up by its position in the sample.",
    minor=True,
    clue="index",
)
def label_found_by_index(rows: Rows, labels: Labels, *rest: Any) -> Any:
    return planting(rows, [labels[rows.index(row)] for row in rows], *rest)
