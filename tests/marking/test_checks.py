"""Marking as a student meets it, through `mark`, `check`, `hint` and `problem`."""

import random
import sys
import threading
from fractions import Fraction
from operator import eq

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from answering import define, problems
from onequestion import check, hint, mark, problem
from onequestion.exercises import find
from onequestion.marking import guard
from onequestion.marking.problems import Problem

RIGHT = "gini_from_counts([labels.count(k) for k in set(labels)])"
COUNTING = f"def gini(labels):\n    return {RIGHT}\n"


def gini_with(*lines):
    return define("gini", "def gini(labels):\n" + "".join(f"    {line}\n" for line in lines))


@pytest.mark.parametrize(
    ("line", "names", "score"),
    [
        (f"print({RIGHT})", ("printed",), 0),
        (RIGHT, ("no_return",), 0),
        (f"return str({RIGHT})", ("text_for_number",), 0),
        (f"return {RIGHT},", ("wrapped",), 0),
        (f"return {RIGHT}, len(labels)", ("extra_results",), 0),
        (f"return round({RIGHT}, 2)", ("rounded",), 0.5),
        (f"return {RIGHT} + 1e-5", ("imprecise",), 0.5),
        (f"return -{RIGHT}", ("wrong_sign",), 0),
        (f"return 100 * {RIGHT}", ("percentage",), 0),
        (f"return 7 * {RIGHT}", ("scaled",), 0),
        (f"return round(100 * {RIGHT}, 1)", ("percentage", "rounded"), 0),
        (f"return {RIGHT} if labels else float('nan')", ("empty_group",), 0.5),
        (f"return {RIGHT} if len(set(labels)) < 3 else 0.5", ("two_classes_assumed",), 0),
        ("return 0.5", ("constant",), 0),
        ("return 0.5 if labels else 0", ("constant",), 0),
        ("return len(lables)", ("undefined_name",), 0),
        ("return input(labels)", ("asks_for_input",), 0),
        ("raise SystemExit(labels)", ("exits",), 0),
        ("return gini(labels)", ("endless_recursion",), 0),
        ("return type('Agreeable', (), {'__eq__': lambda *_: labels})()", ("wrong_type",), 0),
    ],
)
def test_general_mistakes(line, names, score):
    verdict = mark("gini", gini_with(line))
    assert (verdict.mistakes, verdict.score) == (names, score), verdict.reason


def test_an_unknown_mistake_gets_the_working_and_a_broken_law_but_no_name():
    verdict = mark("gini", gini_with(f"return {RIGHT} + len(labels) / 7"))
    assert (verdict.mistakes, verdict.score) == ((), 0)
    assert '`gini(["apple", "plum"])` returned `0.786`' in verdict.reason
    assert "1 − (1/2)² − (1/2)² = 1/2" in verdict.reason
    assert "never more than 1" in verdict.reason


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        # The search can mend this with two edits, and the first alone makes it measure purity.
        (
            ["if not labels: return 0", "squares = 0", "for kind in set(labels):"]
            + ["    p = labels.count(kind) / len(labels)", "    squares += p ** 2"],
            ("no_return",),
        ),
        (
            ["squares = 0", "for kind in set(labels):"]
            + ["    squares += (labels.count(kind) / len(labels)) ** 2", "    return 1 - squares"],
            ("one_class_only",),
        ),
        (["if labels: return 0", "return 1 / len(labels)"], ("not_squared",)),
        (["return gini_from_counts(set(labels))"], ("keys_for_counts",)),
    ],
)
def test_one_slip_is_not_told_as_two_mistakes(lines, names):
    assert mark("gini", gini_with(*lines)).mistakes == names


def test_a_missing_return_is_not_taken_for_a_recursive_calls():
    def predict(tree, row):
        while "label" not in tree:
            tree = tree["yes" if row[tree["column"]] > tree["threshold"] else "no"]

    assert mark("predict", predict).mistakes == ("no_return",)


def test_code_without_a_loop_is_not_told_about_one():
    def simulate(labels, trials):
        return labels.count("yes") / len(labels)

    verdict = mark("simulate_disagreement", simulate)
    assert verdict.mistakes and "loop" not in verdict.reason


@pytest.mark.parametrize("call", ["log2(1)", "np.log2(1)", "math.log2(1)", "Counter()[0]"])
def test_the_import_that_is_advised_mends_the_answer(call):
    line = f"return {RIGHT} + {call}"
    advised = mark("gini", gini_with(line)).findings[0].explanation.split("`")[3]
    assert mark("gini", gini_with(advised, line)).passed


