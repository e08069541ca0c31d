from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier

import brute_force
from onequestion import datasets
from onequestion.impurity import gini, gini_gain
from onequestion.splits import (
    best_question,
    best_questions,
    best_threshold,
    candidate_thresholds,
    gain_curve,
)

quick = settings(derandomize=True, deadline=None, max_examples=120)


def test_tan_steinbach_and_kumar():
    incomes, labels = [60, 70, 75, 85, 90, 95, 100, 120, 125, 220], "NNNYYYNNNN"
    published = [2 / 5, 3 / 8, 12 / 35, 5 / 12, 2 / 5, 3 / 10, 12 / 35, 3 / 8, 2 / 5]
    thresholds, gains = gain_curve(incomes, labels)
    assert thresholds.tolist() == candidate_thresholds(incomes)
    assert gini(labels) - gains == approx(published)
    assert best_threshold(incomes, labels) == approx((97.5, gini(labels) - 3 / 10))


def test_the_twelve_loans_and_the_rows_that_change_their_first_question():
    table = datasets.twelve_loans().set_index("application")
    X, y = table.drop(columns="repaid"), table.repaid
    question = best_question(X, y)
    assert (str(question), question.gain) == ("income > 30", approx(529 / 2520))
    assert y[question.ask(X)].value_counts().to_dict() == {"yes": 6, "no": 1}
    changed = [a for a in X.index if best_question(X.drop(a), y.drop(a)).column != "income"]
    assert changed == ["E", "I", "L"]


def test_iris_has_a_tie_at_the_root_which_goes_to_the_earlier_column():
    length, width, *_ = best_questions(*load_iris(return_X_y=True))
    assert (length.column, length.threshold, length.gain) == approx((2, 2.45, 1 / 3))
    assert (width.column, width.threshold, width.gain) == approx((3, 0.8, 1 / 3))


def test_the_real_tables_are_whole_and_fresh():
    loans, penguins = datasets.loans(), datasets.penguins()
    assert (len(loans), sum(loans.Status == "good"), len(loans.dropna())) == (4454, 3200, 4039)
    assert (len(penguins), penguins.species.nunique()) == (344, 3)
    loans["Status"] = "changed"
    assert set(datasets.loans().Status) == {"good", "bad"}


