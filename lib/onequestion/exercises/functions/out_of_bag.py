"""Lesson 8's `out_of_bag`: the samples that left a row out."""

import operator
import random
from collections.abc import Iterator
from typing import Any

from onequestion import plain
from onequestion.exercises.slips.loop_slips import declare_skips
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import Case, Kind, Step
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
    for n, count in ((3, 5), (4, 4), (4, 6), (5, 5), (6, 4), (5, 7)):
        yield [rng.choices(range(n), k=n) for _ in range(count)], rng.randrange(n)


out_of_bag = Exercise(
    "out_of_bag",
    "Who never saw this row?",
    1,
    reference=plain.out_of_bag,
    inputs=bags,
    kinds=[
        Kind(
            "in_every_sample",
            "Your function mishandles a row that is in every sample, which gives an empty list.",
            lambda *case: not plain.out_of_bag(*case),
            edge=True,
        )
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
