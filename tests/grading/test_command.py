import csv
import json
import os
import shutil
import subprocess
import sys

import pytest

from onequestion.exercises import lessons
from onequestion.marking.problems import Written
from onequestion.paths import COURSE
from onequestion_autograde.cli import main
from teaching import AUTOMATIC, LESSON, WRITTEN, Class, standing


def test_init_makes_every_lesson_with_its_own_secret_and_never_overwrites(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)  # as after `pipx install`
    root = tmp_path / "My class"
    main(["init", str(root)])
    secret = (root / "secret_seed").read_text()
    for lesson in lessons():
        released = root / "release" / lesson / f"{lesson}.ipynb"
        public = json.loads((COURSE / released.name).read_bytes())
        for cell in public["cells"]:
            cell["metadata"].pop("onequestion", None)  # the rubric, for a learner with no class
        assert json.loads(released.read_bytes()) == public
    assert secret != (Class(tmp_path / "other").root / "secret_seed").read_text()
    assert os.name == "nt" or (root / "secret_seed").stat().st_mode & 0o077 == 0

    with pytest.raises(SystemExit, match="already exists"):
        main(["init", str(root)])
    assert (root / "secret_seed").read_text() == secret


def test_every_lesson_with_submissions_is_graded(tmp_path):
    main(["init", str(tmp_path)])
    shutil.copytree(tmp_path / "source", tmp_path / "submitted" / "model")
    shutil.copytree(tmp_path / "release", tmp_path / "submitted" / "untouched")
    main(["grade", str(tmp_path)])
    for name, lesson in lessons().items():
        automatic = sum(each.points for each in lesson.problems if not isinstance(each, Written))
        with (tmp_path / "results" / name / "grades.csv").open(encoding="utf-8-sig") as file:
            rows = list(map(standing, csv.DictReader(file)))
        assert rows == [("needs-marking", automatic), ("graded", 0)], name


def test_init_refuses_a_path_that_nbgrader_would_read_as_a_pattern(tmp_path):
    with pytest.raises(SystemExit, match="the path holds"):
        main(["init", str(tmp_path / "stats [2027]")])
    assert not list(tmp_path.iterdir())


def test_each_kind_of_student_gets_their_status(tmp_path, capsys):
    room = Class(tmp_path / "class")
    room.hand_in("wrote")
    room.hand_in("skipped", **{WRITTEN.id: "*Double-click here and write your answer.*"})
    room.hand_in("truncated")
    room.path("submitted", "truncated").write_text('{"cells": [')
    room.path("submitted", "empty").parent.mkdir(parents=True)
    room.hand_in("<b>")
    with room.gradebook() as book:
        book.add_student("absent")

    assert {student: standing(row) for student, row in room.grade().items()} == {
        "wrote": ("needs-marking", AUTOMATIC),
        "skipped": ("graded", AUTOMATIC),
        "truncated": ("unreadable", None),
        "<b>": ("unreadable", None),
        "empty": ("missing", None),
        "absent": ("missing", None),
    }
    summary = capsys.readouterr().out
    assert "1 graded, 1 needs-marking, 2 missing, 2 unreadable" in summary
    assert "truncated: " in summary
    with room.gradebook() as book:
        assert "<b>" not in [student.id for student in book.students]
        submissions = book.find_assignment(LESSON).submissions
        assert {each.student_id: (each.score, each.needs_manual_grade) for each in submissions} == {
            "wrote": (AUTOMATIC, True),
            "skipped": (AUTOMATIC, False),
        }
    secret = (room.root / "secret_seed").read_bytes().strip()
    files = [path for path in room.root.rglob("*") if path.is_file()]
    assert [path.name for path in files if secret in path.read_bytes()] == ["secret_seed"]


@pytest.mark.parametrize(
    ("file", "content", "options", "message"),
    [
        ("nbgrader_config.py", None, [], "not a class folder"),
        ("nbgrader_config.py", "c = = 1", ["1"], "Cannot use .*nbgrader_config.py"),
        ("gradebook.db", None, ["1"], "gradebook.db is missing"),
        ("secret_seed", None, ["1"], "secret_seed is missing"),
        ("gradebook.db", "not a database" * 99, ["1"], "Cannot use the gradebook"),
        (f"source/{LESSON}/{LESSON}.ipynb", "{", ["1"], "not a readable notebook"),
        ("notes.txt", "", [], "nothing to grade"),
        ("notes.txt", "", ["09_nothing"], f"no lesson 09_nothing. It has {LESSON}"),
        ("notes.txt", "", ["1", "--from", "absent.zip"], "absent.zip"),
        ("notes.txt", "", ["--from", "absent.zip", "1"], "absent.zip"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_ends_in_one_line(tmp_path, file, content, options, message):
    room = Class(tmp_path / "class")
    (room.root / file).write_text(content or "")
    if content is None:
        (room.root / file).unlink()
    with pytest.raises(SystemExit, match=message) as stop:
        room.grade(*options)
    assert "\n" not in stop.value.code


def test_help_loads_nothing_slow():
    code = "import sys, onequestion_autograde.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"nbgrader", "nbformat", "numpy"} & set(loaded)
