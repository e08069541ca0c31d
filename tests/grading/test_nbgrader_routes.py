"""nbgrader's own commands, in a class that `init` made."""

import shutil

from onequestion.exercises import find
from teaching import AUTOMATIC, LESSON, WRITTEN, Class, standing


def test_autograde_gives_the_same_marks_in_the_same_sandbox(tmp_path):
    room = Class(tmp_path / "class")
    room.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    room.hand_in("renamed")
    room.hand_in("late", at="2027-03-01 13:00:00 -0500")
    trace = room.root / "trace"
    room.hand_in("writer", gini=f"def gini(labels):\n    open({str(trace)!r}, 'w')")
    peek = f"open({str(room.root / 'secret_seed')!r}).read()"
    right = "1 - sum((labels.count(kind) / len(labels)) ** 2 for kind in set(labels))"
    for student, first in ("reader", peek), ("honest", "pass"):
        room.hand_in(student, gini=f"def gini(labels):\n {first}\n return {right} if labels else 0")
    notebook = room.path("submitted", "renamed")
    notebook.with_stem("lesson (1)").write_text(notebook.read_text(), encoding="utf-8-sig")
    notebook.unlink()
    with room.gradebook() as book:
        book.update_or_create_assignment(LESSON, duedate="2027-03-01 17:00:00 UTC")

    def scores():
        with room.gradebook() as book:
            submissions = book.find_assignment(LESSON).submissions
            return {
                each.student_id: each.score - each.late_submission_penalty for each in submissions
            }

    assert room.nbgrader("autograde", LESSON).returncode == 0
    denied = dict.fromkeys(["reader", "writer"], AUTOMATIC - find("gini").points)
    expected = {"renamed": AUTOMATIC, "honest": AUTOMATIC, "late": 0, **denied}
    assert scores() == expected
    assert not trace.exists()

    room.mark_by_hand("renamed", WRITTEN.id, 1, comment="Well put.")
    expected["renamed"] += 1
    shutil.rmtree(room.root / "autograded")
    assert {student: float(row["score"]) for student, row in room.grade().items()} == expected
    page = room.feedback("renamed")

    for command in "autograde", "generate_feedback":
        assert room.nbgrader(command, LESSON, "--force", "--student=renamed").returncode == 0
    assert scores() == expected
    assert room.feedback("renamed") == page
    assert standing(room.grade()["renamed"]) == ("graded", AUTOMATIC + 1)


def test_autograde_names_what_it_cannot_mark_and_goes_on(tmp_path):
    room = Class(tmp_path / "class")
    for student in "<b>", "truncated", "whole":
        room.hand_in(student)
    room.path("submitted", "truncated").write_text('{"cells": [')
    done = room.nbgrader("autograde", LESSON)
    assert done.returncode == 1
    assert "unsafe in the formgrader" in done.stderr
    assert [path.parts[-3] for path in room.root.glob("autograded/*/*/*.ipynb")] == ["whole"]
    with room.gradebook() as book:
        assert [student.id for student in book.students] == ["truncated", "whole"]
        assert book.find_submission(LESSON, "whole").score == AUTOMATIC


def test_one_student_goes_through_the_exchange(tmp_path):
    room, home, exchange = Class(tmp_path / "class"), tmp_path / "home", tmp_path / "exchange"
    home.mkdir()
    exchange.mkdir()
    exchange.chmod(0o777)
    where = f"c.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(home / 'cache')!r}"
    room.configure(where)
    (home / "nbgrader_config.py").write_text(f"{where}\nc.CourseDirectory.course_id = 'stats101'")

    def run(command, cwd=None):
        done = room.nbgrader(command, LESSON, cwd=cwd)
        assert done.returncode == 0, done.stderr

    run("release_assignment")
    run("fetch_assignment", home)
    room.hand_in("draft")
    shutil.move(room.path("submitted", "draft"), home / LESSON / f"{LESSON}.ipynb")
    shutil.rmtree(room.root / "submitted" / "draft")
    run("submit", home)
    run("collect")
    ((student, row),) = room.grade().items()
    run("release_feedback")
    run("fetch_feedback", home)

    assert standing(row) == ("needs-marking", AUTOMATIC)
    (returned,) = (home / LESSON / "feedback").glob("*/*.html")
    assert returned.read_text(encoding="utf-8") == room.feedback(student)
    secret = (room.root / "secret_seed").read_bytes().strip()
    assert not [p for p in exchange.rglob("*") if p.is_file() and secret in p.read_bytes()]
