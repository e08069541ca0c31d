"""Finding the commonest label, which a leaf and a vote both do, and how it goes wrong."""

import itertools
import operator
from collections import Counter
from collections.abc import Callable
from typing import Any

from onequestion import plain
from onequestion.exercises.cases import awkward_inputs as awkward
from onequestion.exercises.cases.tree_shapes import commonest
from onequestion.exercises.shared import Labels
from onequestion.marking.spec import AnyOf, Kind, Spec, Step


def majority_kinds(labels_of: Callable[..., Labels]) -> list[Kind]:
    """What makes a commonest label hard to find. `labels_of` finds the labels in a case."""
    return [
        Kind(
            "tied_labels",
            "Your function mishandles a tie. When several labels are equally common, return any "
            "one of them, on its own.",
            lambda *case: len(commonest(labels_of(*case))) > 1,
            edge=True,
        ),
        awkward.false_label(lambda *case: commonest(labels_of(*case))),
        awkward.alike_labels(labels_of),
        Kind(
            "no_outright_majority",
            "Your function goes wrong only when no label has more than half. With three or more "
            "classes, the commonest can have less.",
            lambda *case: 2 * _top(labels_of(*case)) <= len(labels_of(*case)),
        ),
        Kind(
            "long_count",
            "Your function goes wrong only when there are many labels to count. Every one counts, "
            "and a lead of one is enough.",
            lambda *case: _top(labels_of(*case)) >= 10,
        ),
    ]


def hard_counts() -> list[Labels]:
    """Lists with one commonest label, which a short cut misses."""
    return [
        *map(list, [*awkward.NO_MAJORITY, "aba", "aaabcc", "bbaccc"]),
        *awkward.ALIKE_LABELS,
        *([true, false, false] for false, true in awkward.FALSE_AND_TRUE),
        *([false, false, true] for false, true in awkward.FALSE_AND_TRUE),
        *([-1, 2, -1], [3, -3, 5, 5, -3, 3, 5], [12, 1, 21, 12], [9, 2, 2], [16, 3, 3, 16, 3]),
        list("a" * 9 + "b" * 10),  # as text, 9 is the larger count
        list("b" * 11 + "a" * 12),
        list("ac" * 30 + "c"),
    ]


# For a slip that makes ties. If it could break them any way, it would fit almost any answer.
TIE_BREAKS: list[dict[str, Step]] = [
    {"choose": plain.majority_label},
    {"choose": lambda labels: commonest(labels)[-1]},
]


def winners(labels: Labels) -> AnyOf:
    return AnyOf(commonest(labels))


def _top(labels: Labels) -> int:
    return max(Counter(labels).values())


def _rarest(labels: Labels) -> AnyOf:
    counts = Counter(labels)
    return AnyOf(label for label in counts if counts[label] == min(counts.values()))


def _longest_run(labels: Labels) -> AnyOf:
    runs = [(len(list(run)), label) for label, run in itertools.groupby(labels)]
    return AnyOf(label for length, label in runs if length == max(runs)[0])


def _paired(labels: Labels) -> AnyOf:
    pairs = [(label, _top(labels)) for label in commonest(labels)]
    return AnyOf([*pairs, *(pair[::-1] for pair in pairs), *([pair] for pair in pairs)])


def _over_half(labels: Labels) -> Any:
    return commonest(labels)[0] if 2 * _top(labels) > len(labels) else None


def _last_one_standing(labels: Labels) -> Any:
    leader, lead = None, 0
    for label in labels:
        leader = leader if lead else label
        lead += 1 if label == leader else -1
    return leader


def _beats_neighbour(labels: Labels, order: Labels) -> Any:
    counts = Counter(labels)
    return [order[0], *(b for a, b in itertools.pairwise(order) if counts[b] > counts[a])][-1]


def _end_of_set(labels: Labels, end: int) -> AnyOf:
    """A set's order is fixed for numbers, and differs from one run to the next for text."""
    order = list(set(labels))
    return AnyOf([order[end], *(order if isinstance(order[0], str) else [])])


def _first_two(labels: Labels, classes: Labels) -> AnyOf:
    return winners([label for label in labels if label in classes[:2]])


def _only(*names: Any) -> Any:
    return lambda labels: winners(labels) if set(labels) <= set(names) else AnyOf(names)


