"""A verdict that takes account of how the notebook was used, as well as of the answer."""

import os
from dataclasses import replace
from typing import Any

from onequestion.marking.problems import Number, Problem
from onequestion.marking.verdict import Finding, State, Verdict
from onequestion.notebook import document, renaming, runs, screen, slips, strays

DID_NOT_RUN = "did_not_run"


def verdict_on(problem: Problem, answer: Any, name: str, inspect: bool = True) -> Verdict:
    notebook = document.running()
    trouble = screen.trouble(problem.id, notebook)
    if isinstance(problem, Number):
        trouble = trouble or screen.trouble("my_name", notebook)
    # Run from the top by nbgrader, a notebook holds no stale answer, and a pass is a pass.
    if trouble and not os.environ.get("NBGRADER_EXECUTION"):
        return _did_not_run(trouble)
    verdict = problem.mark(answer, name, inspect=inspect)
    if verdict.passed:
        return verdict
    if verdict.state is State.NOT_ATTEMPTED and trouble:
        return _did_not_run(trouble)
    if not isinstance(problem, Number):
        return strays.explained(verdict, answer)
    held, call = runs.holder(problem.id), f'problem("{problem.id}"'
    if held and (slip := slips.broken_sum(held.source)):
        return replace(verdict, reason=slip, findings=(Finding("broken_sum", slip),))
    if notebook and (lost := screen.lost("shows your figures", lambda c: call in c, notebook)):
        return replace(verdict, reason=f"{verdict.reason}\n\n{lost}")
    return renaming.explained(verdict, problem, answer, name)


def _did_not_run(trouble: str) -> Verdict:
    return Verdict(State.NOT_YET, trouble, (Finding(DID_NOT_RUN, trouble),))
