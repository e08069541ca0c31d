from collections import Counter
from fractions import Fraction as F
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import brute_force
from onequestion import impurity, working
from onequestion.impurity import (
    binary_gini,
    entropy,
    gini,
    gini_from_counts,
    gini_gain,
    majority_error,
    split_impurity,
)

quick = settings(derandomize=True, deadline=None, max_examples=60)
groups = st.lists(st.sampled_from("abcd"), max_size=12)


def group(*counts):
    return [label for label, count in enumerate(counts) for _ in range(count)]


@pytest.mark.parametrize(
    ("name", "arguments", "exact"),
    [
        ("gini_from_counts", [(4, 4, 4)], F(2, 3)),
        ("gini_from_counts", [(3, 3, 6)], F(5, 8)),
        ("gini_from_counts", [(0.25, 0.25, 0.5)], F(5, 8)),
        ("gini_from_counts", [(0, 12, 0)], 0),
        ("gini_from_counts", [(0, 0)], 0),
        ("gini", [[]], 0),
        ("gini", [group(7, 5)], F(35, 72)),
        ("gini", [group(6, 1)], F(12, 49)),
        ("gini", [group(1, 4)], F(8, 25)),
        ("binary_gini", [0.9], F(9, 50)),
        ("binary_gini", [0.5], F(1, 2)),
        ("binary_gini", [7 / 12], F(35, 72)),
        ("majority_error", [group(6, 1)], F(1, 7)),
        ("entropy", [group(2, 1, 1)], 1.5),
        ("split_impurity", [group(6, 1), group(1, 4)], F(29, 105)),
        ("split_impurity", [group(300, 100), group(100, 300)], F(3, 8)),
        ("split_impurity", [group(200, 400), group(200, 0)], F(1, 3)),
        ("split_impurity", [[], group(7, 5)], F(35, 72)),
        ("split_impurity", [[], []], 0),
        ("gini_gain", [group(6, 1), group(1, 4)], F(529, 2520)),
    ],
)
def test_the_course_s_figures(name, arguments, exact):
    assert getattr(impurity, name)(*arguments) == approx(float(exact))
    assert getattr(working, name)(*arguments).value == exact


def test_the_maximum_depends_on_the_classes_and_on_an_even_split():
    def peak(items, classes):
        return max(gini(labels) for labels in product(range(classes), repeat=items))

    assert peak(3, 3) == approx(2 / 3) == peak(6, 3)
    assert peak(4, 3) == approx(5 / 8)


def test_drawing_without_replacement_is_not_gini():
    pairs = list(permutations(group(7, 5), 2))
    assert (
        F(sum(a != b for a, b in pairs), len(pairs)) == F(35, 66) != working.gini(group(7, 5)).value
    )


def test_unweighted_sides_reward_peeling_off_one_row():
    peel, income = (group(0, 1), group(7, 4)), (group(6, 1), group(1, 4))
    assert [round((gini(a) + gini(b)) / 2, 3) for a, b in (peel, income)] == [0.231, 0.282]
    assert [round(split_impurity(*sides), 3) for sides in (peel, income)] == [0.424, 0.276]


def test_error_cannot_tell_two_splits_apart():
    for sides in [(group(300, 100), group(100, 300)), (group(200, 400), group(200, 0))]:
        assert sum(len(side) * majority_error(side) for side in sides) / 800 == approx(1 / 4)


def test_error_and_gini_agree_only_at_the_ends_and_the_middle():
    groups = {k: group(k, 20 - k) for k in range(21)}
    assert [k for k, g in groups.items() if gini(g) == approx(majority_error(g))] == [0, 10, 20]


@quick
@given(groups.filter(len))
def test_gini_is_the_share_of_pairs_that_disagree(labels):
    assert gini(labels) == approx(np.mean([a != b for a, b in product(labels, repeat=2)]))
    assert gini(labels * 3) == approx(gini(labels))
    assert entropy(labels) == approx(brute_force.impurity(labels, "entropy"))


@quick
@given(groups.filter(len), groups)
def test_gain_is_exact_and_never_negative(left, right):
    exact = brute_force.gain([True] * len(left) + [False] * len(right), left + right)
    assert working.gini_gain(left, right).value == exact
    assert 0 <= gini_gain(left, right) == approx(float(exact))


@pytest.mark.parametrize("form", [tuple, iter, np.array, pd.Series, pd.Categorical, pd.array])
def test_any_collection_will_do(form):
    assert gini(form(["a", "b", "b", "b"])) == 3 / 8
    assert gini_from_counts(form([1, 3])) == 3 / 8
    assert gini_gain(form(["a"]), form(["b"])) == 1 / 2


def test_counts_in_a_dictionary_or_in_small_integers():
    assert (
        gini_from_counts(Counter([5, 7, 7, 7])) == gini_from_counts({5: 1, 7: 3}.values()) == 3 / 8
    )
    assert gini_from_counts([np.uint8(200), np.uint8(200)]) == 1 / 2


@pytest.mark.parametrize(
    ("function", "argument", "cause"),
    [
        (gini_from_counts, [3, -1], "negative"),
        (gini_from_counts, [3, np.nan], "missing"),
        (gini_from_counts, [3, np.inf], "infinite"),
        (gini_from_counts, ["3"], "single number"),
        (gini, ["a", None], "missing at position 1"),
        (gini, np.array([1, np.nan, np.nan]), "position 1 and 1 more"),
        (gini, pd.array(["a", pd.NA]), "missing"),
        (gini, pd.DataFrame({"a": [1], "b": [2]}), "one column"),
        (gini, {"a": 3}, "gini_from_counts"),
        (gini, [[1], [2]], "single value"),
        (gini, 3, "collection"),
        (binary_gini, 1.5, "from 0 to 1"),
        (binary_gini, -0.1, "from 0 to 1"),
        (binary_gini, np.nan, "missing"),
        (entropy, [], "no labels"),
        (majority_error, [], "no labels"),
    ],
)
def test_bad_input_names_its_cause(function, argument, cause):
    for version in (function, getattr(working, function.__name__)):
        with pytest.raises((ValueError, TypeError), match=cause):
            version(argument)


def test_working_reads_as_on_paper():
    yes, no = group(6, 1), group(1, 4)
    assert str(working.gini(yes + no)) == "1 − (7/12)² − (5/12)² = 35/72 ≈ 0.486"
    assert str(working.split_impurity(yes, no)) == "7/12 × 12/49 + 5/12 × 8/25 = 29/105 ≈ 0.276"
    assert str(working.binary_gini(0.9)) == "2 × 9/10 × 1/10 = 9/50 = 0.18"
    assert r"\frac{529}{2520} \approx 0.210" in working.gini_gain(yes, no)._repr_latex_()
    assert len(str(working.gini(range(500)))) < 80
