"""A wrong answer is shown its own faulty line, and its own variables."""

import importlib
import json
import linecache
import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from answering import define, stored_answers
from onequestion import Verdict, check, mark
from onequestion.authoring import Exercise
from onequestion.exercises import find
from onequestion.marking.render import reason_html

GINI = """\
def gini(labels):
    if not labels:
        return 0
    n = len(labels)
    total = 0
    for label in set(labels):
        total += (labels.count(label) / n) ** 2
    return 1 - total
"""


def slipped(old, new, code=GINI, id="gini"):
    assert old in code
    return define(id, code.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("n = len(labels)", "n = len(labels) * 2"),
        ("n = len(labels)", "n = len(set(labels))"),
        ("total = 0", "total = 1"),
        ("for label in set(labels):", "for label in labels:"),
        ("total += (labels.count(label) / n) ** 2", "total = (labels.count(label) / n) ** 2"),
        ("total += (labels.count(label) / n) ** 2", "total += (labels.count(label) / n) * 2"),
        ("total += (labels.count(label) / n) ** 2", "total += (labels.count(label) / n) ^ 2"),
        ("return 1 - total", "print(1 - total)"),
        ("return 1 - total", "return total"),
        ("    return 1 - total", "        return 1 - total"),
        ("return 0", "return 1"),
    ],
)
def test_the_edited_line_comes_first(old, new):
    verdict = mark("gini", slipped(old, new))
    assert verdict.lines[0] == new.strip() and len(verdict.lines) <= 2, verdict.reason


def test_a_slip_that_was_copied_with_its_line_is_one_slip():
    code = """\
def depth_scores(rows, labels, count, depths):
    from onequestion.plain import grow_tree, predict
    held, truth = rows[-count:], labels[-count:]
    trees = [grow_tree(rows[:count], labels[:count], depth) for depth in depths]
    return [accuracy([predict(tree, row) for row in held], truth) for tree in trees]
"""
    assert (
        "Look at `-count` on line 3." in mark("depth_scores", define("depth_scores", code)).reason
    )


def test_a_line_that_is_out_of_place_is_said_to_be():
    assert "indented by" in mark("gini", slipped("    return 1 - ", "        return 1 - ")).reason


def test_a_call_of_the_wrong_function_is_found():
    code = "def vote(forest, row):\n    return len([predict(tree, row) for tree in forest])"
    answer = define("vote", f"from onequestion.plain import predict\n{code}")
    assert "Look at `len` on line 3." in mark("vote", answer).reason


def test_a_condition_that_compares_nothing_is_suspected():
    code = """\
def predict(tree, row):
    while "label" not in tree:
        value = row[tree["column"]]
        tree = tree["yes"] if value else tree["no"]
    return tree["label"]
"""
    assert "guess is `value` on line 4." in mark("predict", define("predict", code)).reason


def test_the_suspect_part_is_marked_and_the_fix_is_not_given():
    shown = check("gini", slipped("n = len(labels)", "né = n = len(labels) * 2 # <b>"))
    assert "Look at `len(labels) * 2` on line 4" in shown.reason
    assert ">len(labels) * 2</mark> # &lt;b&gt;" in shown._repr_html_()
    assert "<details" in shown._repr_html_() and "^^^" not in shown._repr_html_()
    assert ">=" not in mark("gini", slipped("if not labels", "if 3 > len(labels)")).reason


def test_two_slips_get_two_lines():
    answer = slipped("1 - total", "1 + total", GINI.replace("** 2", "** 3"))
    verdict = mark("gini", answer)
    assert verdict.lines == ("total += (labels.count(label) / n) ** 3", "return 1 + total")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("total += (labels.count(label) / n) ** 2", "p = labels.count(label) / n", "`p` on line 7"),
        ("    return 1 - total\n", "", "run on past line 7 and end without a `return`"),
    ],
)
def test_a_lost_line_is_not_blamed_on_the_line_before(old, new, said):
    reason = mark("gini", slipped(old, new)).reason
    assert said in reason and "Look at" not in reason


def test_a_variable_that_is_never_updated_is_named():
    code = (
        "def majority_label(labels):\n    best, most = None, 0\n    for label in labels:\n"
        "        if labels.count(label) > most:\n            most = labels.count(label)\n"
        "    return best"
    )
    verdict = mark("majority_label", define("majority_label", code))
    assert "never_changed" in verdict.mistakes and "`best` on line 2" in verdict.reason


