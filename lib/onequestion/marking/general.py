"""Mistakes that can happen in any exercise, each with the way to see past it."""

import ast
import contextlib
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from onequestion.marking.observations import Call, Raised
from onequestion.marking.values import (
    Column,
    Other,
    Unordered,
    decimals,
    is_number,
    is_sequence,
    numbers_in,
    plain,
)
from onequestion.marking.verdict import Finding

PRINTED = Finding(
    "printed",
    "Your function prints its result and does not return it. `print` shows a value to you; "
    "only `return` hands it to the code that called the function.",
)
NO_RETURN = Finding(
    "no_return",
    "Your function hands back `None`. That is what it gives if it ends without `return` and a "
    "value, or returns a variable that is still `None`. Methods such as `sort` and `append`, "
    "which work in place, give `None` too.",
)
TEXT = Finding(
    "text_for_number",
    "Your function returns text, which can be read but not calculated with. Return the number.",
)
UNCALLED = Finding(
    "uncalled_function",
    "Your function returns a function, not its result. A call needs brackets and arguments.",
)
UNORDERED = Finding("set_for_list", "Your function returns a set, and a set has no order.")
WRAPPED = Finding(
    "wrapped",
    "Your function returns its result inside a list or tuple. Look for a spare comma or spare "
    "brackets, or a list that is never added up.",
)
EXTRA = Finding(
    "extra_results", "Your function returns several things where the problem asks for one number."
)
NOT_SUMMED = Finding(
    "not_summed",
    "Your function returns a list where the problem asks for one number. If those are separate "
    "terms or counts, they still have to be combined.",
)
WRONG_TYPE = Finding(
    "wrong_type", "Your function returns another kind of value than the problem asks for."
)
CONSTANT = Finding(
    "constant",
    "Your function gives the same result for very different inputs. Follow one small input through "
    "it by hand, and see where the input stops mattering.",
)
IGNORES_ARGUMENTS = Finding(
    "constant",
    "Your function never uses its arguments, so it gives the same result whatever it is given. "
    "Work from the names in the `def` line, not from a fixed value or a variable in another cell.",
)
CHANGED = Finding(
    "changed_argument",
    "Your function changes a list or dictionary that it was given, so the caller's data is "
    "different afterwards. Methods such as `sort`, `append` and `pop`, `+=` on a list and "
    "assigning to an item all work in place. Build a new one.",
    minor=True,
)
STATE = Finding(
    "keeps_state",
    "Your function remembers something from earlier calls. Look for a list, dictionary or total "
    "that is created outside the function or as a default argument, and so never starts afresh.",
)
CHANCE = Finding(
    "uses_chance",
    "Your function uses random numbers, and nothing in this problem is left to chance. Work the "
    "result out from the arguments alone.",
)
BORROWED = Finding(
    "borrowed",
    "This hands the work to a ready-made version of the very thing that the problem asks you to "
    "write. That is the sensible way outside a course, but here the point is to build it once "
    "yourself. Functions for earlier ideas are fine to use. If you did write your own, a later "
    "`import` may have replaced it: run your answer cell again.",
)
ENDLESS = Finding(
    "endless_loop",
    "It was stopped after far more steps than the problem needs. Look for a `while` whose "
    "condition never changes, or a loop over a list that it keeps adding to.",
)
ROUNDED = Finding(
    "rounded",
    "Your function rounds. Two close results can then no longer be told apart, and the error "
    "grows in whatever is built on them. Keep every digit, and round only when you print.",
    minor=True,
)
IMPRECISE = Finding(
    "imprecise",
    "Your results are very close but not exact, as happens when a step on the way is rounded or "
    "a small constant is added to avoid a zero.",
    minor=True,
)
CUT_OFF = Finding(
    "cut_off",
    "Your function returns 0 in place of a small result. Small is not the same as none, and "
    "rounding error is far smaller than this: return the value as it is.",
    minor=True,
)
COMPLEMENT = Finding(
    "complement", "Your result is 1 minus the right one, so it measures the opposite event."
)
NEGATED = Finding(
    "wrong_sign",
    "The result has the wrong sign. Is a subtraction the wrong way round, or a minus missing?",
)
PERCENT = Finding(
    "percentage", "The result is 100 times the right one. Give a share, not a percentage."
)
DOUBLED = Finding("doubled", "The result is twice the right one. Is something counted twice?")
HALVED = Finding("halved", "The result is half the right one. Is something left out?")
SCALED = Finding(
    "scaled", "Your result is always the same multiple of the right one. Check the constants."
)
REVERSED = Finding(
    "wrong_order", "Your function returns its values in the opposite order to the one asked."
)


