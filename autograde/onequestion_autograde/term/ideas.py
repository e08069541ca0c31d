"""Which ideas stay weak: the problems that cost most, and the mistakes that students repeat."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from onequestion.lessons.lesson import Lesson

from .standings import Student

WEAK = 0.75  # of a problem's points, across the class
SHOWN = 8


@dataclass(frozen=True)
class WeakProblem:
    lesson: Lesson
    title: str
    share: float
    marked: int
    commonest: dict[str, Any] | None


@dataclass(frozen=True)
class Repeated:
    explanation: str
    lessons: list[str]
    students: int


def weak_problems(
    lessons: Iterable[Lesson], students: list[Student], kept: dict[str, Any]
) -> list[WeakProblem]:
    found = []
    for lesson in lessons:
        work = [points for each in students if (points := each.lessons[lesson.name].points)]
        for id, most in lesson.points.items():
            earned = [points[id] for points in work if id in points]
            # Until a person has been through them, only the blank answers have a mark.
            if 2 * len(earned) > len(work) and sum(earned) < WEAK * most * len(earned):
                made = (each for each in kept[lesson.name]["mistakes"] if each["problem"] == id)
                commonest = max(made, key=lambda each: len(each["students"]), default=None)
                title = kept[lesson.name]["titles"].get(id, id)
                share = sum(earned) / most / len(earned)
                found.append(WeakProblem(lesson, title, share, len(earned), commonest))
    return sorted(found, key=lambda problem: problem.share)[:SHOWN]


def repeated_mistakes(kept: dict[str, Any]) -> list[Repeated]:
    """Those that a student made in one lesson and again, under the same name, in a later one."""
    made: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    explanations = {}
    for lesson, record in kept.items():
        for mistake in record["mistakes"]:
            if not mistake["id"].startswith("chose_"):  # one letter means many things
                explanations[mistake["id"]] = mistake["explanation"]
                for student in mistake["students"]:
                    made[mistake["id"]][student].add(lesson)
    found = []
    for id, students in made.items():
        if again := [lessons for lessons in students.values() if len(lessons) > 1]:
            found.append(Repeated(explanations[id], sorted(set.union(*again)), len(again)))
    return sorted(found, key=lambda mistake: -mistake.students)[:SHOWN]
