"""The best question found the slow and obvious way, to check the sweep against."""

from collections import Counter
from fractions import Fraction
from math import inf, log2

from hypothesis import strategies as st

CELLS = [
    st.integers(0, 2),
    st.integers(-20, 20),
    st.floats(allow_nan=False),
    st.sampled_from([-inf, -0.0, 0.0, 1.5, inf]),
    st.integers(2**62, 2**62 + 5),
    st.booleans(),
    st.sampled_from(["red", "green", "blue", "grey"]),
]


@st.composite
def tables(draw):
    """A small table with columns of every kind, some with missing values, and its labels."""
    rows = draw(st.integers(1, 24))

    def column(cells):
        return draw(st.lists(cells, min_size=rows, max_size=rows))

    kinds = draw(st.lists(st.tuples(st.sampled_from(CELLS), st.booleans()), min_size=1, max_size=4))
    X = {
        name: column(cells | st.none() if gappy else cells)
        for name, (cells, gappy) in zip("abcd", kinds)
    }
    return X, column(st.integers(0, draw(st.integers(1, 4))))


def impurity(labels, criterion="gini"):
    shares = [Fraction(count, len(labels)) for count in Counter(labels).values()]
    if criterion == "entropy":
        return -sum(p * log2(p) for p in shares)
    return 1 - sum(p * p for p in shares)


def gain(answers, labels, criterion="gini"):
    sides = [[label for a, label in zip(answers, labels) if a == side] for side in (False, True)]
    after = sum(Fraction(len(side), len(labels)) * impurity(side, criterion) for side in sides)
    return impurity(labels, criterion) - after


def partitions(values):
    """The answers to every question on one column, in which None is a missing value."""
    present = sorted({value for value in values if value is not None})
    yield [value is None for value in values]
    for cut in present:
        if isinstance(cut, str):
            yield [value == cut for value in values]
        else:
            for missing in (False, True):
                yield [missing if value is None else value > cut for value in values]


def best_gains(columns, labels, criterion="gini", min_leaf=1):
    """The best gain of each column that can be split."""
    best = {}
    for name, values in columns.items():
        allowed = [a for a in partitions(values) if min_leaf <= sum(a) <= len(a) - min_leaf]
        if allowed:
            best[name] = max(gain(answers, labels, criterion) for answers in allowed)
    return best
