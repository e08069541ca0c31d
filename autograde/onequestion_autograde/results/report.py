"""The class report: what to teach again, how the marks fell, and what needs a person."""

import math
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from onequestion.lessons.lesson import Lesson
from onequestion.marking.variants import seed_name
from onequestion.marking.verdict import Finding

from ..grading.result import Answer, Result, Status
from ..intake import Collection
from .feedback import Outcome, duration, outcome
from .outline import Place
from .pages import counted, template

MOST_BARS = 25


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    has_page: bool


@dataclass
class Mistake:
    """One named mistake in one problem: who made it, and its clearest example."""

    place: Place
    people: list[Person]
    finding: Finding
    example: Answer
    author: Person
    seed_name: str


@dataclass
class Spread:
    """How one kind of score fell across the class."""

    scores: dict[Person, float] = field(default_factory=dict)
    most: float = 0.0

    def add(self, person: Person, score: float, most: float) -> None:
        self.scores[person], self.most = score, most

    def median(self) -> float:
        return statistics.median(self.scores.values())

    def bars(self) -> list[tuple[int, int]]:
        """The lowest score of each bar, and how many students it holds."""
        step = math.ceil((self.most + 1) / MOST_BARS)
        counts = Counter(int(min(score, self.most) // step) for score in self.scores.values())
        return [(bar * step, counts[bar]) for bar in range(int(self.most // step) + 1)]


class Report:
    """Takes results one at a time, and keeps only names, counts, suspect lines and examples."""

    def __init__(self, lesson: Lesson, places: dict[str, Place], collection: Collection) -> None:
        self.lesson, self.places, self.collection = lesson, places, collection
        self.statuses: dict[Status, list[Person]] = {status: [] for status in Status}
        self.mistakes: dict[tuple[str, str], Mistake] = {}
        self.outcomes: dict[str, Counter[Outcome]] = {key: Counter() for key in places}
        self.unnamed: dict[str, dict[Person, tuple[str, ...]]] = {key: {} for key in places}
        self.automatic, self.final = Spread(), Spread()
        self.rubric: dict[tuple[str, str], Counter[bool]] = defaultdict(Counter)
        self.deadlines: dict[datetime, list[Person]] = defaultdict(list)
        self.causes: dict[str, list[Person]] = defaultdict(list)
        self.repairs: dict[str, list[Person]] = defaultdict(list)
        self.seeds: dict[str, list[Person]] = defaultdict(list)
        self.late: dict[str, list[Person]] = defaultdict(list)

    def add(self, result: Result) -> None:
        person = Person(result.student_id, result.student_name, result.status != Status.MISSING)
        self.statuses[result.status].append(person)
        if result.status is Status.UNREADABLE:
            self.causes[" ".join(result.notes)].append(person)
        elif result.status is not Status.MISSING or person.id in self.collection.receipts:
            for note in dict.fromkeys(result.notes):
                self.repairs[note].append(person)
        if result.due:
            self.deadlines[result.due].append(person)
        receipt = self.collection.receipts.get(person.id)
        if result.seconds_late > 0:
            cost = counted(result.late_penalty, "point")
            self.late[f"By {duration(result.seconds_late)}, costing {cost}."].append(person)
        elif receipt and receipt.late:
            system = receipt.system.name.title()
            self.late[f"According to {system}. No penalty is taken here."].append(person)
        if result.score is None:
            return
        self.seeds[seed_name(result.seed_name)].append(person)
        automatic = [a for a in result.answers if not self.places[a.exercise].written]
        earned = sum(a.verdict.score * a.max_points for a in automatic if a.verdict)
        self.automatic.add(person, earned, sum(answer.max_points for answer in automatic))
        if result.status is Status.GRADED:
            self.final.add(person, result.score, result.max_score)
        for answer in result.answers:
            self._add_answer(answer, person, answer.seed_name or result.seed_name)

    def _add_answer(self, answer: Answer, person: Person, name: str) -> None:
        fared = outcome(answer)
        self.outcomes[answer.exercise][fared] += 1
        for text, _, met in answer.rubric:
            if met is not None:
                self.rubric[answer.exercise, text][met] += 1
        if not answer.verdict or fared in (Outcome.WAITING, Outcome.FULL):
            return
        if not answer.verdict.findings and fared in (Outcome.PART, Outcome.NONE):
            self.unnamed[answer.exercise][person] = answer.verdict.lines
        for finding in answer.verdict.findings:
            key = answer.exercise, finding.id
            known = self.mistakes.get(key)
            if not known or _clutter(answer) < _clutter(known.example):
                people = known.people if known else []
                known = Mistake(self.places[answer.exercise], people, finding, answer, person, name)
                self.mistakes[key] = known
            known.people.append(person)

    def html(self, notes: list[str]) -> str:
        ranked = sorted(
            self.mistakes.values(),
            key=lambda m: (-len(m.people), -m.place.problem.points, m.place.number, m.finding.id),
        )
        return template("report.html").render(
            report=self,
            lesson=self.lesson,
            Outcome=Outcome,
            read=len(self.automatic.scores),
            mistakes=ranked,
            shared={
                name: who for name, who in self.seeds.items() if name and self._authors(who) > 1
            },
            nameless=self.seeds.get("", []),
            notes=notes,
        )

    def _authors(self, people: list[Person]) -> int:
        """The members of a group share one notebook, so they count as one."""
        listed = self.collection.people
        return len({(each.id in listed and listed[each.id].group) or each for each in people})


def _clutter(answer: Answer) -> tuple[int, int]:
    """The best example makes no other mistake, and is short."""
    return len(answer.verdict.findings) if answer.verdict else 0, len(answer.text)
