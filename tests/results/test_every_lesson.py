import nbformat
import pytest

from onequestion.exercises import lessons
from onequestion.paths import SOLUTIONS
from onequestion_autograde.results.outline import outline
from onequestion_autograde.synthetic import synthetic_class


@pytest.mark.parametrize("name", lessons())
def test_every_problem_has_a_question_and_a_section_to_revisit(name):
    notebook = nbformat.read(SOLUTIONS / f"{name}.ipynb", 4)
    lines = [line for cell in notebook.cells for line in cell.source.splitlines()]
    for place in outline(lessons()[name], notebook).values():
        assert f"## {place.section}" in lines
        question = place.question + place.figures("Synthetic Student 01")
        assert question.striptags()
        assert "\\frac" not in question


@pytest.mark.parametrize("name", lessons())
def test_each_question_is_the_one_under_its_own_heading(name):
    notebook = nbformat.read(SOLUTIONS / f"{name}.ipynb", 4)
    text = "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    passages = text.split("### Problem ")
    for place in outline(lessons()[name], notebook).values():
        assert place.asked.strip() in passages[place.number]


@pytest.mark.parametrize("name", lessons())
def test_a_synthetic_class_is_varied_and_a_third_wrong(name):
    students = list(synthetic_class(name, 12))
    assert len({student.text for student in students}) == 12
    assert sum(bool(student.planted) for student in students) == 4
    nbformat.validate(students[0].notebook)
