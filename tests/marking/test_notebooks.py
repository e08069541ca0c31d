"""Each lesson's notebook says what its module declares."""

import re

import nbformat
import pytest

from onequestion.exercises import lessons
from onequestion.marking.problems import Choice, Number, Written
from onequestion.paths import COURSE, SOLUTIONS

each_lesson = pytest.mark.parametrize("lesson", lessons().values(), ids=lambda lesson: lesson.name)


def cells(lesson):
    return nbformat.read(SOLUTIONS / f"{lesson.name}.ipynb", 4).cells


def prose(lesson):
    return "\n".join(cell.source for cell in cells(lesson) if cell.cell_type == "markdown")


@each_lesson
def test_headings_give_each_problems_title_and_points(lesson):
    assert re.findall(r"^### Problem .*", prose(lesson), re.M) == [
        f"### Problem {n}: {p.title} ({p.points} point{'s' * (p.points != 1)})"
        for n, p in enumerate(lesson.problems, 1)
    ]


@each_lesson
def test_each_problem_has_its_answer_cell_and_its_check(lesson):
    graded = {c.metadata.nbgrader.grade_id: c for c in cells(lesson) if "nbgrader" in c.metadata}
    expected = ["my_name"]
    for problem in lesson.problems:
        expected.append(problem.id)
        if not isinstance(problem, Written):
            expected.append(f"{problem.id}-check")
            name = ", my_name" * isinstance(problem, Number)
            assert graded[expected[-1]].source.endswith(
                f'check("{problem.id}", {problem.id}{name})'
            )
        assert graded[expected[-1]].metadata.nbgrader.points == problem.points
    assert list(graded) == expected


@each_lesson
def test_the_options_in_the_text_are_those_with_reasons(lesson):
    declared = [letter for p in lesson.problems if isinstance(p, Choice) for letter in p.options]
    assert re.findall(r"^- \*\*\((\w)\)\*\*", prose(lesson), re.M) == declared


@each_lesson
def test_links_lead_to_notebooks_of_the_course(lesson):
    links = re.findall(r"\]\((\w+\.ipynb)", prose(lesson))
    assert links
    assert [link for link in links if not (COURSE / link).exists()] == []
