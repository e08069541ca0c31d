"""A worked problem's figures come from `my_name`, so a change of name needs saying."""

from dataclasses import replace
from typing import Any

from onequestion.lessons import progress
from onequestion.marking.problems import Number
from onequestion.marking.variants import seed_name
from onequestion.marking.verdict import Finding, State, Verdict

shown_for: dict[str, str] = {}  # for each problem, the name whose figures are on screen
_used: list[str] = []
_UNSEEN = (
    "Your own figures are not on screen yet, because the cell that sets this problem last ran "
    "without your name. Run that cell, just above your answer, and work from what it shows."
)


def note_shown(problem: Number, name: str) -> None:
    shown_for[problem.id] = name
    _used.append(name)


def explained(verdict: Verdict, problem: Number, answer: Any, name: str) -> Verdict:
    """The score stays as it is: grading, too, goes by the name that the notebook now holds."""
    unseen = shown_for.get(problem.id) == "" and seed_name(name)
    if unseen and verdict.state is not State.NOT_ATTEMPTED:
        return replace(verdict, reason=_UNSEEN, findings=(Finding("figures_unseen", _UNSEEN),))
    if verdict.state is not State.NOT_YET:
        return verdict
    earlier = [attempt.name for attempt in progress.read().attempts] + _used
    others = [each for each in dict.fromkeys(reversed(earlier)) if _differs(problem, each, name)]
    if fits := next((each for each in others if problem.mark(answer, each).passed), ""):
        fact = f'Your answer is right for the figures that the name "{fits}" gives'
    elif (fits := shown_for.get(problem.id, "")) in others:
        fact = f'The figures on screen are those that the name "{fits}" gives'
    else:
        return verdict
    explanation = (
        f'{fact}, but `my_name` has changed to "{name}". Either change it back and run its cell, '
        "or run the cell that sets this problem again and work from the new figures."
    )
    return replace(verdict, reason=explanation, findings=(Finding("name_changed", explanation),))


def _differs(problem: Number, earlier: str, name: str) -> bool:
    return bool(seed_name(earlier)) and problem.statement(earlier) != problem.statement(name)
