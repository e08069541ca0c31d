"""Lesson 8's `bootstrap_samples`, judged by what luck cannot change."""

import functools
import random
from collections import Counter
from collections.abc import Callable
from typing import Any

from onequestion import plain
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import AnyOf, Case, Kind, Ladder, Step, law
from onequestion.marking.values import MAX_ITEMS, Unordered, is_sequence
from onequestion.plain import Samples

# Chance is judged only where there are this many draws. One draw moves a share by at most 1/DRAWS,
# so by McDiarmid's inequality a right answer strays by MARGIN less than once in 10^8 checks.
DRAWS, MARGIN = 1_200, 0.1
SIZES: list[Any] = [
    (3, 2),
    (4, 1),
    (2, 5),
    (1, 30),
    (2, 2),
    (6, 4),
    (5, 3),
    (3, 400),
    (7, 2),
    (12, 2),
    [12, 2],  # the same call again; equal cases of one type would be merged
    (40, 30),
]


def traits(samples: Any, n: int, count: int) -> list[str]:
    """What can be said of the samples whatever the luck of the draw."""
    if not is_sequence(samples):
        return [type(samples).__name__]
    if not all(isinstance(sample, list | tuple) for sample in samples):
        return [f"{len(samples)} things that are not samples"]
    if any(isinstance(sample, Unordered) for sample in samples):
        return ["sets"]
    drawn = [position for sample in samples for position in sample]
    if not all(type(position) is int for position in drawn):
        return ["not whole numbers"]
    lengths = sorted({len(sample) for sample in samples})
    number = f"{len(samples)} samples"
    if n * count < DRAWS:
        return [number, "some short" if lengths and lengths[0] < n else f"of lengths {lengths}"]
    found = [number, f"of length {lengths[0]}" if len(lengths) == 1 else "of various lengths"]
    if len(drawn) < DRAWS / 2:
        return found
    repeats = len(set(samples[0])) < len(samples[0])
    if len({tuple(sorted(sample) if repeats else sample) for sample in samples}) == 1:
        return [*found, "all the same"]
    held = [set(sample) for sample in samples]
    if len(held[-1]) < n and all(map(set.issuperset, held, held[1:])):
        return [*found, "each within the one before"]
    if max(drawn) > n:  # among so many positions, the ends and the repeats are down to luck
        return [*found, "up to count" if count / 2 < max(drawn) <= count else "beyond the table"]
    return [*found, f"from {min(drawn)} to {max(drawn)}", _flaw(samples, drawn)]


def _flaw(samples: Samples, drawn: list[int]) -> str:
    counts = Counter(drawn)
    if all(len(set(sample)) == 1 for sample in samples):
        return "one position throughout"
    if all(len(set(sample)) == len(sample) for sample in samples):
        return "no repeats"
    if len(counts) <= max(counts) - min(counts):
        return "gaps"
    if max(abs(times / len(drawn) - 1 / len(counts)) for times in counts.values()) > MARGIN:
        ends = max(counts[min(counts)], counts[max(counts)])
        return "few at the ends" if ends < len(drawn) / len(counts) else "uneven"
    # Of 400 samples from 3 rows, a right answer misses one of these less than once in 10^20.
    spreads = {len(set(sample)) for sample in samples}
    if len(counts) == len(samples[0]) == 3 and len(samples) > 300 and spreads != {1, 2, 3}:
        return "always a repeat" if spreads == {1, 2} else "some samples never drawn"
    if len(samples) > 300 and any(place[3:] == place[:-3] for place in zip(*samples)):
        return "a place not drawn"
    if len(counts) >= 12 and len(set(counts.values())) == 1:  # by luck, less than once in 10^12
        return "dealt out evenly"
    expected = sum(len(counts) * (1 - (1 - 1 / len(counts)) ** len(sample)) for sample in samples)
    distinct = sum(len(set(sample)) for sample in samples)
    return "dependent" if abs(distinct - expected) > MARGIN * len(drawn) else "sound"


@law(
    "Every call starts with the same draws, so every forest would be the same. Do not set a seed "
    "inside the function: whoever calls it can do that.",
    minor=True,
)
def seeded_inside(results: list[Any], cases: list[Case]) -> bool:
    starts = [repr(samples[:2]) for samples, (n, _) in zip(results, cases) if n == 12]
    return len(set(starts)) == len(starts)  # by luck, even if sorted, two agree once in 10^10


@law("A sample holds a position that is not in the table. They run from 0 to n − 1.", required=True)
def within_the_table(samples: Samples, n: int, count: int) -> bool:
    return all(0 <= position < n for sample in samples for position in sample)