def test_no_loose_end_is_found_in_a_list_filled_under_another_name_or_a_spare_variable():
    code = (
        "def gini(labels):\n    shares = []\n    same = shares\n"
        "    for i, k in enumerate(set(labels)):\n        same.append(labels.count(k))\n"
        "    return 0.3 * sum(shares) ** 0.7"
    )
    verdict = mark("gini", define("gini", code))
    assert verdict.score == 0 and "step missing" not in verdict.reason


def test_an_unread_variable_leads_to_the_line_that_lost_it():
    verdict = mark("gini", slipped("labels.count(label) / n", "1 / n"))
    assert verdict.lines == ("total += (1 / n) ** 2",) and "Look at `1`" in verdict.reason


def test_a_wrong_value_is_placed_though_no_edit_mends_it():
    code = (
        "def candidate_thresholds(values):\n    v, found = sorted(set(values)), []\n"
        "    for i in range(len(v) - 1):\n        middle = v[i] * 0.3 + 7\n"
        "        found.append(middle)\n    return found"
    )
    verdict = mark("candidate_thresholds", define("candidate_thresholds", code))
    assert "With the right value for `v[i] * 0.3 + 7` on line 4" in verdict.reason


def test_a_guess_is_called_a_guess():
    verdict = mark("binary_gini", lambda p: math.sin(3 * p) ** 5 / 7)
    assert "best guess" in verdict.reason and "Look at" not in verdict.reason


@pytest.mark.parametrize(
    ("counts", "returned", "first"),
    [(("fn", "fp"), "tp, fp, fn, tn", "fn += 1"), (("fp", "fn"), "tp, fn, fp, tn", "return")],
)
def test_swapped_counts_are_placed_where_the_order_is_odd(counts, returned, first):
    code = (
        "def confusion(predictions, labels, positive):\n    tp = fp = fn = tn = 0\n"
        "    for guess, truth in zip(predictions, labels):\n"
        "        if guess == truth:\n            tp += guess == positive\n"
        "            tn += guess != positive\n        elif guess == positive:\n"
        "            {} += 1\n        elif truth == positive:\n            {} += 1\n"
        "        else:\n            tn += 1\n    return {}"
    ).format(*counts, returned)
    assert mark("confusion", define("confusion", code)).lines[0].startswith(first)


def test_the_steps_show_which_way_each_test_went_and_hide_a_comprehension():
    answer = slipped("set(labels)", "[k for k in sorted(set(labels))]", GINI.replace("2", "0.3"))
    rows = [" ".join(row.split()) for row in mark("gini", answer).reason.splitlines()]
    assert "2 if not labels: → False" in rows and rows[-2].endswith("→ no more")
    assert not any("k = " in row for row in rows)


def test_a_missed_edge_case_does_not_hide_the_place():
    code = "def gini(x):\n    one = 1 / len(x)\n    return 2 - sum(x.count(k) * one**2 for k in x)"
    assert mark("gini", define("gini", code)).lines[0].startswith("return 2 - ")


def test_a_name_that_the_code_contradicts_is_not_given():
    code = "def gini_from_counts(c):\n    return 2 - sum((k / sum(c)) ** 2 for k in c)"
    verdict = mark("gini_from_counts", define("gini_from_counts", code))
    assert "squared is" not in verdict.reason and "Look at `2` on line 2" in verdict.reason


def test_a_helper_is_searched_but_an_earlier_answer_is_not():
    code = (
        "def gini_from_counts(counts): return 7\n"
        "def tally(labels):\n    return [labels.count(k) + 1 for k in set(labels)]\n"
        "def gini(labels):\n    return gini_from_counts(tally(labels))"
    )
    verdict = mark("gini", define("gini", code))
    assert "`labels.count(k) + 1` on line 3, in `tally`" in verdict.reason


def test_a_cut_off_and_an_endless_loop_have_places_too(monkeypatch):
    cut_off = slipped("in set(labels)", "in [k for k in set(labels) if labels.count(k) > n / 999]")
    assert "n / 999" in mark("gini", cut_off).lines[0]
    monkeypatch.setattr(find("gini"), "steps", 20_000)
    code = (
        "def gini(labels):\n    i = same = 0\n    while i < len(labels):\n"
        "        same += labels.count(labels[i])\n    i += 1\n"
        "    return 1 - same / len(labels) ** 2 if labels else 0"
    )
    verdict = mark("gini", define("gini", code))
    assert (verdict.lines[0], verdict.stopped_by) == ("i += 1", "EndlessLoop")


