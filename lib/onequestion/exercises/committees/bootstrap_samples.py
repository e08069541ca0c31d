"""`bootstrap_samples`, judged by what luck cannot change."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import Any

from onequestion import plain
from onequestion.authoring import AnyOf, Case, Exercise, Kind, Ladder, Unordered, is_sequence, law
from onequestion.plain import Samples

# Chance is judged only where there are this many draws. One draw moves a share by at most 1/DRAWS,
# so by McDiarmid's inequality a right answer strays by MARGIN less than once in 10^8 checks.
DRAWS, MARGIN = 1_200, 0.1
# Equal cases of one type would be merged, so the call that is made twice is once a list.
SIZES: list[Any] = [(3, 2), (4, 1), (2, 5), (1, 30), (2, 2), (6, 4), (5, 3), (3, 400), (7, 2)]
SIZES += [(12, 2), [12, 2], (40, 30)]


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
    if all(len(positions) == 1 for positions in held):
        return [*found, "one position throughout"]
    if len(held[-1]) < n and all(map(set.issuperset, held, held[1:])):
        return [*found, "each within the one before"]
    if max(drawn) > n:  # among so many positions, the ends and the repeats are down to luck
        return [*found, "up to count" if count / 2 < max(drawn) <= count else "beyond the table"]
    return [*found, f"from {min(drawn)} to {max(drawn)}", _flaw(samples, drawn)]


def _flaw(samples: Samples, drawn: list[int]) -> str:
    counts = Counter(drawn)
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
    inputs=SIZES,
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


def drawn(positions: Sequence[int], length: int, count: int) -> Samples:
    rng = random.Random(0)
    return [rng.choices(positions, k=length) for _ in range(count)]


@bootstrap_samples.mistake(
    "No position ever comes up twice, so every sample is just the whole table in some order. "
    "`random.sample` and `shuffle` draw without putting back; make each draw afresh."
)
def without_replacement(n: int, count: int) -> Samples:
    return [random.Random(seed).sample(range(n), n) for seed in range(count)]


@bootstrap_samples.mistake(
    "The position `n` can be drawn, but a table of n rows ends at n − 1. `random.randint` includes "
    "both of its ends; `random.randrange(n)` stops short of n."
)
def past_the_end(n: int, count: int) -> Samples:
    return drawn(range(n + 1), n, count)


@bootstrap_samples.mistake("The positions run from 1 to n. Those of a list run from 0 to n − 1.")
def positions_from_one(n: int, count: int) -> Samples:
    return drawn(range(1, n + 1), n, count)


@bootstrap_samples.mistake(
    "The last position is never drawn. The positions of n rows run from 0 to n − 1, and each must "
    "have the same chance."
)
def last_never_drawn(n: int, count: int) -> Samples:
    return drawn(range(n - 1), n, count)


@bootstrap_samples.mistake(
    "Some positions come up more often than others, as happens when a random decimal is rounded, "
    "or a draw from a wider range is cut down to fit. Draw a whole number directly."
)
def uneven_chances(n: int, count: int) -> AnyOf:
    packs = [0, *range(n)], [*range(n), *range(1, n - 1)]
    return AnyOf(drawn(pack, n, count) for pack in packs)


@bootstrap_samples.mistake(
    "Each sample is one position over and over. `[x] * n` repeats a single draw; make a new draw "
    "for every place in the sample."
)
def one_draw_repeated(n: int, count: int) -> Samples:
    return [sample * n for sample in drawn(range(n), 1, count)]


@bootstrap_samples.mistake(
    "Every sample is the same. Each needs a new list, filled with new random draws. (`[sample] * "
    "count` repeats one list, and setting the seed each time repeats the draws.)"
)
def same_sample_repeated(n: int, count: int) -> Samples:
    return drawn(range(n), n, 1) * count


@bootstrap_samples.mistake(
    "Each sample goes on from the one before. Start a new, empty list for each, inside the outer "
    "loop."
)
def sample_never_restarted(n: int, count: int) -> Samples:
    return drawn(range(n), n * count, 1) * count


@bootstrap_samples.mistake(
    "All the draws are in one flat list. Each sample should be a list of its own, added to the "
    "result with `append`."
)
def samples_run_together(n: int, count: int) -> list[int]:
    return drawn(range(n), n * count, 1)[0]


@bootstrap_samples.mistake(
    "Only one sample comes back. All `count` of them must be collected in a list before anything "
    "is returned."
)
def one_sample_only(n: int, count: int) -> AnyOf:
    return AnyOf([drawn(range(n), n, 1), *drawn(range(n), n, 1)])


@bootstrap_samples.mistake(
    "There are `n` samples of `count` draws. There should be `count` samples of `n` draws."
)
def n_and_count_swapped(n: int, count: int) -> Samples:
    return drawn(range(n), count, n)


@bootstrap_samples.mistake(
    "Each sample goes through a set, which loses the repeats. A row drawn twice must count twice."
)
def sets_for_samples(n: int, count: int) -> AnyOf:
    """A few small samples may or may not have had a repeat to lose."""
    unique = [list(set(sample)) for sample in drawn(range(n), n, count)]
    return AnyOf([unique, *([[[0]] * count, [[0] * n] * count] if n * count < DRAWS else [])])
