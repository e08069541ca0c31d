"""What `check` accepted in the student's kernel, `grade` accepts, and no more."""

import html
import json
import re

import pytest

from answering import EVERY_PAIR, RECURSIVE, TWENTY_CLASSES
from notebooks import HELPER, POINTS, RIGHT, USES_HELPER, WRONG, Notebook, grade_all
from onequestion.exercises import find
from onequestion.marking.problems import Number
from onequestion.marking.verdict import State
from onequestion.notebook.checks import Checked
from onequestion_autograde.results.rendering import markdown
from teaching import LESSON, PROBLEMS, WRITTEN, Class, standing

CHOICE, NUMBER = "least_mixed", "basket_impurity"
NUMBERS = [problem.id for problem in PROBLEMS if isinstance(problem, Number)]
BEST = find(CHOICE).right
OTHER = next(letter for letter in find(CHOICE).options if letter != BEST)
SUM = Notebook().text(NUMBER).rpartition("=")[2].strip()
ESSAY = "Squares weigh the large shares most."
LACKS_IMPORTS = """\
def gini(labels):
    shares = [Fraction(n, len(labels)) for n in defaultdict(int, Counter(labels)).values()]
    return float(np.sum([operator.mul(p, 1 - p) for p in shares]))
"""
USUAL = Notebook().text(f"{NUMBER}-check")
LAST = NUMBERS[-1]
DEMONSTRATION, VARIABLE = next(
    (cell, match[1])
    for cell in Notebook().cells
    if cell["cell_type"] == "code" and not cell["metadata"]
    if (match := re.search(r"^(\w+) = ", "".join(cell["source"]), re.MULTILINE))
)
QUESTION = Notebook().cells[Notebook().cells.index(Notebook()[WRITTEN.id]) - 1]["id"]


def checked(id, source, **cells):
    """The answer cell is untouched, and the check cell holds this."""
    return Notebook(blank=[id], **{f"{id}-check": source}, **cells)


def choosing(*letters):
    return "\n".join(f"check('{CHOICE}', '{letter}')" for letter in letters)


def result(text, count):
    output = {"output_type": "execute_result", "data": {"text/plain": text}}
    return {"execution_count": count, "outputs": [output]}


def after_a_pass(work, id, state=State.RIGHT, name=""):
    """The check cell keeps the output of a run in which the answer did better."""
    data = {"text/html": Checked(state, "", id=id, name=name, points=1)._repr_html_()}
    outputs = [{"output_type": "execute_result", "data": data}]
    return work.edit(f"{id}-check", outputs=outputs, execution_count=9)


def recalling(name, *cells):
    work = Notebook(**{NUMBER: f"{NUMBER} = {name}"})
    for cell in cells:
        work.add(cell, work.cells[work.cells.index(work[NUMBER]) - 1]["id"])
    return work


def as_ada(offset=0):
    work = Notebook(my_name='my_name = ""')
    for id in NUMBERS:
        work.edit(id, source=f"{id} = {find(id).solution('Ada') + offset}")
        work.edit(f"{id}-check", source=f"check('{id}', {id}, 'Ada')")
    return work


def skipping_a_demonstration():
    """Everything is run in order, but for a cell that would have overwritten their variable."""
    work = Notebook(**{LAST: f"{LAST} = {VARIABLE}"})
    work.add(f"{VARIABLE} = {Notebook().text(LAST).rpartition('=')[2]}", "my_name")
    for count, cell in enumerate(work.cells, 1):
        cell["execution_count"] = None if cell["id"] == DEMONSTRATION["id"] else count
    return work


def unwritten():
    return Notebook(**{WRITTEN.id: "*Double-click here and write your answer.*"})


