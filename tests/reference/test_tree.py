import copy
import pickle
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.datasets import load_iris

import brute_force
from onequestion import datasets
from onequestion.forest import Forest
from onequestion.splits import best_question
from onequestion.tree import DecisionTree


@pytest.fixture
def twelve():
    table = datasets.twelve_loans().set_index("application")
    return table.drop(columns="repaid"), table.repaid


def test_the_twelve_loans(twelve):
    tree = DecisionTree().fit(*twelve)
    assert str(tree).splitlines() == [
        "income > 30? (no: 5, yes: 7)",
        "    no: years_in_job > 5.5? (no: 4, yes: 1)",
        "        no: predict no (no: 4)",
        "        yes: predict yes (yes: 1)",
        "    yes: debt > 27? (no: 1, yes: 6)",
        "        no: predict yes (yes: 6)",
        "        yes: predict no (no: 1)",
    ]
    assert (tree.get_depth(), tree.get_n_leaves(), tree.score(*twelve)) == (2, 4, 1)
    assert str(tree.root_.runner_up) == "years_in_job > 4.5"


def test_iris():
    root = DecisionTree().fit(*load_iris(return_X_y=True, as_frame=True)).root_
    assert root.impurity == approx(2 / 3)
    assert str(root.question) == "petal length (cm) > 2.45"
    assert str(root.yes.question) == "petal width (cm) > 1.75"
    assert [list(node.counts.values()) for node in root.yes.children] == [[0, 49, 5], [0, 1, 45]]


def test_xor_needs_a_first_question_that_gains_nothing():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [False, True, True, False]
    assert DecisionTree().fit(X, y).predict(X).tolist() == y
    assert DecisionTree(min_impurity_decrease=0.01).fit(X, y).root_.is_leaf


def test_a_prediction_is_explained_as_the_questions_asked(twelve):
    X, y = twelve
    tree = DecisionTree().fit(X, y)
    for row in X.loc["A"], X.loc[["A"]], X.loc["A"][::-1].to_dict(), X.loc["A"].tolist():
        assert str(tree.explain(row)).splitlines() == [
            "income > 30? Yes (it is 45).",
            "debt > 27? No (it is 12).",
            "Predict yes, the label of all 6 training rows in this leaf.",
        ]
    assert "Yes (it is missing)" in str(tree.explain([None, 1, 1, "no"]))
    with pytest.raises(ValueError, match="one row, not 12"):
        tree.explain(X)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(brute_force.tables(), st.sampled_from(["gini", "entropy"]), st.integers(1, 3))
def test_every_node_matches_brute_force(table, criterion, min_leaf):
    X, y = table
    tree = DecisionTree(criterion=criterion, min_samples_leaf=min_leaf).fit(X, y)
    leaves, rows_at = tree.apply(X), {tree.root_: range(len(y))}
    for node in tree.root_.walk():
        rows = rows_at[node]
        here, labels = {c: [X[c][row] for row in rows] for c in X}, [y[row] for row in rows]
        best = sorted(brute_force.best_gains(here, labels, criterion, min_leaf).values())
        assert node.counts == {label: labels.count(label) for label in set(y)}
        assert node.impurity == approx(brute_force.impurity(labels, criterion))
        if node.is_leaf:
            assert len(set(labels)) == 1 or not best
            assert set(leaves[list(rows)]) == {node.id}
            assert tree.explain({c: here[c][0] for c in X}).leaf == node
            continue
        for question in node.question, node.runner_up:
            assert (question is None) == (not best)
            if question:
                achieved = brute_force.gain(question.ask(here), labels, criterion)
                assert [question.gain, achieved] == approx([best.pop()] * 2)
        for side, child in enumerate(node.children):
            rows_at[child] = [row for row, a in zip(rows, node.question.ask(here)) if a == side]


