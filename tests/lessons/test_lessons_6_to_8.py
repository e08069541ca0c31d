"""The claims in the prose of lessons 6 to 8, against what their cells and widgets compute."""

import ast
import contextlib
import functools
import io
import itertools
import re

import nbformat
import numpy as np
import pytest

from onequestion import DecisionTree, best_question, datasets, plain, widgets
from onequestion.exercises import lessons
from onequestion.experiments import try_out
from onequestion.marking.problems import Exercise
from onequestion.paths import SOLUTIONS

SIX, SEVEN, EIGHT = NAMES = ("06_growing_a_tree", "07_when_trees_mislead", "08_committees")


def code_cells(name):
    cells = nbformat.read(SOLUTIONS / f"{name}.ipynb", 4).cells
    return [cell for cell in cells if cell.cell_type == "code"]


def run(source, namespace):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(source, "<cell>", "exec"), namespace)
    return printed.getvalue()


@functools.cache
def solved(name):
    """The names that the lesson defines with its model answers, and what each cell prints."""
    names = {"__name__": "__main__"}
    cells = [c for c in code_cells(name) if not c.id.endswith(("-check", "-widget"))]
    return names, {cell.id: run(cell.source, names) for cell in cells}


def figures(text):
    """The numbers on each line that has any."""
    lines = [re.findall(r"\d+\.?\d*", line) for line in text.splitlines()]
    return [list(map(float, line)) for line in lines if line]


def percentages(text):
    return [float(figure) for figure in re.findall(r"([\d.]+)%", text)]


def shown(widget, settings):
    for label, value in settings.items():
        widget.controls[label].value = value
    return percentages(widget.description)


@pytest.mark.parametrize("name", NAMES)
def test_no_demonstration_takes_the_name_of_a_problem(name):
    ids = {problem.id for problem in lessons()[name].problems}
    for cell in code_cells(name):
        if "nbgrader" not in cell.metadata:
            nodes = list(ast.walk(ast.parse(cell.source)))
            bound = {n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
            bound |= {n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.alias)}
            assert not bound & ids, cell.id


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("body", ["...", "return args[0][99]", "while args: pass"])
def test_demonstrations_wait_for_the_students_functions(name, body, monkeypatch, capsys):
    functions = [p for p in lessons()[name].problems if isinstance(p, Exercise)]
    names = dict(solved(name)[0])
    for function in functions:
        monkeypatch.setattr(function, "steps", 10_000)
        run(f"def {function.id}(*args):\n    {body}", names)
    ids = {function.id for function in functions}
    users = [
        cell
        for cell in code_cells(name)
        if "nbgrader" not in cell.metadata
        and ids & {getattr(node, "id", "") for node in ast.walk(ast.parse(cell.source))}
    ]
    assert users
    for cell in users:
        assert run(cell.source, names).startswith("This runs on your own code.")
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("body", "said"), [("return 1 / 0", "ZeroDivisionError"), ("while True: x = 1", "too long")]
)
def test_an_experiment_that_fails_says_so(body, said, monkeypatch, capsys):
    monkeypatch.setattr("onequestion.experiments.STEPS", 1000)
    names = {"__name__": "__main__"}
    run(f"def experiment():\n    {body}", names)
    try_out(names["experiment"], needs=[])
    assert said in capsys.readouterr().out


def test_the_tree_for_the_twelve_loans():
    names, printed = solved(SIX)
    tree = DecisionTree().fit(names["applicants"], names["repaid"])
    asked = [str(node.question) for node in tree.root_.walk() if node.question]
    assert asked == ["income > 30", "years_in_job > 5.5", "debt > 27"]
    assert (tree.get_depth(), tree.get_n_leaves()) == (2, 4)
    assert [min(side.counts.values()) for side in tree.root_.children] == [1, 1]
    assert [side.rows for side in tree.root_.children] == [5, 7]
    assert names["grow_tree"](names["loan_rows"], names["loan_labels"], 9) == names["loan_tree"]
    assert names["predict"](names["loan_tree"], [45, 6, 12]) == "repaid"
    assert len(printed["recursion-example"].splitlines()) == 7
    assert printed["best-question-example"].endswith("give None\n")