def test_files_closures_and_lambdas_are_read(tmp_path, monkeypatch):
    (tmp_path / "my_gini.py").write_text(GINI.replace("total = 0", "total = 1"))
    monkeypatch.syspath_prepend(tmp_path)
    assert mark("gini", importlib.import_module("my_gini").gini).lines[0] == "total = 1"
    one = 1
    assert "p * (one + p)" in mark("binary_gini", lambda p: 2 * p * (one + p)).lines[0]


def test_without_the_source_there_are_still_the_steps():
    answer = slipped("total = 0", "total = 0.3")
    del linecache.cache[answer.__code__.co_filename]
    verdict = mark("gini", answer)
    assert verdict.lines == () and "total = 0.3" in verdict.reason


def test_the_steps_use_up_no_generator():
    code = (
        "def gini(labels):\n    shares = (labels.count(k) / len(labels) for k in set(labels))\n"
        "    return sum(p ** 0.3 for p in shares) / 7"
    )
    reason = mark("gini", define("gini", code)).reason
    assert "for p = 0.5: 0.812" in reason and "returns 0.232" in reason


@pytest.mark.parametrize(
    "line",
    [
        "for _ in labels: n = n ** 1",
        "for _ in labels: n *= 1",
        "for _ in labels: pile = [0]; more = [1]; pile += more; pile.extend(more)",
        "pile = [0] * 1 ** n",
        "while n < 0: n -= 1",
        "while not n:\n        try: n += 1\n        except: pass",
        "if n < 0: gini(labels); gini(labels)",
        "import itertools; list(itertools.islice(itertools.count(), 1))",
        "import itertools; list(itertools.combinations(labels, 0))",
        "import numpy as np; np.ones(n + 9 ** 1)",
    ],
)
def test_edits_that_would_loop_or_swell_are_stopped(line):
    beyond_repair = GINI.replace("1 - total", "0.3 * total ** 0.7 + 0.01")
    verdict = mark("gini", slipped("total = 0", f"{line}\n    total = 0", beyond_repair))
    assert "Look at" not in verdict.reason and "step by step" in verdict.reason


def test_the_search_leaves_the_notebook_as_it_was(tmp_path, capsys):
    code = "import random\nkept = [1]\n" + GINI.replace(
        "total = 0", "total = 1\n    if n < 0: kept.clear(); print(random.random())"
    )
    answer, path = define("gini", code), tmp_path / "notes"
    random.seed(3)
    np.random.seed(3)
    before = dict(answer.__globals__), random.getstate(), np.random.get_state()[1].tolist()
    assert mark("gini", answer).lines[0] == "total = 1"
    assert (answer.__globals__, random.getstate(), np.random.get_state()[1].tolist()) == before
    assert answer.__globals__["kept"] == [1] and capsys.readouterr() == ("", "")
    for writing in ("open({!r}, 'w')", "import pathlib; pathlib.Path({!r}).touch()"):
        mark("gini", slipped("total = 0", f"total = 1\n    if n < 0: {writing.format(str(path))}"))
    assert not path.exists()


def test_a_reference_and_inputs_are_enough():
    spread = Exercise(
        "spread",
        "How far apart?",
        1,
        reference=lambda values: max(values) - min(values),
        inputs=[[3], [1, 4], [5, -2, 9], [2.5, 2.5, 1]],
    )

    def slip(values):
        ordered = sorted(values)
        return ordered[-1] + ordered[0]

    def muddle(values):
        middle = math.fsum(values) / len(values)
        return math.fsum(abs(value - middle) for value in values)

    assert spread.mark(lambda v: sorted(v)[-1] - sorted(v)[0]).passed
    assert spread.mark(slip).lines == ("return ordered[-1] + ordered[0]",)
    assert "middle = 4.0" in spread.mark(muddle).reason


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"reference": 3}, "must be a function"),
        ({"inputs": []}, "no cases"),
        ({"inputs": lambda: [(1, 2)]}, "random.Random"),
        ({"inputs": [(1, 2), 3]}, "tuple of all the arguments"),
        ({"inputs": [(1, lambda: 2)]}, "plain data.*lambda"),
        ({"inputs": lambda draw: [(1, lambda: 2)]}, "plain data.*lambda"),
        ({"inputs": [(1, (n for n in [2]))]}, "plain data.*generator"),
        ({"inputs": [(1, 0)]}, r"raised ZeroDivisionError.* on \(1, 0\)"),
        ({"hints": "Divide."}, "must be a list"),
        ({"builds_on": ["gini"]}, "not their names"),
    ],
)
def test_a_faulty_declaration_is_explained(fields, message):
    good = {"reference": lambda a, b: a / b, "inputs": [(1, 2)]}
    with pytest.raises(ValueError, match=f"'ratio' is faulty.*{message}"):
        Exercise("ratio", "A ratio", 1, **good | fields).mark(lambda a, b: a * b)


