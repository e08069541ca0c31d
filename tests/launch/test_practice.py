import html
import os
import shutil
import threading
import time
from collections import Counter

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from onequestion import DecisionTree, check, datasets, practice
from onequestion.exercises import find, lessons
from onequestion.lessons import progress
from onequestion.marking.problems import Number
from onequestion.marking.verdict import State, Verdict
from onequestion.overview import progress_table
from onequestion.paths import CONTENTS_PAGE, COURSE
from onequestion.practice.arithmetic import evaluate

FIRST, SECOND = list(lessons().values())[:2]


def numbers(*chosen):
    return [p for lesson in chosen for p in lesson.problems if isinstance(p, Number)]


@pytest.fixture(autouse=True)
def student_folder(tmp_path, monkeypatch):
    shutil.copy(COURSE / CONTENTS_PAGE, tmp_path)
    monkeypatch.chdir(tmp_path)


def enter(session, text=None):
    """Press Enter as a browser does: the key first, and then the text."""
    session.answer._handle_custom_msg({"event": "submit"}, [])
    if text is not None:
        session.answer.value = str(text)


def shown(session):
    return session.question.outputs[0]["data"]["text/markdown"]


def drawn(session, times):
    for _ in range(times):
        session.buttons["Next problem"].click()
        yield session.idea


@pytest.mark.parametrize("idea", numbers(*lessons().values()), ids=lambda idea: idea.id)
def test_every_idea_can_be_practised_from_the_keyboard(idea):
    session = practice.start(idea.id, seed=1)
    first = shown(session)
    assert idea.statement(session.seed) in first

    enter(session, "?")
    assert f"Hint 1 of {len(idea.hints)}" in session.hints.value
    enter(session, -12345)
    assert "Not yet" in session.feedback.value
    enter(session, idea.solution(session.seed))
    assert "Right." in session.feedback.value and "0 of 1" in session.tally.value
    enter(session)
    assert shown(session) != first and session.feedback.value == ""


def test_half_an_answer_and_nonsense_are_not_marked():
    session = practice.start(seed=1)
    session.answer.value = "0."  # the box lost focus
    session.buttons["Hint"].click()
    enter(session, "0.x")
    session.answer.value = "<b>half</b>"
    session.buttons["Check"].click()
    assert "Not marked" in session.feedback.value
    assert progress.read().attempts == []


def test_enter_marks_an_answer_typed_before_the_box_lost_focus():
    session, marked = practice.start(seed=1), threading.Event()
    session.tally.observe(lambda _: marked.set(), "value")
    session.answer.value = str(session.idea.solution(session.seed))
    enter(session)
    assert marked.wait(60) and "1 of 1" in session.tally.value


def test_it_keeps_to_the_lessons_begun():
    session = practice.start(seed=1)
    assert set(drawn(session, 40)) == set(numbers(FIRST))
    check(numbers(SECOND)[0].id, -1, "Ada")
    assert set(drawn(session, 40)) == set(numbers(SECOND))
    assert set(drawn(practice.start(1, seed=1), 40)) == set(numbers(FIRST))
    with pytest.raises(ValueError, match="Choose from .*01_how_mixed"):
        practice.start(99)


def test_a_missed_idea_returns_until_it_is_mastered():
    missed, *others = numbers(FIRST)
    session = practice.start(FIRST.name, seed=1)
    check(missed.id, -1, "Ada")
    counts = Counter(drawn(session, 150))
    assert counts[missed] > 3 * max(counts[other] for other in others)

    drill = practice.start(missed.id, seed=1)
    for _ in range(6):
        enter(drill, missed.solution(drill.seed))
        enter(drill)
    counts = Counter(drawn(session, 150))
    assert counts[missed] < 2 * min(counts[other] for other in others)


def test_an_idea_missed_in_practice_returns_in_a_later_sitting():
    missed = numbers(SECOND)[0]
    enter(practice.start(missed.id, seed=1), -1)
    assert set(drawn(practice.start(seed=1), 40)) == {*numbers(FIRST), missed}


def test_practice_never_speaks_of_a_name():
    session = practice.start(seed=1)
    enter(session, 0.0123)
    assert "Not yet" in session.feedback.value and "name" not in session.feedback.value


