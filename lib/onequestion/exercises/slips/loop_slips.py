"""Slips that several of the tree exercises share: in a loop, and in asking a question."""

import operator

from onequestion.marking.spec import Spec, Step

EQUAL_LOST = (
    "A value equal to the threshold goes to neither side. Whatever is not above it answers no."
)


def declare_skips(exercise: Spec, step: str, item: str, *forms: dict[str, Step]) -> None:
    """A loop that misses one end. `step` takes the items and returns those that are visited.

    Each of the `forms` gives further steps to replace along with it.
    """
    exercise.slip(
        "first_skipped",
        f"The first {item} is left out. Positions in a list start at 0.",
        *({step: lambda items: items[1:]} | form for form in forms or [{}]),
    )
    exercise.slip(
        "last_skipped",
        f"The last {item} is left out. `range(n)` already stops at n − 1.",
        *({step: lambda items: items[:-1]} | form for form in forms or [{}]),
    )


def declare_loop_slips(exercise: Spec, step: str, item: str) -> None:
    """The skips, and a loop of which only one turn counts."""
    slip = exercise.slip
    slip(
        "return_inside_loop",
        f"Only the first {item} is used. Is `return` inside the loop? It ends the function.",
        {step: lambda items: items[:1]},
    )
    slip(
        "last_only",
        f"Only the last {item} is used. Start the result before the loop, and add to it inside.",
        {step: lambda items: items[-1:]},
    )
    declare_skips(exercise, step, item)


def declare_question_slips(exercise: Spec) -> None:
    """Putting a question to a row, in a recipe with the steps `value` and `says_yes`."""
    exercise.slip(
        "at_least_for_above",
        "A value equal to the threshold is sent to the yes side. The question is "
        "`value > threshold`, so such a value answers no.",
        minor=True,
        says_yes=operator.ge,
    )
    exercise.slip(
        "equals_for_above",
        "The value is tested for being equal to the threshold. Ask whether it is above.",
        says_yes=operator.eq,
    )
    exercise.slip(
        "columns_from_one",
        "The column before the right one is tested. Columns are numbered from 0, like any list.",
        value=lambda row, column: row[column - 1],
    )
    exercise.slip(
        "column_number_compared",
        "The column's number is compared with the threshold. Compare the row's value there.",
        value=lambda row, column: column,
    )
    exercise.slip(
        "whole_row_compared",
        "A whole row is compared with the threshold. Compare its one value in the column.",
        value=lambda row, column: row,
    )
    exercise.rare_slip(
        "fraction_lost",
        "The value or the threshold is made a whole number before they are compared. Either can "
        "have a fraction, and it counts.",
        says_yes=lambda value, threshold: int(value) > threshold,
    )
    for of_value, of_threshold in (
        (int, int),
        (float, int),
        (round, float),
        (round, round),
        (float, round),
    ):
        exercise.also(
            "fraction_lost", says_yes=lambda v, t, f=of_value, g=of_threshold: f(v) > g(t)
        )
    exercise.rare_slip(
        "sign_lost",
        "A minus sign is dropped before the comparison. −7 is not above 3, nor above −4.",
        says_yes=lambda value, threshold: abs(value) > threshold,
    )
    exercise.also("sign_lost", says_yes=lambda value, threshold: abs(value) > abs(threshold))
    exercise.rare_slip(
        "compared_as_text",
        'The value and the threshold are compared as text, in which "9" comes after "20". Compare '
        "the numbers.",
        says_yes=lambda value, threshold: str(value) > str(threshold),
    )