def unused(argument: str) -> Finding:
    return Finding(
        "unused_argument",
        f"Your function never uses `{argument}`, yet the right result depends on it. Read what the "
        "problem says of it, and find the step at which it belongs.",
    )


@dataclass(frozen=True)
class Reading:
    """The answer's results with some general mistakes undone."""

    results: list[Any]
    findings: tuple[Finding, ...] = ()
    slack: float = 0.0

    def undo(self, finding: Finding, inverse: Callable[[Any], Any], factor: float = 1) -> "Reading":
        def attempt(result: Any) -> Any:
            try:
                return result if isinstance(result, Raised) else inverse(result)
            except (TypeError, ValueError, LookupError, ArithmeticError):
                return result

        results = [attempt(result) for result in self.results]
        return Reading(results, (*self.findings, finding), self.slack / factor)


def read_text(text: str, several: bool = False) -> Any:
    """The last value in some text, such as 0.5 in `Impurity: 0.5`, or its last line's numbers."""
    last = text.strip().splitlines()[-1]
    listed = re.search(r"[\[(].*[\])]$", last)
    with contextlib.suppress(ValueError, SyntaxError):
        if listed:
            return plain(ast.literal_eval(listed[0]))
    found = [float(Fraction(n)) for n in re.findall(r"-?\d+(?:\.\d+|/\d+)?(?:e-\d\d?)?", last)]
    return found if several and len(found) > 1 else found[-1]


def unwrap(calls: list[Call], wanted: list[Any], ordinary: list[int]) -> tuple[Reading, bool]:
    """See past the form of the results. The flag says whether there are values left to compare."""
    reading = Reading([call.result for call in calls])
    returned = [i for i in ordinary if not isinstance(calls[i].result, Raised)]
    got = [calls[i].result for i in returned]
    if not got:
        return reading, True
    want = wanted[returned[-1]]
    if all(result is None for result in got):
        if not all(calls[i].printed.strip() for i in returned):
            return Reading(reading.results, (NO_RETURN,)), False
        shown = Reading([c.printed if c.result is None else c.result for c in calls])
        many = is_sequence(want)
        return shown.undo(PRINTED, lambda r: read_text(r, many) if isinstance(r, str) else r), True
    if all(isinstance(r, Other) and re.search("function|method", r.description) for r in got):
        return Reading(reading.results, (UNCALLED,)), False
    if is_sequence(want) and all(isinstance(r, Unordered) for r in got):
        return reading.undo(UNORDERED, sorted), True
    if is_number(want) and all(isinstance(r, str) for r in got):
        return reading.undo(TEXT, lambda r: read_text(r) if isinstance(r, str) else r), True
    if is_number(want) and all(is_sequence(r) for r in got):
        if all(len(r) == 1 for r in got):
            columns = all(isinstance(r, Column) for r in got)
            return (reading if columns else reading.undo(WRAPPED, lambda r: r[0])), True
        finding = EXTRA if len({len(r) for r in got}) == 1 else NOT_SUMMED
        return Reading(reading.results, (finding,)), False
    return reading, True


def rereadings(reading: Reading, wanted: list[Any], ordinary: list[int]) -> Iterator[Reading]:
    """The results with one mistake of scale, sign or order undone, for each such mistake."""
    if not all(is_number(wanted[i]) for i in ordinary):
        yield reading.undo(REVERSED, lambda r: r[::-1])
        return
    restored = [
        want if got == 0 and is_number(want) and abs(want) < 0.02 else got
        for got, want in zip(reading.results, wanted)
    ]
    if not reading.slack and any(restored[i] != reading.results[i] for i in ordinary):
        yield Reading(restored, (*reading.findings, CUT_OFF))
    yield reading.undo(COMPLEMENT, lambda r: 1 - r)
    yield reading.undo(NEGATED, lambda r: -r)
    for finding, factor in ((PERCENT, 100), (DOUBLED, 2), (HALVED, 0.5)):
        yield reading.undo(finding, partial(operator.mul, 1 / factor), factor)


def scaled(reading: Reading, wanted: list[Any], ordinary: list[int]) -> Iterator[Reading]:
    """The results times whatever makes the largest right, if they are numbers."""
    if all(is_number(wanted[i]) for i in ordinary):
        largest = max(ordinary, key=lambda i: abs(wanted[i]))
        yield reading.undo(SCALED, lambda r: r * wanted[largest] / reading.results[largest])


def loosened(reading: Reading) -> Reading:
    """The same results, compared only as closely as their digits allow."""
    places = max((decimals(n) for n in numbers_in(reading.results) if n - n == 0), default=9)
    finding, slack = (ROUNDED, 0.5 * 10**-places) if 1 <= places <= 6 else (IMPRECISE, 0.01)
    return Reading(reading.results, (*reading.findings, finding), slack)
