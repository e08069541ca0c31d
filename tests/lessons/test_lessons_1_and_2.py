"""The figures that the prose of lessons 1 and 2 quotes."""

import itertools
import math
from fractions import Fraction

import pytest

from onequestion import binary_gini, gini_from_counts, working


@pytest.mark.parametrize(
    ("counts", "value"),
    [([4, 4, 4], "2/3"), ([3, 3, 6], "5/8"), ([30, 30, 60], "5/8"), ([0, 12, 0], "0")],
)
def test_baskets(counts, value):
    assert working.gini_from_counts(counts).value == Fraction(value)


def test_ten_apples_and_two_strays_are_less_mixed_than_six_and_six():
    assert gini_from_counts([10, 1, 1]) < gini_from_counts([6, 6])


@pytest.mark.parametrize(
    ("pieces", "kinds", "best", "value"),
    [(4, 3, (1, 1, 2), 5 / 8), (10, 4, (2, 2, 3, 3), 0.74), (12, 3, (4, 4, 4), 1 - 1 / 3)],
)
def test_the_most_mixed_basket_is_the_most_even(pieces, kinds, best, value):
    baskets = [b for b in itertools.product(range(pieces + 1), repeat=kinds) if sum(b) == pieces]
    assert tuple(sorted(max(baskets, key=gini_from_counts))) == best
    assert gini_from_counts(best) == pytest.approx(value)


def test_seven_apples_and_five_bananas():
    basket = "a" * 7 + "b" * 5
    put_back = [a != b for a, b in itertools.product(basket, repeat=2)]
    kept_out = [a != b for a, b in itertools.permutations(basket, 2)]
    assert (sum(put_back), len(put_back), sum(kept_out), len(kept_out)) == (70, 144, 70, 132)
    assert working.gini(list(basket)).value == Fraction(35, 72)


def test_two_classes():
    assert [binary_gini(p) for p in (0.9, 0.5, 0.2, 0.8)] == pytest.approx([0.18, 0.5, 0.32, 0.32])


def test_how_fast_a_simulation_settles():
    def chance_of_missing_by(distance, trials, g=35 / 72):
        return math.erfc(distance / math.sqrt(2 * g * (1 - g) / trials))

    assert chance_of_missing_by(0.05, 100) > 0.3
    assert chance_of_missing_by(0.01, 10_000) < 0.05 < chance_of_missing_by(0.01, 5_000)
