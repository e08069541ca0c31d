"""The lessons work in a course that has none of our plugins."""

import shutil

import nbformat
import pytest
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory

from onequestion.exercises import lessons
from onequestion.marking.problems import Written
from onequestion.paths import COURSE, SOLUTIONS


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # from nbgrader's own code
@pytest.mark.parametrize("lesson", lessons())
def test_model_answers_earn_every_point_and_an_untouched_notebook_none(lesson, tmp_path):
    name = f"{lesson}.ipynb"
    places = {"source": SOLUTIONS, "submitted/model": SOLUTIONS, "submitted/untouched": COURSE}
    for place, origin in places.items():
        (tmp_path / place / lesson).mkdir(parents=True)
        shutil.copy(origin / name, tmp_path / place / lesson)
    coursedir = CourseDirectory(root=str(tmp_path), assignment_id=lesson)
    GenerateAssignment(coursedir).start()
    Autograde(coursedir).start()

    automatic = [each for each in lessons()[lesson].problems if not isinstance(each, Written)]
    for student, share in ("model", 1), ("untouched", 0):
        with Gradebook(coursedir.db_url) as book:
            grades = book.find_submission_notebook(lesson, lesson, student).grades
            scores = {grade.name: grade.auto_score for grade in grades if grade.cell_type == "code"}
        assert scores == {f"{each.id}-check": each.points * share for each in automatic}
        cells = nbformat.read(tmp_path / "autograded" / student / lesson / name, 4).cells
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        assert not [out for out in outputs if out.output_type == "error"]
