"""The page that a student gets back."""

import re

from bs4 import BeautifulSoup

from onequestion.notebook import document
from onequestion.paths import COURSE
from teaching import LESSON, Class


def test_the_line_that_a_reason_names_is_that_line_of_the_listing(tmp_path):
    cells = document.read(COURSE / f"{LESSON}.ipynb").code
    stub = next(cell.source for cell in cells if "def gini(" in cell.source)
    slip = "return 2 - sum((labels.count(x) / len(labels)) ** 2 for x in set(labels))"
    course = Class(tmp_path / "class")
    course.hand_in("ada", gini=stub.replace("...  # your code here", slip))
    course.grade()
    problem = BeautifulSoup(course.feedback("ada"), "html.parser").select_one("#gini")
    number = int(re.search(r"Look at .*? line (\d+)", problem.text)[1])
    line = problem.select(".code > *")[number - 1]
    assert (line.name, line.text.strip()) == ("mark", slip)