def test_cutting_a_tree_equals_growing_a_shallower_one():
    X, y = load_iris(return_X_y=True)
    whole = DecisionTree().fit(X, y)
    for depth in range(7):
        assert str(whole.cut_at(depth)) == str(DecisionTree(max_depth=depth).fit(X, y))
    assert whole.score(X, y) == 1


def test_a_tree_deeper_than_the_recursion_limit():
    rows = sys.getrecursionlimit() + 100
    X, y = np.arange(rows)[:, None], np.arange(rows) % 2
    tree = DecisionTree().fit(X, y)
    assert tree.get_depth() == rows - 1
    for twin in pickle.loads(pickle.dumps(tree)), copy.deepcopy(tree):
        assert twin.score(X, y) == 1
    assert len(list(tree.root_.walk())) == 2 * rows - 1
    assert len(tree.explain(X[-1]).steps) == rows - 1
    assert str(tree).endswith("…")


def test_a_node_whose_columns_are_all_constant_is_offered_others():
    X = np.column_stack([np.zeros((40, 9)), np.arange(40)])
    y = np.arange(40) // 3 % 2
    assert DecisionTree(max_features=2, random_state=0).fit(X, y).score(X, y) == 1


def test_a_node_stops_at_the_first_offer_that_it_can_split_on():
    X, y = np.zeros((40, 50)), np.arange(40) // 20
    X[:, 3], X[:, 30] = y, np.arange(40) % 2
    trees = Forest(20, max_features=1, bootstrap=False, random_state=0).fit(X, y).estimators_
    assert {tree.root_.question.column for tree in trees} == {3, 30}
    assert all(tree.root_.runner_up is None and tree.score(X, y) == 1 for tree in trees)