def test_greedy_cuts_suit_penguins_and_not_xor():
    penguins, xor = widgets.cuts().boards.values()
    assert round(penguins.root.impurity(), 2) == 0.64
    assert 0.06 < penguins.greedy[-1].impurity() < penguins.greedy[1].impurity() < 0.10
    assert best_question(xor.root.points, xor.root.kinds).gain == pytest.approx(0)
    assert [tree.impurity() == 0 for tree in xor.greedy] == [False] * 4 + [True]
    xor.root.cut(0, 0)
    for side in xor.root.sides:
        side.cut(1, 0)
    assert xor.root.impurity() == 0


def test_the_students_tree_keeps_up_with_scikit_learn():
    names, printed = solved(SIX)
    assert [len(names[table]) for table in ("penguins", "known", "new")] == [333, 222, 111]
    (yours, _), (theirs, _), (agreed, _) = figures(printed["penguins-yours"])[-3:]
    assert 0.86 < yours / 111 <= 0.91 and abs(yours - theirs) <= 3 and agreed >= 108
    known = names["known_rows"], names["known_labels"]
    assert [DecisionTree(max_depth=d).fit(*known).score(*known) == 1 for d in (3, None)] == [0, 1]


def test_a_tree_memorises_coins():
    training, new = percentages(solved(SEVEN)[1]["coins-yours"])
    assert training == 100 and 46 < new < 54


def test_depth_and_leaf_size_on_the_loans():
    depth = widgets.depth()
    assert [len(part.y) for part in depth.parts] == [2827, 1212]
    training, held_out = zip(*(shown(depth, {"Depth": d}) for d in range(1, 21)))
    majority = 100 * np.mean(depth.parts[1].y == "good")
    assert round(majority) == 74 and held_out[-1] < majority
    assert list(training) == sorted(training) and training[-1] > 99.5
    assert 4 <= 1 + np.argmax(held_out) <= 6 and 77.5 <= max(held_out) < 79
    assert (round(training[3]), round(held_out[-1])) in ((81, 72), (81, 73))
    large_leaves = shown(depth, {"Depth": 20, "Smallest leaf": 50})
    assert large_leaves[0] < 85 and round(large_leaves[1]) == 76


def test_pruning():
    names, printed = solved(SEVEN)
    assert plain.count_leaves(names["full"]) == 3
    assert figures(printed["cost-example"]) == [[0.25, 0.75, 1.25], [1, 3, 2]]
    full, *pruned, last = figures(printed["prune-yours"])
    _, leaves, _, held_out = max(pruned, key=lambda line: line[-1])
    assert full[1] > 200 and leaves < full[1] / 10 and held_out > full[-1] + 3
    assert last[1] == 1 and plain.majority_label(names["training"][1]) == "good"


def test_three_applications_each_change_the_root():
    grown = {name: questions for name, (questions, _) in widgets.drop_a_row().grown.items()}
    assert [(q.column, round(q.gain, 3)) for q in grown["nobody"][:2]] == [
        ("income", 0.210),
        ("years_in_job", 0.174),
    ]
    assert [name for name in grown if grown[name][0].column != "income"] == ["E", "I", "L"]


def test_many_values_gain_by_luck():
    names, _ = solved(SEVEN)
    gains, order = names["lucky_gains"], list(names["importances"].index)
    assert gains == sorted(gains) and 3.5 < gains[-1] / gains[0] < 4.7
    assert order[0] == "COIN" and order.index("TICKET") > 3


def test_the_formula_for_a_vote_of_three():
    p, outcomes = 0.7, itertools.product((0, 1), repeat=3)
    chance = sum(p ** sum(o) * (1 - p) ** (3 - sum(o)) for o in outcomes if sum(o) >= 2)
    assert lessons()[EIGHT].problems[0].value(p) == pytest.approx(chance)


