"""Look for holes in the cases: edit the stored answers, and see what `check` still passes.

    python tests/mutation.py [EXERCISE ...]

tries every edit of every stored answer, and prints each wrong one that passes with an input that
shows it wrong. Add such inputs to the exercise's fixed cases.
"""

import ast
import functools
import itertools
import random
import sys
import warnings

from answering import define, stored_answers
from by_definition import DEFINITIONS
from onequestion.exercises import find
from onequestion.marking import guard
from onequestion.marking.edits import rebuilt, replacements
from onequestion.marking.trial import trial_of
from onequestion.marking.values import decode, encode, fresh

WRAPS = ["sorted(set({}))", "sorted({})", "{}[1:]", "{}[:-1]", "{}[:3]", "{}[-3:]", "int({})"]
STEPS = 50_000  # far more than a small input needs, and soon over for an endless loop


def mutants(source):
    """The source that results from each of the search's own edits."""
    tree = ast.parse(source)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        for edit in replacements(function):
            yield ast.unparse(ast.fix_missing_locations(applied(tree, edit.changes)))


def applied(node, changes):
    inside = rebuilt(node, lambda child: applied(child, changes))
    new = changes.get(node, inside)
    return [inside if part is node else part for part in new] if isinstance(new, list) else new


def edited(id, wrong_too=False):
    """The source of each edit to an exercise's stored answers. An edit may mend a wrong one."""
    entries = (entry for exercise, entry in stored_answers() if exercise == id)
    codes = (entry["code"] for entry in entries if wrong_too or "names" not in entry)
    edits = ([*mutants(code), *wrapped(code)] for code in codes)
    return list(dict.fromkeys(itertools.chain(*edits)))


def wrapped(code):
    """The code with one argument of a call thinned, reordered or cut, which often nearly works."""
    lines = code.splitlines(True)
    for call in ast.walk(ast.parse(code)):
        for arg in getattr(call, "args", []) if isinstance(call, ast.Call) else []:
            if (
                isinstance(arg, ast.Name | ast.Call | ast.Subscript)
                and arg.lineno == arg.end_lineno
            ):
                at, start, end = arg.lineno - 1, arg.col_offset, arg.end_col_offset
                for form in WRAPS:
                    line = lines[at][:start] + form.format(lines[at][start:end]) + lines[at][end:]
                    yield "".join([*lines[:at], line, *lines[at + 1 :]])


@functools.cache
def small_inputs(id, count):
    """Random inputs, and some that a grader might draw from its secret, the shortest first."""
    rng, (draw, _), exercise = random.Random(id), DEFINITIONS[id], find(id)
    cases = [draw(rng) for _ in range(count)]
    secret = (case for seed in range(count // 30) for case in exercise.cases(str(seed)))
    cases += [case for case in secret if case not in exercise.cases()]
    return sorted(cases, key=lambda case: len(repr(case)))


def is_right(id, answer, case):
    """By the definition, which also forbids changing an argument."""
    args = fresh(case)
    outcome = guard.call(lambda: decode(encode(answer(*args))), steps=STEPS)
    try:
        return outcome.error is None and args == case and _accepts(id, outcome.value, case)
    except (TypeError, ValueError, LookupError, AttributeError):  # a result of another shape
        return False


_judged = {}


def _accepts(id, result, case):
    key = id, repr(result), repr(case)
    if key not in _judged:
        _judged[key] = DEFINITIONS[id][1](result, *case)
    return _judged[key]


def first_miss(id, answer):
    """The first of the exercise's own cases on which it finds the answer wrong, if any."""
    trial = trial_of(find(id), find(id).cases())
    for i, case in enumerate(trial.cases):
        args = fresh(case)
        outcome = guard.call(lambda args: decode(encode(answer(*args))), args, steps=STEPS)
        if outcome.error is not None or args != case or not trial.is_right(i, outcome.value):
            return case
    return None


def misjudged(id, sources, count):
    """Each source on which the cases and the definition disagree, with the input that shows it."""
    for source in sources:
        with warnings.catch_warnings(action="ignore"), guard.on_its_own():
            answer = guard.call(define, id, source, steps=STEPS).value
            if not callable(answer):
                continue
            if (case := first_miss(id, answer)) is not None:
                if not find(id).margin and is_right(id, answer, case):
                    yield "fails", source, case
                continue
            wrong = (case for case in small_inputs(id, count) if not is_right(id, answer, case))
            case = next(wrong, None)
        if case is not None and find(id).mark(define(id, source), inspect=False).passed:
            yield "passes", source, case


if __name__ == "__main__":
    for id in sys.argv[1:] or DEFINITIONS:
        sources = edited(id, wrong_too=True)
        found = list(misjudged(id, sources, 300))
        for how, source, case in found:
            print(f"# This {how}, wrongly: {id}{case}\n{source}\n")
        print(f"{id}: {len(found)} of {len(sources)} misjudged", flush=True)