def test_a_question_that_gains_nothing_survives_the_rounding_of_a_large_table():
    X, y = np.zeros((300_000, 2)), np.zeros(300_000, int)
    X[:60] = np.column_stack([np.ones(60), np.arange(60) // 6])
    y[:60:2] = 1
    asking = [n for n in DecisionTree(criterion="entropy").fit(X, y).root_.walk() if not n.is_leaf]
    assert [node.question.gain for node in asking[1:]] == approx([0] * 9, abs=1e-9)


def test_ties_do_not_depend_on_the_order_of_the_rows():
    table = datasets.loans().head(600)
    trees = [
        DecisionTree(criterion="entropy").fit(t.drop(columns="Status"), t.Status)
        for t in (table, table.sample(frac=1, random_state=0))
    ]
    assert list(map(repr, trees[0].root_.walk())) == list(map(repr, trees[1].root_.walk()))


@pytest.mark.parametrize(
    "setting",
    [
        {"criterion": "error"},
        {"max_depth": -1},
        {"max_depth": 2.5},
        {"min_samples_leaf": 0},
        {"min_samples_split": 1},
        {"max_features": "all"},
        {"max_leaf_nodes": 0},
        {"ccp_alpha": np.nan},
        {"min_impurity_decrease": -1},
        {"random_state": "seed"},
    ],
    ids=str,
)
@pytest.mark.parametrize("model", [DecisionTree, Forest])
def test_a_bad_setting_is_named(model, setting, twelve):
    with pytest.raises(ValueError, match=next(iter(setting))):
        model(**setting).fit(*twelve)


@pytest.mark.parametrize("model", [DecisionTree, Forest])
def test_an_unfitted_model_says_so(model):
    assert str(model(max_depth=2)) == f"{model.__name__}(max_depth=2)"
    with pytest.raises(ValueError, match="not fitted"):
        model().predict([[1]])


def test_a_forest_is_its_trees_vote_and_repeats_with_its_seed():
    table = datasets.penguins()
    X, y = table.drop(columns="species"), table.species
    first, again, other = (Forest(9, random_state=seed).fit(X, y) for seed in (0, 0, 1))
    shares = first.predict_proba(X)
    assert shares == approx(np.mean([tree.predict_proba(X) for tree in first.estimators_], axis=0))
    assert (shares == pickle.loads(pickle.dumps(again)).predict_proba(X)).all()
    assert (shares != other.predict_proba(X)).any()
    assert first.feature_importances_.sum() == approx(1)


def test_trees_that_grow_together_equal_trees_grown_alone():
    table = datasets.loans().head(300)
    X, y = table.drop(columns="Status"), table.Status
    forest = Forest(4, max_features=None, random_state=0).fit(X, y)
    for tree, rows in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        alone = DecisionTree().fit(X.iloc[rows], y.iloc[rows])
        assert list(map(repr, tree.root_.walk())) == list(map(repr, alone.root_.walk()))


@pytest.mark.parametrize("values", [3, 500])
@pytest.mark.parametrize("settings", [{}, {"criterion": "entropy", "min_samples_leaf": 3}], ids=str)
def test_a_row_drawn_twice_counts_twice(values, settings):
    random = np.random.default_rng(values)
    X, y = random.integers(values, size=(900, 6)), random.integers(5, size=900)
    forest = Forest(2, max_features=None, random_state=0, **settings).fit(X, y)
    for tree, rows in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        alone = DecisionTree(**settings).fit(X[rows], y[rows])
        assert list(map(repr, tree.root_.walk())) == list(map(repr, alone.root_.walk()))


def test_random_columns_still_get_their_best_questions():
    table = datasets.loans().head(120)
    X, y = table.drop(columns="Status"), table.Status.to_numpy()
    cells = X.astype(object).where(X.notna(), None)
    forest = Forest(3, random_state=0).fit(X, y)
    assert len({tree.root_.question.column for tree in forest.estimators_}) > 1
    for tree, rows in zip(forest.estimators_, forest.estimators_samples_):
        rows_at = {tree.root_: rows}
        for node in (node for node in tree.root_.walk() if not node.is_leaf):
            rows, column = rows_at[node], node.question.column
            here = {column: cells[column].iloc[rows].tolist()}
            assert node.question.gain == approx(brute_force.best_gains(here, y[rows])[column])
            yes = node.question.ask(here)
            rows_at[node.no], rows_at[node.yes] = rows[~yes], rows[yes]


def test_out_of_bag_rows_are_judged_only_by_trees_that_never_drew_them():
    X, y = load_iris(return_X_y=True)
    forest = Forest(3, oob_score=True, random_state=0).fit(X, y)
    votes = pd.concat(
        pd.DataFrame(tree.predict_proba(X)).drop(rows)
        for tree, rows in zip(forest.estimators_, forest.estimators_samples_)
    )
    shares = votes.groupby(level=0).mean()
    assert len(shares) < len(X)
    np.testing.assert_allclose(forest.oob_decision_function_, shares.reindex(range(len(X))))
    assert forest.oob_score_ == approx(np.mean(shares.idxmax(axis=1) == y[shares.index]))
    assert not hasattr(forest.set_params(oob_score=False).fit(X, y), "oob_score_")
    with pytest.raises(ValueError, match="bootstrap"):
        Forest(oob_score=True, bootstrap=False).fit(X, y)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("values", [[0, 1], [0, 3, 4, 11], [-1, 0.5, 2, 7, np.nan], range(60)])
def test_a_node_in_a_large_tree_asks_what_its_rows_would_ask_alone(values, classes):
    random = np.random.default_rng(classes)
    X, y = random.choice(values, size=(2500, 9)), random.integers(classes, size=2500)
    tree = DecisionTree().fit(X, y)
    leaves, waiting = tree.apply(X), [(tree.root_, np.arange(len(X)))]
    while waiting:
        node, rows = waiting.pop()
        assert node.rows == len(rows)
        if node.is_leaf:
            assert set(leaves[rows]) == {node.id}
            continue
        if node.id % 9 == 0:
            assert node.question == best_question(X[rows], y[rows])
        yes = node.question.ask(X[rows])
        waiting += [(node.no, rows[~yes]), (node.yes, rows[yes])]
