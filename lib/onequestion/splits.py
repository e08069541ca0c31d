"""The best question to ask of some rows.

Of equally good questions, the one on the earliest column wins, and within a column the lowest
threshold. `sweep` in plain.py shows how the gaps are tried; engine/ does that at speed.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from onequestion.engine.criteria import criterion_named
from onequestion.engine.gaps import NO_SPLIT
from onequestion.engine.level import Level
from onequestion.engine.question import Question, midpoint, readable
from onequestion.engine.search import as_questions, leaders, search
from onequestion.engine.sweep import Sweep, gains
from onequestion.inputs import Labels
from onequestion.marking.recall import recalled
from onequestion.tables.ranks import Ranked
from onequestion.tables.reading import read_values


def candidate_thresholds(values: Iterable[float]) -> list[float]:
    """The midpoints between neighbouring distinct values, in ascending order."""
    distinct = np.unique(read_values(values))
    if distinct.dtype != float:  # numbers that floats cannot hold: the lower one will do
        return distinct[:-1].tolist()
    return midpoint(distinct[:-1], distinct[1:]).tolist()


def gain_curve(
    values: Iterable[float], labels: Labels, criterion: str = "gini"
) -> tuple[np.ndarray, np.ndarray]:
    """Every candidate threshold, and the gain of `value > threshold` at each."""
    values = read_values(values)
    data = Ranked({"values": values}, labels)
    root, measure = Level.root(data), criterion_named(criterion, data.n_rows)
    scores = Sweep(root, measure, 1, int(data.widths[0])).row_by_row(data.ranks).scores
    return np.array(candidate_thresholds(values)), gains(scores[scores > NO_SPLIT], root, measure)


def best_threshold(values: Iterable[float], labels: Labels) -> tuple[float, float]:
    """The threshold at which `value > threshold` gains most, and that gain."""
    question = best_question({"values": read_values(values)}, labels)
    if question is None:
        raise ValueError("A threshold needs at least two distinct values to fall between.")
    return question.threshold, question.gain


@recalled
def best_question(X: Any, y: Labels, criterion: str = "gini") -> Question | None:
    """The question that gains most, over all the columns; None if no column can be split."""
    questions = _leading_questions(Ranked(X, y), criterion, places=1)
    return questions[0] if questions else None


def best_questions(X: Any, y: Labels, criterion: str = "gini") -> list[Question]:
    """The best question on each column that can be split, from the highest gain down."""
    data = Ranked(X, y)
    return _leading_questions(data, criterion, places=data.n_columns)


def _leading_questions(data: Ranked, criterion: str, places: int) -> list[Question]:
    root, measure = Level.root(data), criterion_named(criterion, data.n_rows)
    gaps = search(root, np.arange(data.n_columns)[:, None], measure, 1)
    found = as_questions(data, leaders(root, gaps, measure, places)[:, 0], data.n_rows)
    return [question for stored in found if (question := readable(stored, data.layout))]
