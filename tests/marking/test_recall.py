"""While an answer is tried, `best_question` remembers its results. Nobody must be able to tell."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from answering import define
from onequestion import best_question, mark
from onequestion.marking import guard

ALIKE = st.sampled_from([0, 1, 2, 0.0, 1.0, True, False])  # equal values of different types
TABLES = st.lists(st.tuples(st.tuples(ALIKE, st.sampled_from("ab")), ALIKE), min_size=1, max_size=4)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(TABLES, st.sampled_from(["gini", "entropy"]))
def test_it_gives_what_it_gives_outside_a_check(table, criterion):
    rows, labels = map(list, zip(*table))
    outside = best_question(rows, labels, criterion)
    for _ in range(2):
        inside = guard.call(best_question, rows, labels, criterion).value
        assert inside == outside and repr(inside) == repr(outside)
        assert not inside or list(inside.ask(rows)) == list(outside.ask(rows))


@pytest.mark.parametrize("kind", [list, np.array])
def test_it_sees_a_table_change_in_place(kind):
    def before_and_after(rows):
        before = best_question(rows, ["a", "b"]).threshold
        rows[1][0] = 5
        return before, best_question(rows, ["a", "b"]).threshold

    assert guard.call(before_and_after, kind([[1], [3]])).value == (2, 3)


def test_an_error_is_raised_each_time():
    for _ in range(2):
        assert isinstance(guard.call(best_question, [[1], [2]], ["a"]).error, ValueError)


def test_a_remembered_result_is_still_borrowed():
    answer = define(
        "best_threshold",
        "from onequestion import best_question\n"
        "def best_threshold(values, labels):\n"
        "    question = best_question([[value] for value in values], labels)\n"
        "    return question.threshold, question.gain\n",
    )
    for _ in range(2):
        assert mark("best_threshold", answer).mistakes == ("borrowed",)


def test_an_endless_loop_ends_at_the_same_line_whatever_is_remembered(monkeypatch):
    monkeypatch.setattr(guard, "STEPS", 50_000)

    def endless():
        for value in range(10**9):
            best_question([[-1.25], [value]], ["a", "b"])

    best_question([[1], [2]], ["a", "b"])  # or its imports would run inside the first
    first, again = (guard.call(endless, steps=50_000) for _ in range(2))
    assert isinstance(first.error, guard.EndlessLoop)
    assert first.steps == again.steps < 1_000


def test_rows_that_never_end_are_still_stopped():
    def rows():
        while True:
            yield [1]

    outcome = guard.call(lambda: best_question([[1]], (row[0] for row in rows())), steps=10_000)
    assert isinstance(outcome.error, guard.EndlessLoop)