def reaches_all_over(results: list[Samples]) -> bool | None:
    """Each tenth of the table is reached. By luck one is not, less than once in 10^12."""
    for (sample,), (n, _) in zip(results, LONG_TABLE.cases):
        if len(sample) != n or {10 * position // n for position in sample} != set(range(10)):
            return False
    return None


LONG_TABLE = Ladder(
    "long_table",
    "Your function is right for small tables. For one of hundreds of rows, a sample has the wrong "
    "length, or whole stretches of positions are never drawn. Draw from all of `range(n)`.",
    lambda: [(300, 1), (600, 1), (1200, 1)],
    settle=reaches_all_over,
)
bootstrap_samples = Exercise(
    "bootstrap_samples",
    "Draw the samples",
    2,
    reference=plain.bootstrap_samples,
    inputs=lambda rng: SIZES,
    ladders=[LONG_TABLE],
    meaning=traits,
    overall=seeded_inside,
    laws=[within_the_table],
    margin=lambda n, count: 0,  # results are random, and `traits` has allowed for that
    expects=lambda n, count: (
        f"a list of {count} list{'s' * (count != 1)}, each of {n} separate "
        f"draw{'s' * (n != 1)} from `range({n})`"
    ),
    kinds=[
        Kind(
            "one_row",
            "Your function mishandles a table of one row, whose only position is 0.",
            lambda n, count: n == 1,
            edge=True,
        ),
    ],
    hints=[
        "`random.randrange(n)` draws one position. One sample is a list of `n` such draws.",
        "Use a loop inside a loop. Start a new, empty sample on each turn of the outer one.",
    ],
)


def _independent(draw: Callable[[], Any], length: int, rng: random.Random) -> Any:
    return [draw() for _ in range(length)]


@bootstrap_samples.recipe
def drawing(
    n: int,
    count: int,
    position: Step = lambda rng, n: rng.randrange(n),
    length: Step = lambda n, count: n,
    number: Step = lambda n, count: count,
    sample: Step = _independent,
    gather: Step = list,
) -> Any:
    rng = random.Random(0)
    draw = functools.partial(position, rng, n)
    if length(n, count) * number(n, count) <= MAX_ITEMS:
        samples = gather([sample(draw, length(n, count), rng) for _ in range(number(n, count))])
        if sum(len(each) for each in samples if isinstance(each, list)) <= MAX_ITEMS:
            return samples
    raise OverflowError("the probe refuses a student's result of this size, too")


def _joined(samples: Samples) -> list[int]:
    return [position for sample in samples for position in sample]


def _redrawn_while(refused: Callable[[list[int]], bool]) -> Step:
    def sample(draw: Callable[[], Any], length: int, rng: random.Random) -> Any:
        drawn = _independent(draw, length, rng)
        return sample(draw, length, rng) if length > 1 and refused(drawn) else drawn

    return sample


slip = bootstrap_samples.slip
slip(
    "without_replacement",
    "No position ever comes up twice, so every sample is just the whole table in some order. "
    "`random.sample` and `shuffle` draw without putting back; make each draw afresh.",
    {"sample": lambda draw, length, rng: rng.sample(range(length), length)},
    {"sample": lambda draw, length, rng: rng.sample(range(1, length + 1), length)},
)
slip(
    "past_the_end",
    "The position `n` can be drawn, but a table of n rows ends at n − 1. `random.randint` includes "
    "both of its ends; `random.randrange(n)` stops short of n.",
    {"position": lambda rng, n: rng.randint(0, n)},
)
slip(
    "positions_from_one",
    "The positions run from 1 to n. Positions in a list run from 0 to n − 1.",
    {"position": lambda rng, n: rng.randint(1, n)},
)
slip(
    "last_never_drawn",
    "The last position is never drawn. `range(n)` and `random.randrange(n)` already stop at n − 1.",
    {"position": lambda rng, n: rng.randrange(n - 1)},
)
slip(
    "first_never_drawn",
    "Position 0 is never drawn. Positions in a list start at 0.",
    {"position": lambda rng, n: rng.randrange(1, n)},
)
slip(
    "ends_drawn_less",
    "The first and last positions come up too seldom, as happens when a random decimal is rounded. "
    "Draw a whole number directly.",
    {"position": lambda rng, n: round(rng.uniform(0, n - 1))},
)
slip(
    "not_whole_numbers",
    "A sample should hold positions, which are whole numbers. Yours holds decimals or lists.",
    {"position": lambda rng, n: rng.random()},
)
slip(
    "one_draw_repeated",
    "Each sample is one position over and over. `[x] * n` repeats a single draw; make a new draw "
    "for every place in the sample.",
    {"sample": lambda draw, length, rng: [draw()] * length},
)
slip(
    "sets_for_samples",
    "Each sample goes through a set, which loses the repeats. A row drawn twice must count twice.",
    {"sample": lambda draw, length, rng: set(_independent(draw, length, rng))},
)
slip(
    "same_sample_repeated",
    "Every sample is the same. Each needs a new list, filled with new random draws. `[sample] * "
    "count` repeats one list, as does shuffling the same one, or setting the seed each time.",
    {"gather": lambda samples: samples[:1] * len(samples)},
)
slip(
    "sample_never_restarted",
    "Each sample goes on from the one before. Start a new, empty list for each, inside the outer "
    "loop.",
    {"gather": lambda samples: [_joined(samples)] * len(samples)},
    {"gather": lambda samples: [_joined(samples[: i + 1]) for i in range(len(samples))]},
)
slip(
    "samples_run_together",
    "All the draws are in one flat list. Each sample should be a list of its own, added to the "
    "result with `append`.",
    {"gather": _joined},
)
slip(
    "one_sample_only",
    "Only one sample comes back. Collect `count` of them in a list, and return it after the loop.",
    {"gather": lambda samples: samples[:1]},
    {"gather": lambda samples: _joined(samples[:1])},
)
slip(
    "appended_after_every_draw",
    "The sample is added to the result after every draw. Add it once, after the inner loop.",
    {"number": lambda n, count: n * count},
)
slip(
    "one_draw_a_sample",
    "Each sample is a single draw. It should have as many draws as the table has rows. "
    "`random.choices` draws only one unless it is given `k`.",
    {"length": lambda n, count: 1},
    {"sample": lambda draw, length, rng: draw()},
)
slip(
    "count_for_length",
    "Each sample has `count` draws. It should have `n`; `count` is the number of samples.",
    {"length": lambda n, count: count},
)
slip(
    "n_and_count_swapped",
    "There are `n` samples of `count` draws. There should be `count` samples of `n` draws.",
    {"length": lambda n, count: count, "number": lambda n, count: n},
)
bootstrap_samples.version_of("n_and_count_swapped")(lambda n, count: drawing(count, n))
slip(
    "n_for_count",
    "There are `n` samples. There should be `count`; `n` is the number of rows.",
    {"number": lambda n, count: n},
)
slip(
    "sample_one_short",
    "Each sample is one draw short. `range(n)` has n turns; `range(1, n)` has one fewer.",
    {"length": lambda n, count: n - 1},
)
slip(
    "sample_one_over",
    "Each sample has one draw too many. It should be exactly as long as the table.",
    {"length": lambda n, count: n + 1},
)
slip(
    "one_sample_missing",
    "There is one sample too few. `range(count)` has `count` turns.",
    {"number": lambda n, count: count - 1},
)
slip(
    "one_sample_extra",
    "There is one sample too many. `range(count)` has `count` turns.",
    {"number": lambda n, count: count + 1},
)
bootstrap_samples.rare_slip(
    "uneven_chances",
    "Some positions come up more often than others, as happens when a draw from a wider range is "
    "cut down to fit. Every position needs the same chance.",
    position=lambda rng, n: rng.randint(0, n) % n,
)
bootstrap_samples.rare_slip(
    "repeat_forced",
    "Every sample has a repeat. By chance some have none, and they are bootstrap samples too. Keep "
    "whatever is drawn.",
    sample=_redrawn_while(lambda sample: len(set(sample)) == len(sample)),
)
bootstrap_samples.rare_slip(
    "some_samples_refused",
    "Some samples can never come up, such as one position throughout. Make each draw without "
    "regard to the others, and keep whatever is drawn.",
    sample=_redrawn_while(lambda sample: len(set(sample)) == 1),
)


@bootstrap_samples.mistake(
    "Each sample is drawn from the one before, so a row that is left out once never comes back. "
    "Draw every sample from the whole table."
)
def drawn_from_the_last(n: int, count: int) -> AnyOf:
    rng, samples = random.Random(0), [list(range(n))]
    for _ in range(count):
        samples.append(rng.choices(samples[-1], k=n))
    # From a few rows, the very first sample may be one position throughout.
    return AnyOf([samples[1:], *([[[0] * n] * count] if n < 5 else [])])


@bootstrap_samples.mistake(
    "Every position comes up exactly equally often, as when copies of the table are shuffled and "
    "dealt out. That is drawing without putting back; make each draw afresh."
)
def dealt_from_a_pack(n: int, count: int) -> Samples:
    pack = random.Random(0).sample(list(range(n)) * count, n * count)
    return [pack[start::count] for start in range(count)]


@bootstrap_samples.mistake(
    "One place in the samples is not left to chance: it is always the same, or goes round in "
    "turn. Make a random draw for every place."
)
def place_not_drawn(n: int, count: int) -> Samples:
    return [[turn % n, *sample[1:]] for turn, sample in enumerate(drawing(n, count))]


@bootstrap_samples.version_of("sets_for_samples")
def through_a_set(n: int, count: int) -> AnyOf:
    """A few small samples may or may not have had a repeat to lose."""
    unique = [list(set(sample)) for sample in drawing(n, count)]
    return AnyOf([unique, *([[[0]] * count, [[0] * n] * count] if n * count < DRAWS else [])])


@bootstrap_samples.mistake("The positions are drawn from `range(count)`. The table has `n` rows.")
def count_for_rows(n: int, count: int) -> Samples:
    return drawing(n, count, position=lambda rng, n: rng.randrange(count))
