"""Answered notebooks, made from the model answers and each student's own numbers."""

import ast
import json
import random
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from onequestion.exercises import lessons
from onequestion.lessons.lesson import Lesson
from onequestion.marking.problems import Choice, Construct, Exercise, Number, Problem, Written
from onequestion.paths import COURSE, SOLUTIONS

from .functions import load, reworded, wrong_versions


@dataclass(frozen=True)
class Synthetic:
    student_id: str
    name: str
    notebook: dict[str, Any]
    planted: dict[str, str]  # problem -> mistake
    blank: tuple[str, ...]
    points: dict[str, float]  # what each automatically marked problem should earn

    @property
    def text(self) -> str:
        return json.dumps(self.notebook, indent=1)

    def cell(self, id: str) -> dict[str, Any]:
        return next(cell for cell in self.notebook["cells"] if cell["id"] == id)

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.text, encoding="utf-8")


def answered(
    lesson_name: str,
    name: str = "Synthetic Student 01",
    mistakes: Mapping[str, str] | None = None,
    blank: Collection[str] = (),
) -> Synthetic:
    """One student's notebook: right, but for `mistakes` (see `plantable`) and `blank`."""
    planted, rng = dict(mistakes or {}), random.Random(name)
    sources, points = {"my_name": f"my_name = {name!r}"}, {}
    for problem in _lesson(lesson_name).problems:
        score = 0.0
        if problem.id in planted:
            wrong = _wrong_answers(lesson_name, problem, name)
            sources[problem.id], score = wrong[planted[problem.id]]
        elif problem.id not in blank:
            sources[problem.id], score = _right_answer(lesson_name, problem, name), 1.0
        if isinstance(problem, Exercise) and problem.id in sources:
            sources[problem.id] = reworded(sources[problem.id], rng)
        if not isinstance(problem, Written):
            points[problem.id] = score * _lesson(lesson_name).points[problem.id]
    notebook = json.loads(_released(lesson_name))
    for cell in notebook["cells"]:
        cell["source"] = sources.get(cell["id"], "".join(cell["source"]))
    return Synthetic("", name, notebook, planted, tuple(blank), points)


def plantable(lesson_name: str) -> dict[str, list[str]]:
    """The ids of the mistakes that can be planted in each problem."""
    problems = _lesson(lesson_name).problems
    found = {problem.id: list(_wrong_answers(lesson_name, problem, "")) for problem in problems}
    return {id: mistakes for id, mistakes in found.items() if mistakes}


def synthetic_class(
    lesson_name: str, count: int, wrong_share: float = 1 / 3, seed: int = 0, written: bool = True
) -> Iterator[Synthetic]:
    """`count` different students, of whom `wrong_share` make mistakes, common and rare."""
    rng = random.Random(seed)
    problems = {problem.id: problem for problem in _lesson(lesson_name).problems}
    choices = plantable(lesson_name) if wrong_share else {}
    unwritten = [id for id, p in problems.items() if isinstance(p, Written) and not written]
    for number in range(1, count + 1):
        mistakes: dict[str, str] = {}
        blank = list(unwritten)
        if int(number * wrong_share) > int((number - 1) * wrong_share):
            weights = [_lesson(lesson_name).points[id] ** 2 for id in choices]
            for id in rng.choices(list(choices), weights, k=rng.randint(1, 4)):
                # Two faults along one chain of functions would blur what each should be called.
                if not any(_related(problems[id], problems[other]) for other in mistakes):
                    falling = [0.4**rank for rank in range(len(choices[id]))]
                    mistakes[id] = rng.choices(choices[id], falling)[0]
            skipped = rng.choice(list(choices))
            plain_value = not isinstance(problems[skipped], Exercise)
            if rng.random() < 0.3 and plain_value and skipped not in mistakes:
                blank.append(skipped)
        student = answered(lesson_name, f"Synthetic Student {number:02}", mistakes, blank)
        yield replace(student, student_id=f"s{number:04}")


def _related(one: Problem, other: Problem) -> bool:
    if isinstance(one, Exercise) and isinstance(other, Exercise):
        return one.id in other.foundations() or other.id in one.foundations()
    return False


def _assignment(problem: Problem, value: object) -> str:
    return f"# Answer\n{problem.id} = {round(value, 4) if isinstance(value, float) else value!r}"


def _right_answer(lesson_name: str, problem: Problem, name: str) -> str:
    if isinstance(problem, Number):
        return _assignment(problem, problem.solution(name))
    return _model(lesson_name)[0][problem.id]


def _wrong_answers(lesson_name: str, problem: Problem, name: str) -> dict[str, tuple[str, float]]:
    """By mistake: an answer cell that makes it, and the share of the points that it earns."""
    values: Mapping[str, object] = {}
    if isinstance(problem, Exercise):
        return _wrong_functions(lesson_name, problem.id)
    if isinstance(problem, Number):
        values = problem.wrong_answers(name)
    elif isinstance(problem, Construct):
        values = problem.wrong_examples
    elif isinstance(problem, Choice):
        values = {f"chose_{key}": key for key in problem.options if key != problem.right}
    return {id: (_assignment(problem, value), 0.0) for id, value in values.items()}


@cache
def _lesson(lesson_name: str) -> Lesson:
    return lessons(SOLUTIONS)[lesson_name]


@cache
def _released(lesson_name: str) -> str:
    return (COURSE / f"{lesson_name}.ipynb").read_text(encoding="utf-8")


@cache
def _model(lesson_name: str) -> tuple[dict[str, str], list[str]]:
    """The model answers by id, and the lesson's other code cells."""
    answers, others = {}, []
    for cell in json.loads((SOLUTIONS / f"{lesson_name}.ipynb").read_bytes())["cells"]:
        source = "".join(cell["source"])
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            answers[cell["id"]] = re.sub(r".*(BEGIN|END) SOLUTION.*\n?", "", source).rstrip()
        elif cell["cell_type"] == "code" and not re.search(r"(?m)^\s*[%!]", source):
            others.append(source)
    return answers, others


@cache
def _namespace(lesson_name: str) -> dict[str, Any]:
    """The model functions, with the imports and definitions that the lesson gives them."""
    answers, others = _model(lesson_name)
    namespace: dict[str, Any] = {"__name__": "__main__"}
    used = set(re.findall(r"\w+", " ".join(answers.values())))
    for statement in (statement for cell in others for statement in ast.parse(cell).body):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            statement.names = [a for a in statement.names if (a.asname or a.name) in used]
            if statement.names:
                load(ast.unparse(statement), namespace)
        elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
            load(ast.unparse(statement), namespace)
    for problem in _lesson(lesson_name).problems:
        if isinstance(problem, Exercise):
            load(answers[problem.id], namespace)
    return namespace


@cache
def _wrong_functions(lesson_name: str, id: str) -> dict[str, tuple[str, float]]:
    return wrong_versions(id, _model(lesson_name)[0][id], _namespace(lesson_name))
