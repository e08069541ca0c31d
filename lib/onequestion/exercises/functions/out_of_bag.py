"""Lesson 8's `out_of_bag`: the samples that left a row out."""

import operator
import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

from onequestion import plain
from onequestion.exercises.slips.loop_slips import declare_skips
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import AnyOf, Case, Kind, Step
from onequestion.marking.values import Unordered, is_sequence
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
        ([[0] * 257 + [257], [0] * 258], int("257")),  # equal, but too large to be one object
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
        Kind(
            "in_no_sample",
            "Your function goes wrong only when no sample holds the row. All are then listed.",
            lambda samples, position: all(position not in sample for sample in samples),
        ),
        Kind(
            "first_row",
            "Your function goes wrong only when the position is 0, which is the first row.",
            lambda samples, position: position == 0,
        ),
        Kind(
            "many_samples",
            "Your function goes wrong only when there are more than ten samples.",
            lambda samples, position: len(samples) > 10,
        ),
        Kind(
            "large_position",
            "Your function goes wrong only when the position has more than one digit.",
            lambda samples, position: position > 9,
        ),
    ],
    hints=[
        "`position not in sample` tests one sample.",
        "`for number, sample in enumerate(samples)` gives each sample with its number, from 0.",
    ],
)


@out_of_bag.recipe
def leaving_out(
    samples: Samples,
    position: int,
    visited: Step = list,
    times: Step = lambda sample, position, number: position not in sample,
    item: Step = lambda samples, number: number,
    result: Step = list,
) -> Any:
    numbers = visited(range(len(samples)))
    return result(
        [item(samples, i) for i in numbers for _ in range(times(samples[i], position, i))]
    )


slip = out_of_bag.slip
slip(
    "in_the_bag",
    "These are the samples that hold the row. Out of bag means those that do not.",
    {"times": lambda sample, position, number: position in sample},
)
slip(
    "decided_at_each_draw",
    "A sample is listed because one of its draws is another row. It is out of bag only if all "
    "of them are, which is known only after the last.",
    {"times": lambda sample, position, number: len(sample) - sample.count(position)},
    {"times": lambda sample, position, number: set(sample) != {position}},
    {"times": lambda sample, position, number: sample[0] != position},
    {"times": lambda sample, position, number: sample[-1] != position},
)
slip(
    "one_place_tested",
    "Only the draw at that place in the sample is tested. The row may have been drawn at any "
    "place, so search the whole sample.",
    {"times": lambda sample, position, number: sample[position] != position},
)
slip(
    "number_for_position",
    "A sample's number is mixed up with the row's position. Look for `position` among the "
    "sample's draws.",
    {"times": lambda sample, position, number: number not in sample},
    {"times": lambda sample, position, number: number != position},
)
slip(
    "every_sample_listed",
    "Every sample is listed. Look for the position inside one sample, not in the list of "
    "samples, and do not compare it with a whole sample.",
    {"times": lambda sample, position, number: 1},
)
slip(
    "repeats_count_as_absent",
    "A sample that holds the row more than once is listed too. It must not hold it at all.",
    {"times": lambda sample, position, number: sample.count(position) != 1},
)
slip(
    "searched_as_text",
    "The sample is searched as text, in which 1 is found inside 10. Search the list itself.",
    {"times": lambda sample, position, number: str(position) not in str(sample)},
    {"times": lambda sample, position, number: str(position) not in "".join(map(str, sample))},
)
slip(
    "samples_for_numbers",
    "These are the samples themselves. Return their numbers.",
    {"item": operator.getitem},
)
slip(
    "numbers_from_one",
    "The samples are numbered from 1. Number them from 0, like positions in any list.",
    {"item": lambda samples, number: number + 1},
)
slip(
    "counter_moves_on_matches",
    "The number goes up only when a sample is listed. It must go up for every sample.",
    {"result": lambda found: list(range(len(found)))},
)
slip("count_for_list", "This is how many there are. Return their numbers.", {"result": len})
slip(
    "return_inside_loop",
    "The search ends at the first sample, or the first that is found. Return after the loop.",
    {"result": lambda found: found[:1]},
    {"result": lambda found: found[:1] or None},
    {"result": lambda found: found[0] if found else None},
    {"visited": lambda numbers: numbers[:1]},
)
slip(
    "last_only",
    "Only the last one is kept. Make the list before the loop, and append to it inside.",
    {"visited": lambda numbers: numbers[-1:]},
    {"result": lambda found: found[-1:]},
)
declare_skips(out_of_bag, "visited", "sample")
out_of_bag.slip(
    "number_found_by_index",
    "`samples.index(sample)` finds the first sample with those draws, so two equal samples get the "
    "same number. Count the samples as you go.",
    minor=True,
    clue="index",
    item=lambda samples, number: samples.index(samples[number]),
)
out_of_bag.rare_slip(
    "position_zero_lost",
    "Position 0 is never found, because `if` and `any` treat 0 as false. Test whether a draw "
    "equals the position, not whether the draw is true.",
    minor=True,
    times=lambda sample, position, number: not position or position not in sample,
)
out_of_bag.rare_slip(
    "found_first_missed",
    "The row is missed when it is a sample's first draw. That place is 0, which `if` treats as "
    "false, and which a loop from 1 skips.",
    times=lambda sample, position, number: position not in sample[1:],
)
out_of_bag.also("found_first_missed", times=lambda s, at, number: at not in s or s[0] == at)
out_of_bag.rare_slip(
    "last_draw_missed",
    "A sample's last draw is never looked at. `range(n)` already stops at n − 1.",
    times=lambda sample, position, number: position not in sample[:-1],
)
out_of_bag.rare_slip(
    "positions_from_one",
    "The row next to the right one is looked for. `position` and the draws both count from 0.",
    times=lambda sample, position, number: position - 1 not in sample,
)
out_of_bag.also("positions_from_one", times=lambda sample, at, number: at + 1 not in sample)
out_of_bag.rare_slip(
    "compared_with_is",
    "`is` asks whether two things are the very same object. Equal numbers need not be, once they "
    "are large, so compare them with `==`.",
    minor=True,
    clue="is",
    times=lambda sample, position, number: position > 256 or position not in sample,
)
out_of_bag.rare_slip(
    "stops_at_first_holder",
    "Nothing is listed after the first sample that holds the row. Look for a `break`, or a flag "
    "that is not set back for each sample.",
    result=lambda found: [number for i, number in enumerate(found) if i == number],
)


