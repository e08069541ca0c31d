"""Run a student's function on the cases, and write down what it does."""

import linecache
import statistics
import traceback
from collections.abc import Iterator
from typing import Any

from onequestion.marking import guard, own_code
from onequestion.marking.observations import Attempt
from onequestion.marking.spec import Case, Function, Ladder, Spec
from onequestion.marking.trial import Trial, trial_of
from onequestion.marking.values import MAX_TEXT, copied, decode, encode, size

WHOLE_ANSWERS = ("onequestion.exercises", "sklearn.tree", "sklearn.ensemble")
TOO_COSTLY_TO_REPEAT = ("EndlessLoop", "MemoryError", "RecursionError")
MAX_WORDS = 300
# Pythons count lines a little differently. But on a thousand items a few passes need far fewer
# than this for each, and a loop over every pair far more, so all agree on who can climb.
LINES_AN_ITEM = 40


def probe(spec: Spec, answer: Any, cases: list[Case], clock: bool = False) -> dict[str, Any]:
    """With the clock on, a call that dawdles raises `guard.OutOfTime` from here."""
    if not callable(answer):
        return {"instead": "..." if answer is ... or answer is None else type(answer).__name__}
    functions, trial = own_code.own_functions(answer), trial_of(spec, cases)
    words, held = own_code.words(functions), own_code.held(functions)
    run = _Run(trial, answer, words, clock)
    seen = run.observe()
    seen |= {
        "passes": run.passes,  # it spares the search; the judge does not take it on trust
        "words": sorted(words)[:MAX_WORDS],
        "reads_arguments": own_code.reads_arguments(answer),
        "unused": [
            [at, name] for at, name in own_code.unused(answer).items() if at < len(cases[0])
        ],
        "hoards": own_code.held(functions) > held,
    }
    # To tell whose fault a failure is, try again on top of right versions of the earlier answers.
    used = {id: earlier for id, earlier in spec.foundations().items() if id in words}
    with own_code.standing_in(functions, used) as theirs:
        in_doubt = theirs and not run.passes
        repaired = _Run(trial, answer, words, clock).observe() if in_doubt else {}
    if not repaired.items() <= seen.items():
        seen["repaired"] = repaired
        seen["taken"] = [id for id, own in theirs.items() if own is not None and not callable(own)]
        seen["foundations"] = {id: _earlier(used[id], own, clock) for id, own in theirs.items()}
    return seen


def _earlier(spec: Spec, answer: Any, clock: bool) -> dict[str, Any] | None:
    if not callable(answer):
        return None
    words = own_code.words(own_code.own_functions(answer))
    return _Run(trial_of(spec, spec.cases()), answer, words, clock).observe()


class _Run:
    """One function on the cases and then, if it is right on those, on the ladders."""

    def __init__(self, trial: Trial, answer: Function, words: set[str], clock: bool) -> None:
        self.trial, self.answer, self.words, self.clock = trial, answer, words, clock
        self.lines: list[int] = []
        self.worn_out = self.passes = False

    def observe(self) -> dict[str, Any]:
        trial = self.trial
        seen: dict[str, Any] = {"calls": [], "climbs": []}
        with guard.on_its_own():
            for i in trial.tried:
                seen["calls"].append(self._try(i))
                if _too_costly(seen["calls"][-1]):
                    return seen
            # There is no telling what a large case would cost a wrong answer.
            if trial.all_right(Attempt.read(seen).calls):
                ladders = (ladder for ladder in trial.spec.ladders if not self.worn_out)
                seen["climbs"] = [list(self._climb(ladder)) for ladder in ladders]
                self.passes = not trial.fall(Attempt.read(seen | {"calls": []}))
        return seen

    def _call(self, function: Function, steps: int, *args: Any) -> guard.Outcome:
        outcome = guard.watched(guard.Watch(steps, self.clock), function, *args)
        if isinstance(outcome.error, guard.OutOfTime):
            raise outcome.error
        return outcome

    def _try(self, i: int) -> dict[str, Any]:
        spec, args, before = self.trial.spec, self.trial.arguments(i), self.trial.texts[i]
        outcome = self._call(lambda: (encode(self.answer(*args)), repr(args) != before), spec.steps)
        self.lines.append(outcome.steps)
        seen: dict[str, Any] = {}
        if outcome.error is not None:
            seen["error"] = describe(outcome.error, spec)
        else:
            seen["value"], seen["changed"] = outcome.value
            if seen["value"] is None:
                seen["printed"] = outcome.printed
        seen["borrowed"] = any(
            module.startswith(WHOLE_ANSWERS) or function == spec.id or function in spec.forbids
            for module, function in outcome.called
        )
        return seen

    def _climb(self, ladder: Ladder) -> Iterator[dict[str, Any]]:
        if ladder.clue and not self.words.intersection(ladder.clue.split()):
            return
        # Lines that it runs whatever the input are allowed for, so that idling hides no fault.
        allowed, results = ladder.steps + 2 * statistics.median_low(self.lines), []
        for case in ladder.cases:
            steps = allowed + LINES_AN_ITEM * size(case)
            outcome = self._call(lambda args: encode(self.answer(*args)), steps, copied(case))
            error = outcome.error
            seen = (
                {"value": outcome.value}
                if error is None
                else {"error": describe(error, self.trial.spec)}
            )
            if _too_costly(seen):
                self.worn_out = True
                return
            yield seen | {"borrowed": False}
            results.append(decode(outcome.value))
            if error is not None or ladder.settled(results) is not None:
                return


def _too_costly(call: dict[str, Any]) -> bool:
    return call.get("error", {}).get("type") in TOO_COSTLY_TO_REPEAT


def describe(error: BaseException, spec: Spec) -> dict[str, Any]:
    """An exception, at the last line of the student's own code that it passed through."""
    message = guard.call(str, error, clock=False).value or ""
    seen = {"type": type(error).__name__, "message": message[:MAX_TEXT], "line": 0, "source": ""}
    earlier = spec.foundations()
    for frame, line in traceback.walk_tb(error.__traceback__):
        module = str(frame.f_globals.get("__name__"))
        ours = module.startswith("onequestion.") and module != guard.__name__
        if seen["line"] and (ours or frame.f_code.co_name in earlier):
            return seen | {"inside": True}
        if guard.is_students(frame):
            source = linecache.getline(frame.f_code.co_filename, line or 0)
            seen |= {"line": line or 0, "source": source.strip()[:MAX_TEXT]}
    return seen
