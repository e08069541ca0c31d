"""`accuracy`: the share of predictions that are right."""

import operator
import random
from collections.abc import Iterator

from onequestion import plain
from onequestion.authoring import AnyOf, Case, Exercise, Kind
from onequestion.exercises.shared import ladders
from onequestion.exercises.shared.labels import (
    FALSE_AND_TRUE,
    IS_FOR_EQUALS,
    PLAIN_LABELS,
    at_most_one,
    draw_labels,
    false_label,
    label_kinds,
    never_negative,
)
from onequestion.plain import Labels


def guesses(rng: random.Random) -> Iterator[Case]:
    for guessed, actual in [
        ("a", "a"),
        ("a", "b"),
        ("aab", "abb"),
        ("abb", "bab"),
        ("abab", "abaa"),
        ("aaaa", "baaa"),
        ("cabcb", "cabcb"),
        ("abcab", "bcabc"),
        ("abccab", "acbcbb"),
    ]:
        yield list(guessed), list(actual)
    for false, true in FALSE_AND_TRUE:
        yield [false, false, true, true, false], [false, true, true, false, false]
    yield from [
        (list("acdb"), list("abbb")),
        (list("a" * 150), list("a" * 149 + "b")),
        (list("a" * 120), list("b" * 119 + "a")),
        (["Yes", "yes ", "yes", "no", "yes!"], ["yes", "yes", "yes!", "no", "yes"]),
        (["apple", "pineapple", "fig ", "Fig", "fig"], ["pineapple", "apple", "fig", "fig", "fig"]),
        ([-1, 2, 3, 10**15, 12], [1, 2, 4, 10**15 + 1, 1]),
        ([10**15, 5, -5, 21], [10**15 + 1, 5, 5, 1]),
    ]
    for alphabet in PLAIN_LABELS:
        labels = draw_labels(rng, alphabet, rng.choice((7, 9, 11, 13)))
        yield [label if rng.random() < 0.5 else rng.choice(alphabet) for label in labels], labels


accuracy = Exercise(
    "accuracy",
    "Accuracy",
    1,
    reference=plain.accuracy,
    inputs=guesses,
    ladders=[ladders.long_lists(lambda: [(ladders.LONG, sorted(ladders.LONG))])],
    kinds=[
        Kind(
            "none_right",
            "Your function mishandles the case in which no prediction is right, which gives 0.",
            lambda *case: plain.accuracy(*case) == 0,
            edge=True,
        ),
        false_label(operator.add),
        *label_kinds(operator.add),
    ],
    laws=[never_negative, at_most_one],
    working=lambda predictions, labels: (
        f"{sum(map(operator.eq, predictions, labels))} of the {len(labels)} positions agree."
    ),
    forbids=["accuracy_score"],
    hints=[
        "`zip(predictions, labels)` gives each prediction with the label in the same position.",
        "Count the pairs that are equal, and divide by the number of labels after the loop.",
    ],
)


@accuracy.mistake(
    "This is the share of predictions that are wrong. Accuracy is the share that are right."
)
def error_rate_instead(predictions: Labels, labels: Labels) -> float:
    return 1 - plain.accuracy(predictions, labels)


@accuracy.mistake(
    "This is the number of right predictions. Divide it by the number of predictions."
)
def count_for_share(predictions: Labels, labels: Labels) -> int:
    return sum(map(operator.eq, predictions, labels))


@accuracy.mistake("`//` throws away the fraction, so any share below 1 becomes 0.", clue="//")
def floor_division(predictions: Labels, labels: Labels) -> int:
    return count_for_share(predictions, labels) // len(labels)


@accuracy.mistake(
    "Only the first prediction is used. Every one must be compared before anything is returned."
)
def return_inside_loop(predictions: Labels, labels: Labels) -> float:
    return (predictions[0] == labels[0]) / len(labels)


@accuracy.mistake("The last prediction is left out. Every position counts, from 0 to n − 1.")
def last_skipped(predictions: Labels, labels: Labels) -> float:
    return count_for_share(predictions[:-1], labels) / len(labels)


@accuracy.mistake(
    "Every prediction is compared with every label, as two nested loops do. Each belongs only "
    "with the label in the same position."
)
def every_pair_compared(predictions: Labels, labels: Labels) -> float:
    return sum(map(labels.count, predictions)) / len(labels)


accuracy.version_of("every_pair_compared")(lambda a, b: every_pair_compared(a, b) / len(b))


@accuracy.mistake(
    "A prediction counts as right if it occurs anywhere among the labels. It must equal the label "
    "in the same position."
)
def found_anywhere(predictions: Labels, labels: Labels) -> float:
    return sum(guess in labels for guess in predictions) / len(labels)


@accuracy.mistake(
    "The lists are compared as sets or sorted, which loses which prediction belongs with which "
    "label. Compare them position by position."
)
def order_lost(predictions: Labels, labels: Labels) -> float:
    return len(set(predictions) & set(labels)) / len(labels)


accuracy.version_of("order_lost")(lambda a, b: plain.accuracy(sorted(a), sorted(b)))


@accuracy.mistake(
    "The result is 0 unless every prediction is right, as when `==` compares two whole lists. Each "
    "prediction counts for itself."
)
def whole_lists_compared(predictions: Labels, labels: Labels) -> AnyOf:
    return AnyOf([float(predictions == labels), (predictions == labels) / len(labels)])


@accuracy.mistake(IS_FOR_EQUALS, clue="is")
def compared_with_is(predictions: Labels, labels: Labels) -> float:
    return sum(map(operator.is_, predictions, labels)) / len(labels)
