"""Lesson 6's `majority_label`: what a leaf says."""

import random
from collections.abc import Iterator
from typing import Any

from onequestion import plain
from onequestion.exercises import shared
from onequestion.exercises.cases import large_inputs as large
from onequestion.exercises.cases.tree_shapes import RIGHT, commonest
from onequestion.exercises.slips.loop_slips import declare_skips
from onequestion.exercises.slips.majority_slips import (
    TIE_BREAKS,
    declare_majority_slips,
    hard_counts,
    majority_kinds,
    winners,
)
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import Step, law
from onequestion.plain import Labels


def leaves(rng: random.Random) -> Iterator[tuple[Labels]]:
    for (labels,) in shared.groups(rng):
        top = commonest(labels)
        if len(top) == 1 or all(top):  # a tie with a false label could be blamed on either
            yield (labels,)
    for letters in ("abb", "bba", "baac", "bcab", "acbcdca", "bbcacac", "dbabccb", "caaab"):
        yield (list(letters),)
    yield from ((list("abccc"),), (list("bcaaad"),), ([0, 0, 1],), ([False, False, False, True],))
    yield from (([1, 0, 0],), ([True, False, False],), ([9, 4, 4, 7],), ([5, 8, 2, 8, 6],))
    yield from ((labels,) for labels in hard_counts())


@law("The result must be one of the labels in the list.")
def one_of_the_labels(result: Any, labels: Labels) -> bool:
    return result in labels


majority_label = Exercise(
    "majority_label",
    "What a leaf says",
    1,
    reference=plain.majority_label,
    inputs=leaves,
    ladders=[large.MANY_CLASSES, large.LONG_GROUP],
    meaning=lambda label, labels: RIGHT if label in commonest(labels) else [label],
    kinds=[
        *majority_kinds(list),
        *(
            kind
            for kind in shared.GROUP_KINDS[1:]
            if kind.id not in ("false_label", "alike_labels")
        ),
    ],
    laws=[one_of_the_labels],
    hints=[
        "`labels.count(label)` says how often one label occurs.",
        "Go through the labels, and remember the one with the highest count so far, and that "
        "count. Return the label after the loop.",
    ],
)


@majority_label.recipe
def choosing(labels: Labels, counted: Step = list, choose: Step = winners) -> Any:
    return choose(counted(labels) or labels)


declare_majority_slips(majority_label)
declare_skips(majority_label, "counted", "label", *TIE_BREAKS)
