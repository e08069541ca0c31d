"""The page that a student gets back."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any

from onequestion.lessons.lesson import Lesson
from onequestion.marking.verdict import State

from ..grading.result import Answer, Result
from .outline import outline
from .pages import counted, template


class Outcome(StrEnum):
    """How an answer fared, once a person has had their say."""

    FULL = "Full marks"
    PART = "Part marks"
    NONE = "No marks"
    BLANK = "Not attempted"
    WAITING = "To be marked"


def outcome(answer: Answer) -> Outcome:
    if answer.points is None:
        return Outcome.WAITING
    if answer.points > 0 or (not answer.max_points and answer.verdict and answer.verdict.passed):
        return Outcome.FULL if answer.points >= answer.max_points else Outcome.PART
    untouched = answer.verdict.state is State.NOT_ATTEMPTED if answer.verdict else not answer.text
    return Outcome.BLANK if untouched else Outcome.NONE


def duration(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600)):
        if seconds >= 2 * length:
            return counted(round(seconds / length), unit)
    return counted(max(1, round(seconds / 60)), "minute")


def feedback_page(lesson: Lesson, source_notebook: Mapping[str, Any], result: Result) -> str:
    places = outline(lesson, source_notebook)
    return template("feedback.html").render(
        lesson=lesson,
        result=result,
        rows=[(places[answer.exercise], answer, outcome(answer)) for answer in result.answers],
        awaited=sum(answer.max_points for answer in result.answers if answer.points is None),
        lateness=duration(result.seconds_late),
    )


def write_feedback(
    path: Path, lesson: Lesson, source_notebook: Mapping[str, Any], result: Result
) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # A notebook's JSON can hold half a surrogate pair, which UTF-8 cannot.
    path.write_bytes(feedback_page(lesson, source_notebook, result).encode(errors="replace"))