def test_an_exception_is_shown_at_the_students_line():
    verdict = mark("gini", gini_with("import statistics", "return statistics.mean(labels[:0])"))
    assert "at line 3, `return statistics.mean(labels[:0])`" in verdict.reason


@pytest.mark.parametrize(
    "lines",
    [
        ["while True: pass"],
        ["while True: print(labels)"],
        ["for label in labels: labels.append(label)"],
        ["while True:", "    try: 1 / 0", "    except: pass"],
        ["while True:", "    try:", "        while True:", "            try: x = 1"]
        + ["            except: pass", "    except: continue"],
        ["try:", "    while True: x = 1", "except: pass", f"return {RIGHT}"],
        ["import itertools", "return (x for x in itertools.count() if x < 0)"],
    ],
)
def test_an_endless_loop_ends_with_its_input_named(lines, monkeypatch):
    monkeypatch.setattr(find("gini"), "steps", 20_000)
    verdicts, tracing = [], sys.gettrace()
    thread = threading.Thread(
        target=lambda: verdicts.append(mark("gini", gini_with(*lines))), daemon=True
    )
    thread.start()
    thread.join(60)
    assert verdicts[0].mistakes == ("endless_loop",)
    assert verdicts[0].reason.startswith("`gini([")
    assert mark("gini", define("gini", COUNTING)).passed and sys.gettrace() is tracing


def test_a_loop_that_sleeps_is_ended_by_the_clock(monkeypatch):
    monkeypatch.setattr(guard, "SECONDS", 1)
    answer = gini_with("import time", "while True: time.sleep(0.05)")
    assert str(check("gini", answer)).startswith("Could not finish.")


@pytest.mark.parametrize(
    "earlier",
    [
        "def gini_from_counts(counts): return sum(counts)",
        "def gini_from_counts(counts): ...",
        "del gini_from_counts",
    ],
)
def test_one_mistake_costs_once(earlier):
    answer = define("gini", f"{earlier}\n{COUNTING}")
    before = dict(answer.__globals__)
    verdict = mark("gini", answer)
    assert verdict.passed and "`gini_from_counts`" in verdict.reason
    assert answer.__globals__ == before


def test_the_blame_goes_to_the_earliest_faulty_answer():
    code = (
        "def gini(labels): return 0.25\n"
        "def split_impurity(a, b): return (len(a) * gini(a) + len(b) * gini(b)) / len(a + b)\n"
        "def gini_gain(a, b): return gini(a + b) - split_impurity(a, b)"
    )
    verdict = mark("gini_gain", define("gini_gain", code))
    assert verdict.passed and "`gini`" in verdict.reason and "split_impurity" not in verdict.reason


def test_a_second_mistake_on_top_of_an_earlier_one_is_still_named():
    code = f"def gini_from_counts(counts): return 9\ndef gini(labels): return -{RIGHT}"
    assert mark("gini", define("gini", code)).mistakes == ("wrong_sign",)


def test_misusing_a_right_earlier_answer_is_not_blamed_on_it():
    code = (
        "def gini_from_counts(counts):\n"
        "    return sum(counts) and 1 - sum((c / sum(counts)) ** 2 for c in counts)\n"
        "def gini(labels): return gini_from_counts(labels.count(k) for k in set(labels))"
    )
    assert not mark("gini", define("gini", code)).passed


def test_a_small_result_taken_for_zero_is_not_called_rounding():
    code = (
        "def gini_gain(left, right):\n"
        "    gain = gini(left + right) - split_impurity(left, right)\n"
        "    return gain if gain > 0.005 else 0"
    )
    assert mark("gini_gain", define("gini_gain", code)).mistakes[0] == "cut_off"


def test_state_is_named_even_when_repeated_calls_agree():
    code = (
        "def vote(forest, row, votes=[]):\n"
        "    votes += [predict(tree, row) for tree in forest]\n"
        "    return majority_label(votes)"
    )
    assert mark("vote", define("vote", code)).mistakes == ("keeps_state",)


def test_two_close_results_are_shown_with_digits_that_differ():
    code = (
        "def best_threshold(values, labels):\n"
        "    def gain(t):\n"
        "        no = [y for x, y in zip(values, labels) if x <= t]\n"
        "        return gini_gain(no, [y for x, y in zip(values, labels) if x > t])\n"
        "    best = max(candidate_thresholds(values), key=lambda t: round(gain(t), 3))\n"
        "    return best, gain(best)"
    )
    reason = mark("best_threshold", define("best_threshold", code)).reason
    assert "0.02189)" in reason and "0.02192)" in reason


