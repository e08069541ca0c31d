import random
import shutil
import sqlite3
import subprocess
import threading
import time
from contextlib import closing

import pytest

from onequestion_autograde.synthetic import synthetic_class
from teaching import AUTOMATIC, LESSON, TEACH, WRITTEN, Class, standing


def test_a_locked_gradebook_is_waited_for_or_named(tmp_path):
    room = Class(tmp_path / "class")
    room.hand_in("ada")
    path = room.root / "gradebook.db"
    with closing(sqlite3.connect(path, check_same_thread=False)) as other:
        other.execute("BEGIN EXCLUSIVE")
        room.configure(f"c.CourseDirectory.db_url = {f'sqlite:///{path}?timeout=0.1'!r}")
        with pytest.raises(SystemExit, match="database is locked.*run this again"):
            room.grade()

        room.configure(f"c.CourseDirectory.db_url = {f'sqlite:///{path}'!r}")
        release = threading.Timer(1, other.rollback)
        release.start()
        assert standing(room.grade()["ada"]) == ("needs-marking", AUTOMATIC)
        release.join()


def test_two_graders_at_once_do_the_work_once(tmp_path):
    room = Class(tmp_path / "class")
    for student in "ada", "bo", "cy":
        room.hand_in(student)
    command = [*TEACH, "grade", room.root]
    graders = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    first, second = sorted(grader.communicate()[0] for grader in graders)
    assert [grader.returncode for grader in graders] == [0, 0]
    assert "marked 0 of 3" in first
    assert "marked 3 of 3" in second
    assert {standing(row) for row in room.grades().values()} == {("needs-marking", AUTOMATIC)}


def test_grading_killed_at_a_random_moment_ends_the_same(tmp_path):
    room = Class(tmp_path / "class")
    room.hand_in("same")
    room.hand_in("rewrote")
    room.grade()
    for student in "same", "rewrote":
        room.mark_by_hand(student, WRITTEN.id, 1, comment="Well put.")
    room.hand_in("rewrote", **{WRITTEN.id: "Something else."})
    for work in synthetic_class(LESSON, 60):
        work.save(room.path("submitted", work.student_id))
    undisturbed = Class(tmp_path / "copy")
    shutil.copytree(room.root, undisturbed.root, dirs_exist_ok=True)
    expected = undisturbed.grade()

    # Progress, not the clock, picks the moment, so that it falls inside the work on any machine.
    for step in "autograded", "feedback":
        moment = random.randint(3, 45)
        print(f"Killing once {step}/ has {moment} students")
        with subprocess.Popen([*TEACH, "grade", room.root]) as grader:
            while grader.poll() is None and len(list((room.root / step).iterdir())) < moment:
                time.sleep(0.002)
            grader.kill()
        assert grader.returncode != 0

    assert room.grade() == expected
    assert standing(expected["same"]) == ("graded", AUTOMATIC + 1)
    assert standing(expected["rewrote"]) == ("needs-marking", AUTOMATIC)
    assert all(room.feedback(student) == undisturbed.feedback(student) for student in expected)
