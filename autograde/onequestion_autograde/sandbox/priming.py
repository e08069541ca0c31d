"""Marking done once with no student, so that nothing is done for the first time for each."""

import importlib
import json
import linecache
from typing import Any

from onequestion import exercises
from onequestion.marking import guard
from onequestion.marking.problems import Exercise
from onequestion.marking.spec import Case
from onequestion.marking.trial import trial_of

SLIP = """\
def gini_from_counts(counts):
    total = sum(counts)
    shares = [count / total for count in counts]
    return 1 + sum(share**2 for share in shares) if total else 0
"""


def prime_search() -> None:
    """Find the line of one slip, which takes every step that a student's would."""
    names: dict[str, Any] = {}
    linecache.cache["<slip>"] = (len(SLIP), None, SLIP.splitlines(keepends=True), "<slip>")
    exec(compile(SLIP, "<slip>", "exec"), names)
    exercises.find("gini_from_counts").mark(names["gini_from_counts"])


def prime_library(name: str) -> None:
    """Import it. scikit-learn imports as much again when it first meets a DataFrame."""
    importlib.import_module(name)
    if name.startswith("sklearn."):
        import pandas as pd
        from sklearn.tree import DecisionTreeClassifier

        table = pd.get_dummies(pd.DataFrame({"number": [0, 1], "word": ["a", "b"]}))
        DecisionTreeClassifier(random_state=0).fit(table, pd.Series(["a", "b"])).predict(table)


def prime(id: str, cases: list[Case]) -> None:
    """Load a problem, probe a right answer, and work out what its mistakes give on these cases."""
    if not isinstance(problem := exercises.find(id), Exercise):
        return
    right = guard.unwatched(lambda *args: problem.reference(*args))  # or it is borrowed
    json.dumps(problem.probe(right, cases))
    trial_of(problem, problem.cases())  # on which it is tried when a later answer fails
    for ladder in problem.ladders:
        _ = ladder.cases
    trial = trial_of(problem, cases)
    for i, _ in enumerate(trial.edges):
        for mistake in problem.mistakes.values():
            for version in mistake.versions:
                trial.results(version, i)