@out_of_bag.mistake(
    "The numbers are right, but not in ascending order. A set keeps no order, and as text 10 "
    "sorts before 2.",
    minor=True,
)
def numbers_out_of_order(samples: Samples, position: int) -> AnyOf:
    right = plain.out_of_bag(samples, position)
    return AnyOf([right[::-1], right] if len(samples) > 8 else [right])


@out_of_bag.mistake(
    "Items are removed from a list while a loop goes through it, so the loop skips the one after "
    "each. Build a new list of the numbers that you want."
)
def removed_while_looping(samples: Samples, position: int) -> list[int]:
    numbers = list(range(len(samples)))
    for number in numbers:
        if position in samples[number]:
            numbers.remove(number)
    return numbers


@out_of_bag.mistake("Of equal samples, only one is listed. Each has a number of its own.")
def equal_samples_once(samples: Samples, position: int) -> AnyOf:
    right = plain.out_of_bag(samples, position)
    return AnyOf(
        sorted({tuple(samples[number]): number for number in order}.values())
        for order in (right[::-1], right)
    )


@out_of_bag.mistake("This is a yes or no for each sample. Return the numbers of those with a yes.")
def answers_for_numbers(samples: Samples, position: int) -> list[bool]:
    return [position not in sample for sample in samples]


@out_of_bag.mistake(
    "These are the rows that one sample leaves out. `position` names a row, and the question is "
    "which samples leave it out."
)
def rows_for_samples(samples: Samples, position: int) -> list[int]:
    return [row for row in range(len(samples[0])) if row not in samples[position]]


@out_of_bag.mistake("The row's position is listed each time. List the number of the sample.")
def position_for_number(samples: Samples, position: int) -> list[int]:
    return [position] * len(plain.out_of_bag(samples, position))