def test_a_verdict_survives_storage_and_version_1_is_read():
    verdict = mark("gini", slipped("/ n", "/ m"))
    assert verdict.stopped_by == "NameError" and verdict.lines
    assert Verdict.from_json(json.loads(json.dumps(verdict.to_json()))) == verdict
    old = {"state": "nearly right", "reason": "", "findings": [{"id": "a", "explanation": "b"}]}
    assert Verdict.from_json(old).score == 0.5


JUNK = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(["<i>", "`", "\n\n", "^"]),
    lambda inner: st.lists(inner, max_size=2),
    max_leaves=3,
)
ROWS = st.lists(
    st.fixed_dictionaries(dict.fromkeys(["line", "source", "part", "helper", "note"], JUNK)),
    max_size=2,
)
EVIDENCE = {"edits": st.integers(-1, 3), "clue": JUNK | st.just("unused_value")}


@settings(max_examples=60, derandomize=True, deadline=None)
@given(JUNK | st.fixed_dictionaries({"places": ROWS, "steps": ROWS, **EVIDENCE}))
def test_no_inspection_changes_a_score_or_becomes_markup(inspected):
    exercise = find("gini")
    cases = exercise.cases()
    seen = exercise.probe(slipped("1 - total", "round(1 - total, 2) if n > 1 else 1"), cases)
    verdict = exercise.judge(cases, seen | {"inspected": inspected})
    assert verdict.score == 0.5 and "<i>" not in reason_html(verdict.reason)


def test_two_mistakes_that_each_spoil_every_case_are_both_named():
    code = (
        "def predict(tree, row):\n    if 'label' in tree:\n        return tree\n"
        "    side = 'yes' if row[tree['column']] >= tree['threshold'] else 'no'\n"
        "    return predict(tree[side], row)"
    )
    verdict = mark("predict", define("predict", code))
    assert set(verdict.mistakes) == {"leaf_for_label", "at_least_for_above"}
    assert (len(verdict.lines), verdict.score) == (2, 0)


def test_an_exception_in_a_right_earlier_answer_is_put_down_to_the_call():
    code = (
        "def gini_from_counts(c):\n    return sum(c) and 1 - sum((k / sum(c)) ** 2 for k in c)\n"
        "def gini(labels):\n    return gini_from_counts([[len(labels)], None])"
    )
    verdict = mark("gini", define("gini", code))
    assert verdict.mistakes == ("wrong_input",) and "at line 4" in verdict.reason


def test_an_argument_that_is_never_used_is_named():
    verdict = mark("split_impurity", lambda left, right: len(left) / 7)
    assert "never uses `right`" in verdict.reason


def test_an_edge_case_that_the_same_slip_spoils_is_no_second_mistake():
    code = (
        "def count_disagreements(labels):\n    n = 0\n    for a in labels:\n"
        "        for b in labels:\n            n += a != b\n        return n"
    )
    verdict = mark("count_disagreements", define("count_disagreements", code))
    assert (verdict.mistakes, verdict.lines) == (("first_piece_only",), ("return n",))


def test_the_search_itself_never_breaks_down():
    wrong = [(id, entry["code"]) for id, entry in stored_answers() if entry.get("names") == []]
    assert len(wrong) > 5
    for id, code in wrong:
        exercise, answer = find(id), define(id, code)
        cases = exercise.cases()
        assert "no search" not in exercise.inspect(answer, cases, exercise.probe(answer, cases))