def declare_majority_slips(exercise: Spec) -> None:
    """The slips of any exercise whose recipe has a step `choose`, from labels to one label."""

    def slip(id: str, explanation: str, *versions: Any) -> None:
        exercise.slip(id, explanation, choose=versions[0])
        for version in versions[1:]:
            exercise.also(id, choose=version)

    slip(
        "largest_label",
        "This is the label that sorts last, not the one that occurs most. `max` of a list, a set "
        "or a dictionary compares the labels themselves; it is their counts that matter.",
        max,
    )
    slip(
        "smallest_label",
        "This is the label that sorts first. Sorting labels does not look at how often they occur.",
        min,
    )
    slip(
        "middle_label",
        "This is the middle one of the sorted labels. It is sure to be the commonest only when "
        "one class has more than half. Count each label.",
        lambda labels: sorted(labels)[len(labels) // 2],
    )
    slip(
        "count_for_label",
        "This is how often the commonest label occurs. Return the label that has that count.",
        _top,
    )
    slip(
        "share_for_label",
        "This is the share of the commonest label. Return the label itself.",
        lambda labels: _top(labels) / len(labels),
    )
    slip(
        "label_with_count",
        "The label comes back together with its count, as `most_common` gives them: a list of "
        "(label, count) pairs. Return the label alone.",
        _paired,
    )
    slip(
        "counts_returned",
        "Every label is counted, but none is chosen. Return the one with the highest count.",
        Counter,
        lambda labels: Counter(labels).most_common(),
    )
    slip(
        "position_for_label",
        "This is the position of the commonest label. Return the label that stands there.",
        lambda labels: AnyOf(map(labels.index, commonest(labels))),
        lambda labels: AnyOf(map(list(Counter(labels)).index, commonest(labels))),
        lambda labels: AnyOf(map(sorted(set(labels)).index, commonest(labels))),
    )
    slip(
        "label_wrapped",
        "The right label comes back inside a list or a dictionary. Return it on its own.",
        lambda labels: AnyOf([commonest(labels), *([label] for label in commonest(labels))]),
        lambda labels: AnyOf({"label": label} for label in commonest(labels)),
    )
    slip(
        "label_as_text",
        'The label is turned into text, so the number 1 comes back as `"1"`. Return it as it is.',
        lambda labels: AnyOf(map(str, commonest(labels))),
    )
    slip(
        "rarest_label",
        "This is the rarest label. Check the direction of your comparison, or which end of the "
        "sorted counts you take.",
        _rarest,
    )
    slip(
        "first_only",
        "The first one is returned, whatever the others are. Look for a `return` inside the loop, "
        "counts that never grow, or a first item taken before anything is sorted by count.",
        lambda labels: labels[0],
    )
    slip(
        "last_only",
        "The last one met always wins. Inside the loop, are the earlier ones kept? If you track "
        "the best so far, update its count as well as its label, and return that label.",
        lambda labels: labels[-1],
        lambda labels: list(Counter(labels))[-1],
    )
    slip(
        "more_than_half_needed",
        "A label is returned only if it has more than half. With three or more classes, the "
        "commonest can have less.",
        _over_half,
        lambda labels: winners(labels) if 2 * _top(labels) >= len(labels) else None,
    )
    for end, enough in itertools.product((0, -1), (operator.gt, operator.ge)):
        exercise.also(
            "more_than_half_needed",
            choose=lambda labels, end=end, enough=enough: (
                winners(labels) if enough(2 * _top(labels), len(labels)) else labels[end]
            ),
        )
    exercise.rare_slip(
        "labels_cancel_out",
        "Unlike labels cancel each other, and the one left over wins. That is sure to be the "
        "commonest only when it has more than half. Keep a count for each label.",
        choose=_last_one_standing,
    )
    exercise.rare_slip(
        "best_not_kept",
        "Each count is compared with the one before it. Compare it with the highest so far.",
        choose=lambda labels: _beats_neighbour(labels, labels),
    )
    exercise.also(
        "best_not_kept", choose=lambda labels: _beats_neighbour(labels, [*Counter(labels)])
    )
    exercise.rare_slip(
        "first_repeated_label",
        "The first label that occurs twice is returned. A later one may occur more often.",
        choose=lambda labels: next((x for x in labels if labels.count(x) > 1), labels[0]),
    )
    exercise.rare_slip(
        "labels_averaged",
        "The labels are added up or averaged, which finds the commonest only when they are 0 and "
        "1. A label is just a name: count how often each occurs.",
        choose=lambda labels: round(sum(labels) / len(labels)),
    )
    exercise.also("labels_averaged", choose=lambda labels: int(2 * sum(labels) > len(labels)))
    slip(
        "longest_run",
        "Equal labels are counted together only when they stand next to each other. They can come "
        "in any order.",
        _longest_run,
    )
    slip(
        "order_of_a_set",
        "The label is whichever comes first or last in a set, so the counts play no part. Count in "
        "the whole list, keep the highest count so far, and return only after the loop.",
        lambda labels: _end_of_set(labels, 0),
        lambda labels: _end_of_set(labels, -1),
    )
    slip(
        "first_two_classes_only",
        "Only two of the classes are compared. There can be any number.",
        lambda labels: _first_two(labels, list(Counter(labels))),
        lambda labels: _first_two(labels, sorted(set(labels))),
    )
    slip(
        "labels_assumed",
        "Only two particular labels are counted. Labels can be anything, so find out from the list "
        "itself which ones it holds.",
        *(_only(*names) for names in (("yes", "no"), ("repaid", "not repaid"), ("good", "bad"))),
    )