def test_a_vote_needs_different_trees():
    committee = widgets.committee()
    one, bagged = shown(committee, {"Trees": 25})
    assert 71 <= one <= 73 and 77 <= bagged <= 79.5
    assert (committee.wrong["a bootstrap sample"][:, :60].mean(axis=0) > 0.85).any()
    one, same = shown(committee, {"Each tree gets": "the same rows"})
    assert one == same


def test_rows_left_out():
    names, printed = solved(EIGHT)
    assert all(line.split("left out:")[1] for line in printed["bootstrap-example"].splitlines())
    expected = [(1 - 1 / n) ** n for n in names["sizes"]]
    assert names["left_out"] == pytest.approx(expected, abs=0.02)
    assert [round(expected[names["sizes"].index(n)], 3) for n in (12, 1000)] == [0.352, 0.368]


def test_the_students_forest_keeps_up_with_scikit_learn():
    one, yours, theirs, out_of_bag = percentages(solved(EIGHT)[1]["penguins-yours"])
    assert 90 < one < yours
    assert abs(yours - theirs) < 4 and abs(out_of_bag - theirs) < 4


def test_random_columns_make_trees_worse_and_less_alike():
    names, printed = solved(EIGHT)
    every, few = figures(printed["random-columns-table"])
    assert names["applicants"].shape[1] == every[0] == 13
    assert few[1] > every[1] and few[2] > every[2] and few[3] < every[3]
    assert abs(few[4] - every[4]) < 1.3


def test_rotation_hurts_the_forest_and_not_the_network():
    names, printed = solved(EIGHT)
    sizes = [
        DecisionTree().fit(names[r], names["inside"]).get_n_leaves() for r in ("points", "turned")
    ]
    assert sizes[0] == 3 and sizes[1] > 15
    invented, turned, loans, turned_loans = figures(printed["rotation-experiment"])
    assert invented[0] > 99 and invented[0] - turned[0] > 10 and turned[1] > turned[0]
    assert abs(invented[1] - turned[1]) < 2
    assert 0.5 < loans[0] - turned_loans[0] < 3
    assert all(abs(forest - network) < 2.5 for forest, network in (loans, turned_loans))


def brought(path, content):
    """The table that the lesson reads from a student's file."""
    path.write_bytes(content)
    [cell] = (cell for cell in code_cells(EIGHT) if cell.id == "your-table-file")
    names = {"datasets": datasets}
    run(cell.source.replace('my_file = ""', f"my_file = {str(path)!r}"), names)
    return names["my_table"]


OWN = "# of rooms,town,price,sold\n1,Köln,1250.5,None\n2,,900,all\n3,Bath,NA,all\n"
SAVED = {
    "clean": OWN.encode(),
    "title": f"Houses, 2027\n\n{OWN}".encode(),
    "padded title": f"Houses,,,\nSaved on Monday,,,\n,,,\n{OWN}".encode("utf-8-sig"),
    "blank rows": OWN.replace("\n", "\r\n\r\n,,,\r\n").encode("cp1252"),
    "tabs": OWN.replace(",", "\t").encode("utf-16"),
    "decimal commas": OWN.replace(",", ";").replace("1250.5", "1.250,5").encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_your_own_table_however_it_was_saved(tmp_path, how):
    table = brought(tmp_path / "mine.csv", SAVED[how])
    assert table.astype(object).where(table.notna(), None).to_dict("list") == {
        "# of rooms": [1, 2, 3],
        "town": ["Köln", None, "Bath"],
        "price": [1250.5, 900, None],
        "sold": ["None", "all", "all"],
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\n", "empty"), (b"PK\x03\x04", "workbook"), (b"a,b\n1,2\n3,4,5\n", "Line 3 .* more cells")],
)
def test_a_table_that_cannot_be_read_is_told_why(tmp_path, content, cause):
    with pytest.raises(ValueError, match=cause):
        brought(tmp_path / "mine.csv", content)


def test_the_last_forest_beats_the_majority_and_uses_age_and_marital_status():
    names, printed = solved(EIGHT)
    majority, forest = percentages(printed["your-table-cell"])
    importances = dict(zip(names["my_columns"], names["my_forest"].feature_importances_))
    assert forest > majority + 5 and min(importances["Age"], importances["Marital"]) > 0