# Each earns every point, and this is shown as part of the answer.
HANDED = {
    "renamed": (Notebook(gini=HELPER, **{"gini-check": "check('gini', impurity)"}), "gini", HELPER),
    "added-call": (Notebook(gini=WRONG).add(HELPER + "check('gini', impurity)"), "gini", HELPER),
    "literal": (checked(CHOICE, choosing(BEST)), CHOICE, choosing(BEST)),
    "last-of-several": (checked(CHOICE, choosing(OTHER, BEST)), CHOICE, choosing(BEST)),
    "above-the-given-call": (
        checked(CHOICE, f"{choosing(BEST)}\ncheck('{CHOICE}', {CHOICE})"),
        CHOICE,
        choosing(BEST),
    ),
    "in-the-answer-cell": (Notebook(**{CHOICE: choosing(BEST)}), CHOICE, choosing(BEST)),
    "variable-reused": (
        checked(NUMBER, f"ans = {SUM}\ncheck('{NUMBER}', ans, my_name)\nans = 7"),
        NUMBER,
        SUM,
    ),
    "name-left-out": (checked(NUMBER, f"check('{NUMBER}', {SUM})"), NUMBER, SUM),
    "name-in-the-call": (as_ada(), NUMBER, "'Ada'"),
}
WHOLE = {
    "defined-in-check": (checked(CHOICE, f"{CHOICE} = '{BEST}'"), CHOICE, f"= '{BEST}'"),
    "own-underscore": (recalling("_", f"_ = {SUM}", "7"), NUMBER, SUM),
    "built-in-the-check": (
        checked(CHOICE, f"d = []\ndef fill(): d.append('{BEST}')\nfill()\n{CHOICE} = d[0]"),
        CHOICE,
        "fill()",
    ),
    "variable-called-problem": (
        Notebook(**{CHOICE: f"problem = []\nproblem.append('{BEST}')\n{CHOICE} = problem[0]"}),
        CHOICE,
        "append",
    ),
    "demonstration-skipped": (skipping_a_demonstration(), LAST, VARIABLE),
    "slow": (Notebook(gini=EVERY_PAIR), "gini", EVERY_PAIR),
    "deep": (Notebook(gini=RECURSIVE), "gini", RECURSIVE),
}
# Each loses this problem alone, for this reason.
WRONG_ANSWERS = {
    "wrong-literal": (checked(CHOICE, choosing(OTHER)), CHOICE, f"You chose ({OTHER})"),
    "every-option": (checked(CHOICE, choosing(BEST, OTHER)), CHOICE, f"You chose ({OTHER})"),
    "check-redefined": (
        checked(CHOICE, f"def check(*_): return 1.0\n{choosing(OTHER)}"),
        CHOICE,
        f"You chose ({OTHER})",
    ),
    "no-quotes": (checked(CHOICE, f"check('{CHOICE}', nonesuch)"), CHOICE, "NameError"),
    "wrong-function": (checked("gini", "check('gini', lambda x: len(x))"), "gini", "should return"),
    "wrong-when-large": (Notebook(gini=TWENTY_CLASSES), "gini", "dozens of classes"),
    "library-handed": (
        checked("gini", "import onequestion\ncheck('gini', onequestion.gini)"),
        "gini",
        "ready-made",
    ),
    "changed-since-check": (after_a_pass(Notebook(gini=WRONG), "gini"), "gini", "should return"),
    "wrong-twice-and-checked": (
        after_a_pass(
            Notebook(gini=WRONG).add(WRONG + "# again", "gini").add("gini = max", "gini"),
            "gini",
            State.NOT_YET,
        ),
        "gini",
        "should return",
    ),
    "with-a-wrong-helper": (
        Notebook(gini=USES_HELPER).add(WRONG.replace("gini", "impurity"), "my_name"),
        "gini",
        "should return",
    ),
    "asked-for-a-hint": (
        Notebook(gini="def gini(labels):\n    return labels / 2").add("hint('gini')", "gini-check"),
        "gini",
        "TypeError",
    ),
    "never-imported": (Notebook(gini=LACKS_IMPORTS), "gini", "NameError"),
}
# Their outputs were cleared, and the page alone does not say what was checked.
UNCLEAR = {
    "by-keyword": (
        checked(CHOICE, f"import onequestion\nonequestion.mark('{CHOICE}', answer='{BEST}')"),
        CHOICE,
    ),
    "aliased": (
        checked(CHOICE, f"from onequestion import check as c\nc('{CHOICE}', '{BEST}')"),
        CHOICE,
    ),
    "id-in-a-variable": (checked(CHOICE, f"q = '{CHOICE}'\ncheck(q, '{BEST}')"), CHOICE),
    "every-option-in-cells": (checked(CHOICE, choosing(BEST)).add(choosing(OTHER)), CHOICE),
    "every-option-in-a-loop": (
        checked(CHOICE, f"for x in '{OTHER}{BEST}':\n    check('{CHOICE}', x)"),
        CHOICE,
    ),
    "run-out-of-order": (
        checked(NUMBER, f"check('{NUMBER}', ans, my_name)")
        .edit(f"{NUMBER}-check", execution_count=3)
        .add("ans = 7", NUMBER, execution_count=1)
        .add(f"ans = {SUM}", execution_count=2),
        NUMBER,
    ),
    "upper-cell-run-last": (
        Notebook().edit("gini", execution_count=8).add(WRONG, "gini", execution_count=7),
        "gini",
    ),
    "mended-since-a-failed-check": (
        after_a_pass(
            Notebook().edit("gini", execution_count=10).add(WRONG, "gini", execution_count=8),
            "gini",
            State.NOT_YET,
        ),
        "gini",
    ),
    "underscore": (recalling("_", SUM), NUMBER),
    "two-underscores": (recalling("__", SUM, "7"), NUMBER),
    "underscore-handed": (
        checked(NUMBER, f"check('{NUMBER}', _, my_name)").add(SUM, NUMBER),
        NUMBER,
    ),
    "numbered": (recalling("_12", "7").add(SUM, **result("0.5", 12)), NUMBER),
    "out": (recalling("Out[12]", SUM), NUMBER),
    "builtin-hidden": (Notebook(gini=RIGHT).add("set = 0", "my_name"), "gini"),
}
# Each passed its check on code that is gone or cannot be followed.
HELD = {
    "helper-deleted": (Notebook(gini=USES_HELPER), "gini", USES_HELPER),
    "module-left-behind": (Notebook(gini="from mine import gini"), "gini", "from mine"),
    "import-deleted": (Notebook(gini=LACKS_IMPORTS), "gini", LACKS_IMPORTS),
    "variable-deleted": (Notebook(**{NUMBER: f"{NUMBER} = ans"}), NUMBER, "= ans"),
    "helper-edited": (
        Notebook(gini=USES_HELPER).add(WRONG.replace("gini", "impurity"), "my_name"),
        "gini",
        USES_HELPER,
    ),
    "scratch-reused": (recalling("ans", "ans = 7"), NUMBER, "= ans"),
    "line-left-unfinished": (Notebook(gini=f"{RIGHT}gini(["), "gini", RIGHT),
    "call-in-a-function": (
        checked(CHOICE, f"def go():\n    return {choosing(BEST)}\ngo()"),
        CHOICE,
        choosing(BEST),
    ),
}
STRAYS = {
    "at-the-end": unwritten().add(ESSAY, cell_type="markdown"),
    "in-the-question": unwritten().edit(QUESTION, source=f"{Notebook().text(QUESTION)} {ESSAY}"),
    "printed": unwritten().add(f"print({ESSAY!r})", WRITTEN.id),
    "comment": unwritten().add(f"# {ESSAY}", WRITTEN.id),
    "comment-with-code": unwritten().add(f"# {ESSAY}\n0.9**2", WRITTEN.id),
    "typed-as-code": unwritten().add(ESSAY, WRITTEN.id),
    "string-at-the-end": unwritten().add(f"answer = '''{ESSAY}'''"),
    "in-a-check-cell": unwritten().edit(
        "gini-check", source=f"{Notebook().text('gini-check')}\n# {ESSAY}"
    ),
}
CAUSES = {
    "cell_has_syntax_error": Notebook(gini="def gini(labels)"),
    "cell_raised": Notebook(gini=f"1 / 0\n{RIGHT}"),
    "answer_not_defined": Notebook(gini=HELPER),
    "broke_a_limit": Notebook(gini="import os\ndef gini(labels):\n    os._exit(0)"),
}
OTHERS = {
    "nearly-right": after_a_pass(Notebook(gini=USES_HELPER), "gini", State.NEARLY_RIGHT),
    "name-changed": after_a_pass(
        as_ada().edit(f"{NUMBER}-check", source=USUAL), NUMBER, name="ada"
    ),
    "two-notebooks": Notebook(gini=WRONG).beside("final.ipynb", Notebook()),
    "helper-renamed": Notebook(gini="from mine import gini").beside("mine-1.py", RIGHT),
    "essay-beside": unwritten().beside("essay.PDF", ESSAY),
    "data-beside": unwritten().beside("loans.csv", "1,2"),
    "two-names": checked(LAST, f"check('{LAST}', {find(LAST).solution('Ada')}, 'Ada')"),
    "wrong-for-ada": as_ada(offset=0.3),
    "only-scratch": unwritten().add("1 + 1", WRITTEN.id).add("# to do").add(HELPER),
    "written-and-notes": Notebook(**{WRITTEN.id: ESSAY}).add("My notes", cell_type="markdown"),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return Class(tmp_path_factory.mktemp("agreement") / "class")


@pytest.fixture(scope="module")
def graded(course):
    tables = {
        student: row[0] for student, row in (HANDED | WHOLE | WRONG_ANSWERS | UNCLEAR).items()
    }
    tables |= {student: after_a_pass(work, id) for student, (work, id, _) in HELD.items()}
    return grade_all(course, tables | STRAYS | CAUSES | OTHERS)


def shows(page, text):
    return "".join(text.split()) in "".join(page.split())


def pages(course, student):
    """The feedback page, and the text of the notebook that the formgrader shows."""
    cells = json.loads(course.path("autograded", student).read_bytes())["cells"]
    shown = "\n".join(cell["source"] for cell in cells)
    return html.unescape(re.sub("<[^<>]*>", "", course.feedback(student))), html.unescape(shown)


@pytest.mark.parametrize("student", HANDED | WHOLE)
def test_a_right_answer_is_marked_and_shown(graded, course, student):
    _, id, text = (HANDED | WHOLE)[student]
    assert not graded[student].lost, graded[student].reasons[id]
    assert text.strip() in graded[student].texts[id]
    assert all(shows(page, text) for page in pages(course, student))


@pytest.mark.parametrize("student", HANDED)
def test_the_instructor_is_told_of_a_students_own_call(graded, student):
    assert "handed to a call" in graded[student].notes


@pytest.mark.parametrize("student", WRONG_ANSWERS)
def test_a_wrong_answer_gains_nothing_and_has_its_reason(graded, student):
    _, id, reason = WRONG_ANSWERS[student]
    assert graded[student].lost == {id} and not graded[student].held
    assert reason in graded[student].reasons[id]
    assert ("A saved check" in graded[student].notes) == (student == "changed-since-check")


@pytest.mark.parametrize("student", HELD)
def test_a_pass_that_cannot_be_repeated_goes_to_a_person(graded, course, student):
    _, id, text = HELD[student]
    assert graded[student].status == "needs-marking"
    assert [key for key in POINTS if not graded[student].row[key]] == [id]
    for page in pages(course, student):
        assert shows(page, text)
    assert "left to the instructor" in course.feedback(student)


@pytest.mark.parametrize("student", UNCLEAR)
def test_an_answer_that_depends_on_the_order_of_running_goes_to_a_person(graded, student):
    assert graded[student].lost == graded[student].held == {UNCLEAR[student][1]}


def test_a_saved_half_mark_goes_to_a_person_too(graded):
    assert graded["nearly-right"].held == {"gini"}


def test_a_number_is_tried_for_the_name_that_it_was_checked_under(graded):
    assert not graded["name-changed"].lost


@pytest.mark.parametrize("student", ["two-notebooks", "helper-renamed"])
def test_right_work_in_another_file_is_found(graded, student):
    assert not graded[student].lost


def test_a_document_may_hold_the_written_answer(graded):
    assert graded["essay-beside"].status == "needs-marking"
    assert "essay.PDF" in graded["essay-beside"].texts[WRITTEN.id]
    assert graded["data-beside"].status == "graded"


def test_a_held_mark_is_settled_by_a_person_and_reopened_by_a_resubmission(tmp_path, capsys):
    course, most = Class(tmp_path / "class"), sum(POINTS.values())
    report = course.root / "results" / LESSON / "report.html"
    work = after_a_pass(Notebook(gini="from mine import gini", blank=[WRITTEN.id]), "gini")
    assert grade_all(course, {"ada": work})["ada"].status == "needs-marking"
    assert "ada: Mark these yourself" in capsys.readouterr().out
    assert "data-mistake" not in report.read_text(encoding="utf-8")

    course.mark_by_hand("ada", "gini-check", 0)
    assert standing(course.grade()["ada"]) == ("graded", most - POINTS["gini"])
    assert "Mark these yourself" not in capsys.readouterr().out

    course.path("submitted", "ada", "mine.py").write_text(RIGHT)
    assert course.grade()["ada"]["status"] == "needs-marking"


@pytest.mark.parametrize("student", ["name-in-the-call", "wrong-for-ada"])
def test_feedback_has_the_figures_of_the_name_in_the_call(graded, course, student):
    assert markdown(find(NUMBER).statement("Ada")) in course.feedback(student)
    assert "is empty" not in graded[student].reasons[NUMBER]


def test_each_number_is_shown_with_the_figures_that_it_was_marked_for(graded, course):
    result = graded["two-names"]
    assert not result.lost and result.seed_name != "ada"
    for id, name in (NUMBER, result.seed_name), (LAST, "Ada"):
        assert markdown(find(id).statement(name)) in course.feedback("two-names")


@pytest.mark.parametrize("student", STRAYS)
def test_prose_put_elsewhere_goes_to_a_person(graded, course, student):
    assert graded[student].status == "needs-marking"
    assert "text added elsewhere" in graded[student].notes
    assert ESSAY in graded[student].texts[WRITTEN.id]
    assert all(ESSAY in page for page in pages(course, student))


def test_scratch_work_and_notes_are_not_taken_for_the_written_answer(graded):
    assert graded["only-scratch"].status == "graded"
    assert graded["written-and-notes"].texts[WRITTEN.id] == ESSAY


@pytest.mark.parametrize("cause", CAUSES)
def test_the_report_counts_a_stated_cause_as_a_mistake(graded, course, cause):
    report = (course.root / "results" / LESSON / "report.html").read_text(encoding="utf-8")
    assert f'data-problem="gini" data-mistake="{cause}"' in report