def test_the_students_graded_figures_never_come_up(monkeypatch):
    idea = numbers(FIRST)[0]
    few = list({idea.variant(name): None for name in ["", "Ada O'Neil", "Bo", "Cy", "Di"]})
    monkeypatch.setattr(idea, "candidates", few)
    name = next(n for n in ["Ada O'Neil", "Bo", "Cy"] if idea.statement(n) != idea.statement(""))
    lesson = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(f'my_name = "{name}"')])
    nbformat.write(lesson, f"{FIRST.name}.ipynb")

    session = practice.start(idea.id, seed=1)
    statements = {idea.statement(session.seed) for _ in drawn(session, 20)}
    assert statements and idea.statement(name) not in statements


def test_the_table_shows_lessons_and_practice_apart():
    idea = numbers(FIRST)[0]
    check(idea.id, -1, "Ada")
    assert html.escape(f"{idea.title}: not yet") in progress_table()._repr_html_()
    check(idea.id, idea.solution("Ada"), "Ada")
    practice.start(idea.id).buttons["Show the working"].click()
    with progress.location().open("a") as file:
        file.write("damage")

    table = progress_table()
    assert f"{FIRST.name}: {idea.points} of" in repr(table)
    assert "0 of 1 tries right" in table._repr_html_() and "damaged" in table._repr_html_()


def test_a_lesson_with_an_unknown_problem_leaves_the_others_usable(tmp_path):
    shutil.copy(FIRST.notebooks[0], tmp_path)
    text = SECOND.notebooks[0].read_text("utf-8").replace(numbers(SECOND)[0].id, "set_by_a_class")
    (tmp_path / SECOND.notebooks[0].name).write_text(text, "utf-8")
    said = repr(progress_table())
    assert f"{FIRST.name}: 0 of" in said and f"{SECOND.name} is left out" in said
    assert "class_exercises" in said
    assert practice.start("all").idea in numbers(FIRST)


def test_the_table_notices_an_answer_taken_back_and_a_blank_written_answer():
    def save(**sources):
        notebook = nbformat.read(FIRST.notebooks[0], 4)
        for cell in notebook.cells:
            cell.source = sources.get(cell.id, cell.source)
        nbformat.write(notebook, f"{FIRST.name}.ipynb")
        os.utime(f"{FIRST.name}.ipynb", (later := time.time() + 60, later))
        return progress_table().rows[0]

    *checked, written = FIRST.problems
    for problem in checked:
        progress.record(problem.id, Verdict(State.RIGHT, ""))
    answers = {problem.id: f"{problem.id} = 1" for problem in checked}
    row = save(**answers)
    assert (row.points(), row.next()) == ("9 of 11", f"Next: {written.title}")
    answers[written.id] = "Shares matter."
    assert save(**answers).next() == "Nothing left"

    del answers["gini"]
    row = save(**answers)
    assert (row.points(), row.next()) == ("7 of 11", f"Next: {find('gini').title}")
    check("least_mixed", ...)
    assert save(**answers).points() == "6 of 11"


def test_the_tree_on_the_contents_page_is_the_one_that_grows():
    cells = {cell.id: cell.source for cell in nbformat.read(CONTENTS_PAGE, 4).cells}
    exec(cells["first-tree"], names := {"DecisionTree": DecisionTree, "datasets": datasets})
    tree, penguins = names["tree"], names["penguins"]
    right = sum(tree.predict(penguins[names["lengths"]]) == penguins["species"])
    assert f"{right} of {len(penguins)} real birds" in cells["title"]
    for threshold in "206.5", "43.35":
        assert f"> {threshold}?" in str(tree) and f"over {threshold} mm" in cells["title"]


def test_the_contents_page_links_to_every_notebook():
    page = (COURSE / CONTENTS_PAGE).read_text(encoding="utf-8")
    for name in [*lessons(), "practice"]:
        assert f"]({name}.ipynb)" in page and (COURSE / f"{name}.ipynb").exists()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0,375", 0.375),
        ("1 - 0,25", 0.75),
        ("sqrt(1/25%)", 2),
        (" 1 − (3/4)² − (1/4)^2", 0.375),
        ("-2 × 1/2 * log2(1/2)", 1),
        ("1/0", None),
        ("9^9^9", None),
        ("(-1)^0.5", None),
        ("print(1)", None),
    ],
)
def test_sums_are_worked_out(text, value):
    assert evaluate(text) == value


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("0123456789.+-*/^() e,") | st.text())
def test_any_typing_gives_a_number_or_nothing(text):
    assert isinstance(evaluate(text), float | None)
