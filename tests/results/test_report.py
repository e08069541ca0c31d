"""What the class report says of wrong answers that match no known mistake."""

from bs4 import BeautifulSoup

from notebooks import RIGHT, Notebook, grade_all
from teaching import LESSON, Class

SLIP = RIGHT.replace("1 - sum", "2 - sum").replace("(labels))\n", "(labels))  # <b>mine</b>\n")
PURITY = RIGHT.replace("1 - sum", "sum")


def test_an_unnamed_mistake_is_listed_with_its_student_and_line(tmp_path):
    course = Class(tmp_path / "class")
    answers = {"slip": SLIP, "named": PURITY, "right": RIGHT}
    grade_all(course, {student: Notebook(gini=code) for student, code in answers.items()})
    report = course.root / "results" / LESSON / "report.html"
    page = BeautifulSoup(report.read_text(encoding="utf-8"), "html.parser")
    [row] = page.select("[data-unnamed] tr")
    assert row.find_parent("details")["data-unnamed"] == "gini"
    assert row.a.text == "slip" and (report.parent / row.a["href"]).is_file()
    assert row.pre.text.strip() == SLIP.splitlines()[-1].strip()
