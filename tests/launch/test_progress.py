import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from onequestion.lessons import progress
from onequestion.lessons.progress import Attempt
from onequestion.marking.verdict import State, Verdict
from onequestion.paths import CONTENTS_PAGE

RIGHT = Verdict(State.RIGHT, "")
FORMAT_1 = (
    '{"format": 1, "time": "2027-01-02T10:00:00+00:00", "problem": "gini", '
    '"state": "nearly right", "mistakes": ["rounded"], "practice": false}\n'
)


@pytest.fixture
def file(tmp_path, monkeypatch):
    (tmp_path / CONTENTS_PAGE).touch()
    monkeypatch.chdir(tmp_path)
    return tmp_path / "progress.jsonl"


@pytest.mark.parametrize("saved", [FORMAT_1, "\ufeff" + FORMAT_1.replace("\n", "\r\n\r\n")])
def test_the_first_format_is_read(file, saved):
    file.write_bytes(saved.encode())
    assert progress.read() == progress.History([Attempt("gini", State.NEARLY_RIGHT)], [])


def test_damaged_and_newer_lines_are_reported_and_kept(file):
    before = FORMAT_1 + '{"format": 2, "more": []}\n[1]\n' + FORMAT_1[:40]
    file.write_text(before)
    assert progress.record("entropy", RIGHT) is None

    history = progress.read()
    assert [attempt.problem for attempt in history.attempts] == ["gini", "entropy"]
    damaged, newer = history.warnings
    assert "lines 3, 4" in damaged and "damaged" in damaged
    assert "line 2" in newer and "newer" in newer
    assert file.read_text().startswith(before)


def test_no_damage_loses_the_next_attempt(file):
    @settings(derandomize=True, max_examples=50, deadline=None, database=None)
    @given(st.binary())
    def survives(damage):
        file.write_bytes(damage)
        progress.record("gini", RIGHT)
        assert progress.read().attempts == [Attempt("gini", State.RIGHT)]
        assert file.read_bytes().startswith(damage)

    survives()


def test_an_unusable_file_is_explained(file):
    file.mkdir()
    assert "could not be saved" in progress.record("gini", RIGHT)
    assert "could not be read" in progress.read().warnings[0]


def test_two_kernels_share_the_file(file):
    script = (
        "from onequestion.lessons import progress; from onequestion.marking.verdict import *\n"
        "for _ in range(1000): progress.record('gini', Verdict(State.RIGHT, ''))"
    )
    kernels = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(2)]
    assert [kernel.wait() for kernel in kernels] == [0, 0]
    assert progress.read() == progress.History([Attempt("gini", State.RIGHT)] * 2000, [])


def test_a_fetched_assignment_counts_towards_the_course(file, monkeypatch):
    (file.parent / "01_how_mixed").mkdir()
    monkeypatch.chdir("01_how_mixed")
    progress.record("gini", RIGHT)
    assert "gini" in file.read_text()


def test_a_script_elsewhere_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert progress.record("gini", RIGHT) is None
    assert list(tmp_path.iterdir()) == []