def test_the_right_result_is_not_shown_rounder_than_a_rounded_one():
    reason = mark("accuracy", lambda *lists: round(sum(map(eq, *lists)) / len(lists[0]), 4)).reason
    assert "returned `0.6667`; it should return `0.66667`" in reason


def test_litter_from_an_earlier_check_is_not_taken_for_borrowing():
    """Collecting a half-used generator runs its frame, in the middle of any other call."""
    litter = [find("gini_from_counts").inputs(random.Random(0))]
    next(litter[0])

    def gini(labels):
        litter.clear()
        return 1 - sum(labels.count(x) for x in labels) / len(labels) ** 2 if labels else 0

    assert mark("gini", gini).passed


def test_scikit_learns_version_earns_nothing():
    answer = gini_with(
        "from sklearn.tree import DecisionTreeClassifier as Tree",
        "return Tree().fit([[0]] * len(labels), labels).tree_.impurity[0] if labels else 0",
    )
    assert mark("gini", answer).mistakes == ("borrowed",)


def test_check_scores_by_its_repr_and_keeps_the_answers_noise_out(capsys, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    noisy = ["import sys, warnings", "print(1); print(2, file=sys.stderr); warnings.warn('x')"]
    assert repr(check("gini", gini_with(*noisy, f"return {RIGHT}"))) == "2.0"
    assert repr(check("gini", gini_with(f"return round({RIGHT}, 2)"))) == "1.0"
    assert repr(check("gini", gini_with("..."))) == "0.0"
    assert capsys.readouterr() == ("", "")


def test_the_students_text_stays_text():
    shown = check("gini", gini_with("raise ValueError('<script>x</script>', labels)"))._repr_html_()
    assert "&lt;script&gt;" in shown and "<script" not in shown


def test_a_worked_number_may_be_spelt_in_many_ways():
    right = Fraction(find("basket_impurity").solution("Ada")).limit_denominator(2000)
    decimal = f"{float(right):.3f}"
    for answer in (
        right,
        str(right),
        np.float32(decimal),
        decimal.replace(".", ","),
        f"{float(right):.1%}",
    ):
        assert mark("basket_impurity", answer, "Ada").passed, answer
    assert mark("basket_impurity", float(right) + 0.008, "Ada").score == 0.5
    assert mark("basket_impurity", (0, 625), "Ada").mistakes == ("decimal_comma",)
    assert mark("basket_impurity", float("nan"), "Ada").mistakes == ("not_a_number",)


def test_numbers_follow_the_name_but_not_its_case_spaces_or_accents():
    texts = [repr(problem("basket_impurity", name)) for name in ("Zoë Li", " zoe  li", "Ada", "")]
    assert texts[0] == texts[1] != texts[2]
    assert "my_name" in texts[3] and "apples" not in texts[3]


def test_hints_come_one_at_a_time():
    first, second = repr(hint("count_disagreements")), repr(hint("count_disagreements"))
    assert second.startswith(first) and "2. " in second and "2. " not in first


def test_a_mistyped_id_suggests_the_right_one():
    with pytest.raises(ValueError, match='Did you mean "binary_gini"'):
        mark("binary_ginni", None)


KEYS = st.sampled_from(
    [
        "value",
        "error",
        "calls",
        "words",
        "list",
        "dict",
        "set",
        "float",
        "other",
        "type",
        "line",
        "tuple",
    ]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=6,
)
NUMBERS = st.floats() | st.integers() | st.none() | st.text(max_size=3)
RESULTS = NUMBERS | st.builds(
    lambda k, v: {k: v}, st.sampled_from(["list", "tuple", "set"]), st.lists(NUMBERS, max_size=3)
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(problems(Problem)), st.lists(JSON | RESULTS, min_size=1, max_size=3))
def test_the_judge_survives_whatever_a_probe_sends(problem, junk):
    cases = problem.cases()
    count = len(problem.probe(lambda *args: 0, cases).get("calls", []))
    calls = [{"value": junk[n % len(junk)], "borrowed": False} for n in range(count)]
    for seen in (junk[0], {"calls": calls, "words": [], "reads_arguments": True}):
        assert not problem.judge(cases, seen).passed


def test_printing_and_library_calls_bring_an_endless_loop_to_its_end_sooner(monkeypatch):
    monkeypatch.setattr(guard, "STEPS", 50_000)
    for line in ("print('x' * 1000)", "Fraction(1, 3) + Fraction(1, 7)"):
        answer = gini_with("from fractions import Fraction", "while True:", f"    {line}")
        outcome = guard.call(answer, [], steps=50_000)
        assert isinstance(outcome.error, guard.EndlessLoop) and outcome.steps < 15_000
