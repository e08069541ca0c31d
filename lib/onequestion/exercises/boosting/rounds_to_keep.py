"""Stop boosting when the held-out error has stopped falling."""

from collections.abc import Iterator
from random import Random

from onequestion import boosting
from onequestion.authoring import Exercise
from onequestion.regression import Numbers


def inputs(chance: Random) -> Iterator[tuple[Numbers, int]]:
    yield [5], 1
    yield [5, 4, 3], 1
    yield [5, 4, 4], 2
    for patience in (1, 2, 3):
        yield [5, 4, 4, 3], patience
        yield [9, 6, 7, 8, 5], patience
        yield [900, 950, 800, 850, 700, 750, 600], patience
        yield [0.4, 0.9, 0.8, 0.7, 0.3999], patience
    for size in [4, 6, 8, 11] * 5:
        yield [12 - n // 2 + chance.randrange(5) for n in range(size)], chance.randint(1, 4)


rounds_to_keep = Exercise(
    "rounds_to_keep",
    "Know when to stop",
    2,
    reference=boosting.rounds_to_keep,
    inputs=inputs,
    hints=[
        "Go through the errors in order, remembering the position of the lowest so far.",
        "When an error is no new best, look at how far you are past the best. If that has reached "
        "`patience`, leave the loop.",
    ],
)


@rounds_to_keep.mistake(
    "That is the lowest error in the whole list. Once patience has run out, the later rounds are "
    "never grown, so they cannot be chosen."
)
def never_stops(errors: Numbers, patience: int) -> int:
    return errors.index(min(errors))


@rounds_to_keep.mistake("That waits one round too long. Stop at the `patience`-th failure.")
def waits_too_long(errors: Numbers, patience: int) -> int:
    return boosting.rounds_to_keep(errors, patience + 1)


@rounds_to_keep.mistake("That stops at the first failure. The error wobbles, so have `patience`.")
def no_patience(errors: Numbers, patience: int) -> int:
    return boosting.rounds_to_keep(errors, 1)


@rounds_to_keep.mistake("That is the round at which you stop. Keep only the rounds up to the best.")
def round_of_stopping(errors: Numbers, patience: int) -> int:
    return min(boosting.rounds_to_keep(errors, patience) + patience, len(errors) - 1)


@rounds_to_keep.mistake("That is the best error. Return the number of rounds that gave it.")
def error_returned(errors: Numbers, patience: int) -> float:
    return errors[boosting.rounds_to_keep(errors, patience)]


@rounds_to_keep.mistake("An error that only equals the best does not beat it.", minor=True)
def tie_improves(errors: Numbers, patience: int) -> int:
    return boosting.rounds_to_keep([e - 1e-9 * n for n, e in enumerate(errors)], patience)


@rounds_to_keep.mistake(
    "Failures from before the last improvement are still counted. They must come in a row, so a "
    "new best starts the count again."
)
def count_not_reset(errors: Numbers, patience: int) -> int:
    failures = [n for n in range(1, len(errors)) if errors[n] >= min(errors[:n])]
    return never_stops(errors[: failures[patience - 1]] if failures[patience - 1 :] else errors, 0)


@rounds_to_keep.mistake(
    "Each error is compared with the one before it. A round improves only if it beats the best of "
    "all the earlier ones."
)
def best_not_kept(errors: Numbers, patience: int) -> int:
    kept = 0
    for n in range(1, len(errors)):
        if n - kept <= patience and errors[n] < errors[n - 1]:
            kept = n
    return kept


@rounds_to_keep.mistake(
    "Round 0 counts as a failure, as it does not beat itself. It is the first best, so the "
    "comparisons begin at round 1."
)
def round_0_fails(errors: Numbers, patience: int) -> int:
    return max(boosting.rounds_to_keep(errors[:1] + errors, patience) - 1, 0)