def test_a_question_that_gains_nothing_is_still_found():
    question = best_question([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert (question.column, question.threshold, question.gain) == (0, 0.5, 0)


def test_nothing_to_split():
    assert best_question({"a": [1, 1], "b": ["x", "x"], "c": [None, None]}, [0, 1]) is None
    assert candidate_thresholds([4, 4]) == candidate_thresholds([]) == []
    with pytest.raises(ValueError, match="two distinct values"):
        best_threshold([4, 4], [0, 1])


@quick
@given(st.lists(st.tuples(st.integers(-9, 9), st.sampled_from("abc")), min_size=2, max_size=30))
def test_best_threshold_is_the_lowest_of_the_best(rows):
    values, labels = zip(*rows, (10, "a"))
    distinct = sorted(set(values))
    midpoints = [(low + high) / 2 for low, high in zip(distinct, distinct[1:])]
    gains = [brute_force.gain([value > t for value in values], labels) for t in midpoints]
    assert candidate_thresholds(values) == midpoints
    assert gain_curve(values, labels)[1] == approx(list(map(float, gains)))
    lowest = midpoints[gains.index(max(gains))]
    assert best_threshold(values, labels) == approx((lowest, float(max(gains))))


@quick
@given(st.data(), st.sampled_from(["gini", "entropy"]))
def test_every_column_s_question_matches_brute_force(data, criterion):
    X, y = data.draw(brute_force.tables())
    expected = brute_force.best_gains(X, y, criterion)
    questions = best_questions(X, y, criterion)
    assert {q.column: q.gain for q in questions} == approx(expected)
    for question in questions:
        assert brute_force.gain(question.ask(X), y, criterion) == approx(question.gain)
    if criterion == "gini":
        assert [q.column for q in questions] == sorted(expected, key=lambda c: -expected[c])


@pytest.mark.parametrize(
    ("low", "high"),
    [
        (1 + 2**-52, 1 + 2**-51),  # their midpoint rounds up to the higher one
        (0.0, 5e-324),
        (1.6e308, 1.7e308),
        (-1.7e308, 1.7e308),
        (-np.inf, 3.0),
        (3.0, np.inf),
        (-np.inf, np.inf),
        (2**53, 2**53 + 1),
        (2**60 + 1, 2**60 + 700),
        (2**64 - 2, 2**64 - 1),
        pytest.param(10**400, 10**400 + 1, id="too big for a float"),
        (False, True),
        (F(1, 3), F(1, 3) + F(1, 10**30)),
    ],
)
@pytest.mark.parametrize("form", [list, np.array])
@pytest.mark.filterwarnings("error")
def test_a_threshold_always_separates_its_neighbours(low, high, form):
    for repeats in (1, 1500):
        values = form([high, low] * repeats)
        threshold, gain = best_threshold(values, "ab" * repeats)
        assert low <= threshold < high
        assert gain == 0.5
        assert candidate_thresholds(values) == [threshold]


@quick
@given(brute_force.tables(), st.sampled_from([2, 9, 1100]), st.sampled_from(["gini", "entropy"]))
def test_repeating_every_row_changes_no_gain(table, times, criterion):
    X, y = table
    repeated = {name: values * times for name, values in X.items()}, y * times
    few, many = (
        {q.column: q.gain for q in best_questions(*t, criterion)} for t in (table, repeated)
    )
    assert many == approx(few, abs=1e-9)


@pytest.mark.parametrize(
    "rows", [10, 11, 12, 180, 181, 182, 256, 258, 46_339, 46_340, 46_342, 65_538]
)
@pytest.mark.parametrize("classes", [2, 3])
def test_counts_do_not_overflow_as_one_class_fills_a_group(rows, classes):
    y = np.maximum(np.arange(rows) - rows + classes, 0)
    for column in (y > 0, np.arange(rows)):
        question = best_question(column[:, None], y)
        assert question.gain == approx(gini_gain(y[y == 0], y[y > 0]), abs=1e-12)


@pytest.mark.parametrize("rare", [1 + 2**-52, 1.001, -1e300, np.inf])
def test_one_rare_value_in_a_long_column_is_told_from_its_neighbours(rare):
    column = np.tile([0.0, 1.0, 1.0, 0.5, 1.0], 1000)
    column[7] = rare
    question = best_question(column[:, None], column == rare)
    assert question.ask(column[:, None]).sum() in (1, len(column) - 1)


@pytest.mark.parametrize("rare", [-np.inf, np.inf, 0.1, np.nan])
@pytest.mark.parametrize("kind", [np.float32, float])
def test_one_rare_value_in_an_otherwise_constant_column(rare, kind):
    X, y = np.full((1000, 2), 0.7, kind), np.arange(1000) == 7
    X[y, 1] = rare
    question = best_question(X, y)
    assert question == best_question(X.tolist(), y)
    assert (question.column, question.gain) == (1, approx(gini(y)))


@pytest.mark.parametrize("values", [3, 127, 128, 3000, 10**6])
@pytest.mark.parametrize("classes", [2, 10, 300])
def test_long_columns_match_scikit_learn(values, classes):
    random = np.random.default_rng(values)
    X = (random.integers(values, size=(6000, 3)) / 8) ** [1, 1, 3]
    X = X.astype(np.float32)
    X[random.random(6000) < 0.1, 1] = np.nan
    y = random.integers(classes, size=6000)
    for question in best_questions(X, y):
        stump = DecisionTreeClassifier(max_depth=1).fit(X[:, [question.column]], y).tree_
        before, *after = stump.impurity * stump.n_node_samples / 6000
        assert question.gain == approx(before - sum(after), abs=1e-12)


@pytest.mark.parametrize("others", [[0, 1], [0, 1, 2, 7], [0, 1, 0.5, -1, 256, np.nan]])
@pytest.mark.parametrize("kind", [np.float32, float])
def test_each_of_many_mostly_zero_columns_gets_the_question_it_would_alone(others, kind):
    random = np.random.default_rng(0)
    X, y = (random.random((9000, 37)) < 0.05).astype(kind), random.integers(3, size=9000)
    X[100:, 1::9] = random.choice(others, size=(8900, 4))
    questions = best_questions(X, y)
    assert len(questions) == 37
    for question in questions:
        assert question == best_question({question.column: X[:, question.column]}, y)
        yes = question.ask(X)
        after = sum(side.mean() * gini(y[side]) for side in (yes, ~yes))
        assert question.gain == approx(gini(y) - after)


@pytest.mark.parametrize(
    ("values", "labels", "cause"),
    [
        ([1, 2, 3], "ab", "3 rows but 2 labels"),
        ([1, 2], ["a", None], "label is missing at position 1"),
        ([1, None, 2], "abc", "position 1 is missing"),
        (["1", "2"], "ab", "must be numbers"),
        (np.ones((2, 2)), "ab", "one column"),
        ([], [], "empty"),
    ],
)
def test_bad_input_names_its_cause(values, labels, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        best_threshold(values, labels)
