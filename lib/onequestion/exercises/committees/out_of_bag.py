"""`out_of_bag`: the samples that left a row out."""

import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

from onequestion import plain
from onequestion.authoring import AnyOf, Case, Exercise, Kind, Unordered, is_sequence
from onequestion.plain import Samples


def bags(rng: random.Random) -> Iterator[Case]:
    yield from [
        ([[0, 0], [0, 1]], 1),
        ([[0, 1], [1, 1]], 0),
        ([[0, 1], [1, 0]], 1),
        ([[1, 1], [0, 1], [1, 1]], 0),
        ([[0, 0, 1], [2, 1, 1], [1, 0, 0]], 2),
        ([[2, 2, 2], [0, 1, 0], [1, 2, 1]], 2),
        ([[2, 0, 2], [0, 0, 0], [2, 2, 2]], 1),
        ([[1, 1, 2], [0, 2, 0], [2, 2, 1], [1, 0, 2]], 0),
        ([[10] * 6 + [0] * 5, [*range(11)], [2] * 11], 1),
    ]
    yield from [
        ([[0]], 0),
        ([[0, 0]], 1),
        ([[0, 0, 0, 2], [1, 1, 1, 1]], 2),
        ([[0, 1], [1, 0], [1, 1], [0, 0], [0, 0], [0, 1]], 0),
        ([[0, 1, 1], [1, 0, 0], [2, 0, 1], [1, 1, 0]], 2),
        ([[1] * 6 + [0] * 6, [0] * 11 + [11], [10] * 12], 11),
        # Equal, but too large to be one object, as numbers up to 1,024 are in Python 3.15.
        ([[0] * 1025 + [1025], [0] * 1026], int("1025")),
    ]
    # A set of a few numbers keeps their order only while they are all small.
    for count, out in ((11, (2, 8, 10)), (12, (1, 3, 9, 11)), (36, (4, 7, 12, 20, 33, 35))):
        yield [[0, 0] if number in out else [number % 2, 1] for number in range(count)], 1
    for n, count in ((3, 5), (4, 4), (4, 6), (5, 5), (6, 4), (5, 7)):
        yield [rng.choices(range(n), k=n) for _ in range(count)], rng.randrange(n)


def as_numbers(numbers: Any, samples: Samples, position: int) -> Any:
    """The numbers themselves, except that all wrong orders of the right ones come to the same."""
    if isinstance(numbers, Unordered):
        return {"a set of": list(numbers)}
    right = plain.out_of_bag(samples, position)
    if is_sequence(numbers) and list(numbers) != right and Counter(numbers) == Counter(right):
        return "the right numbers out of order"
    return numbers


out_of_bag = Exercise(
    "out_of_bag",
    "Who never saw this row?",
    1,
    reference=plain.out_of_bag,
    inputs=bags,
    meaning=as_numbers,
    kinds=[
        Kind(
            "in_every_sample",
            "Your function mishandles a row that is in every sample, which gives an empty list.",
            lambda *case: not plain.out_of_bag(*case),
            edge=True,
        ),
    ],
    hints=[
        "`position not in sample` tests one sample.",
        "`for number, sample in enumerate(samples)` gives each sample with its number, from 0.",
    ],
)


@out_of_bag.mistake("These are the samples that hold the row. Out of bag means those that do not.")
def in_the_bag(samples: Samples, position: int) -> list[int]:
    return [number for number, sample in enumerate(samples) if position in sample]


@out_of_bag.mistake("These are the samples themselves. Return their numbers.")
def samples_for_numbers(samples: Samples, position: int) -> Samples:
    return [sample for sample in samples if position not in sample]


@out_of_bag.mistake(
    "The samples are numbered from 1. Number them from 0, like positions in a list."
)
def numbers_from_one(samples: Samples, position: int) -> list[int]:
    return [number + 1 for number in plain.out_of_bag(samples, position)]


@out_of_bag.mistake("This is how many there are. Return their numbers.")
def count_for_list(samples: Samples, position: int) -> int:
    return len(plain.out_of_bag(samples, position))


@out_of_bag.mistake(
    "A sample is listed because one of its draws is another row. It is out of bag only if all of "
    "them are, which is known only after the last."
)
def decided_at_each_draw(samples: Samples, position: int) -> list[int]:
    return [n for n, sample in enumerate(samples) for draw in sample if draw != position]


@out_of_bag.version_of("decided_at_each_draw")
def listed_once(samples: Samples, position: int) -> list[int]:
    return sorted(set(decided_at_each_draw(samples, position)))


@out_of_bag.mistake(
    "Only the draw at that place in the sample is tested. The row may have been drawn at any "
    "place, so search the whole sample."
)
def one_place_tested(samples: Samples, position: int) -> list[int]:
    return [number for number, sample in enumerate(samples) if sample[position] != position]


@out_of_bag.mistake(
    "Every sample is listed, so the test never tells them apart. It must look for the position "
    "among the draws of one sample."
)
def every_sample_listed(samples: Samples, position: int) -> list[int]:
    return list(range(len(samples)))


@out_of_bag.mistake(
    "The search ends at the first sample, or the first that is found. Every sample must be tested "
    "before anything is returned."
)
def return_inside_loop(samples: Samples, position: int) -> AnyOf:
    first = plain.out_of_bag(samples, position)[:1]
    return AnyOf([plain.out_of_bag(samples[:1], position), first, first or None])


@out_of_bag.mistake(
    "`samples.index(sample)` finds the first sample with those draws, so two equal samples get the "
    "same number. Count the samples as you go.",
    minor=True,
    clue="index",
)
def number_found_by_index(samples: Samples, position: int) -> list[int]:
    return [samples.index(sample) for sample in samples if position not in sample]


@out_of_bag.mistake(
    "Position 0 is never found, because `if` and `any` treat 0 as false. Test whether a draw "
    "equals the position, not whether the draw is true.",
    minor=True,
)
def position_zero_lost(samples: Samples, position: int) -> list[int]:
    return plain.out_of_bag(samples, position or -1)


@out_of_bag.mistake(
    "`is` asks whether two things are the very same object. Equal numbers need not be, once they "
    "are large, so compare them with `==`.",
    minor=True,
    clue="is",
)
def compared_with_is(samples: Samples, position: int) -> list[int]:
    return plain.out_of_bag(samples, position if position <= 256 else -1)


@out_of_bag.mistake(
    "The numbers are right, but not in ascending order. A set keeps no order, and as text 10 "
    "sorts before 2.",
    minor=True,
)
def numbers_out_of_order(samples: Samples, position: int) -> AnyOf:
    right = plain.out_of_bag(samples, position)
    return AnyOf([right[::-1], right] if len(samples) > 8 else [right])


@out_of_bag.mistake(
    "The numbers are always 0, 1, 2 …, as if the samples that hold the row were not there. Every "
    "sample has its number, listed or not."
)
def only_listed_counted(samples: Samples, position: int) -> list[int]:
    return list(range(len(plain.out_of_bag(samples, position))))
