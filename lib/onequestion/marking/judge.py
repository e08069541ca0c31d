"""Turn what a function did into a verdict, without ever touching the function."""

from dataclasses import replace
from typing import Any

from onequestion.marking import errors, general, own_code
from onequestion.marking.diagnosis import Inquiry
from onequestion.marking.observations import MALFORMED, UNREADABLE, Attempt, Call, Code, Raised
from onequestion.marking.pointing import Inspected
from onequestion.marking.spec import Case, Ladder, Spec
from onequestion.marking.trial import Trial, rungs_of, trial_of
from onequestion.marking.values import (
    Other,
    close,
    cut,
    decimals,
    is_number,
    numbers_in,
    shortened,
    show,
)
from onequestion.marking.verdict import Finding, State, Verdict, failure

RANDOM_WORDS = {"random", "choice", "choices", "sample", "shuffle", "randint", "randrange"}


def judge(spec: Spec, cases: list[Case], seen: Any) -> Verdict:
    try:
        if "instead" in seen:
            return _not_a_function(spec, str(seen["instead"])[:60])
        code, attempt = Code.read(seen), Attempt.read(seen)
        repaired = Attempt.read(seen.get("repaired", {"calls": []}))
        earlier = spec.foundations()
        theirs = [
            (earlier[id], None if data is None else Attempt.read(data))
            for id, data in seen.get("foundations", {}).items()
        ]
    except MALFORMED:
        return UNREADABLE
    trial, faulty = trial_of(spec, cases), []
    if theirs and not trial.passes(attempt):
        faulty = [e for e, own in theirs if not own or not trial_of(e, e.cases()).passes(own)]
    attempt = repaired if faulty else attempt
    inspected = Inspected.read(seen.get("inspected"), len(cases))
    verdict = _judge_attempt(trial, attempt, code, inspected)
    if verdict.state in (State.NOT_YET, State.NEARLY_RIGHT):
        verdict = _located(verdict, trial, attempt, inspected)
    return _pointing_back(verdict, faulty, code.taken) if faulty else verdict


def _located(verdict: Verdict, trial: Trial, attempt: Attempt, inspected: Inspected) -> Verdict:
    """The verdict with the place and, unless it has that and a known mistake, the steps."""
    fall = trial.fall(attempt)
    wrong = [fall[-1]] if fall else [got for _, got in trial.wrong_calls(attempt.calls)]
    raised = [got for got in wrong if isinstance(got, Raised)]
    named = trial.spec.mistakes.keys() & set(verdict.mistakes)
    if not inspected.adds_to(named=bool(named), raised=bool(raised), nearly=bool(verdict.score)):
        inspected = replace(inspected, places=())
    lines = [place.source for place in inspected.places]
    lines += [got.source for got in raised if got.source and f"`{got.source}`" in verdict.reason]
    paragraphs = verdict.reason.split("\n\n")
    paragraphs.insert(1 + len(verdict.findings), inspected.where_to_look())
    if not (named and inspected.places):
        paragraphs.append(inspected.followed(_call(trial, inspected.case)))
    return replace(
        verdict,
        reason="\n\n".join(filter(None, paragraphs)),
        findings=verdict.findings + (() if named else inspected.loose_end()),
        lines=tuple(dict.fromkeys(lines))[:2],
        stopped_by=raised[-1].type if raised and len(raised) == len(wrong) else "",
    )


def _not_a_function(spec: Spec, kind: str) -> Verdict:
    if kind == "...":
        return _not_attempted(spec)
    finding = Finding(
        "not_a_function",
        "The check needs the function itself. If you have used its name for a result, give that "
        "result another name, and then run your answer cell again.",
    )
    return failure(f"`{spec.id}` is a value of type `{kind}`, not a function.", [finding])


def _not_attempted(spec: Spec) -> Verdict:
    reason = f"Write the body of `{spec.id}` in the answer cell, run it, and check again."
    return Verdict(State.NOT_ATTEMPTED, reason)


def _pointing_back(verdict: Verdict, faulty: list[Spec], taken: set[str]) -> Verdict:
    # One that builds on another faulty answer may be right in itself, so it is not blamed.
    roots = [spec for spec in faulty if not set(spec.foundations().values()) & set(faulty)]
    names = " and ".join(f"`{spec.id}`" for spec in roots)
    verb, have = ("are", "have") if len(roots) > 1 else ("is", "has")
    fault, remedy = f"{verb} not right yet or {have} not been run", "go back and mend that"
    if lost := next((spec.id for spec in roots if spec.id in taken), ""):
        fault = "no longer holds a function" if len(roots) == 1 else fault
        remedy = (
            f"find the line such as `{lost} = ...`, give its value another name, and run the cell "
            "that defines or imports the function again"
        )
    note = (
        f"Your answer relies on {names}, which {fault}, so it was marked on top of correct code "
        f"instead. One mistake costs once, but {remedy}: until then this function will misbehave "
        "when you call it."
    )
    return replace(verdict, reason=f"{verdict.reason}\n\n{note}")


def _judge_attempt(trial: Trial, attempt: Attempt, code: Code, inspected: Inspected) -> Verdict:
    if not trial.all_right(attempt.calls):
        return _judge_calls(trial, attempt.calls, code, inspected)
    if fall := trial.fall(attempt):
        return _fallen(trial.spec, *fall)
    count = len(trial.cases) + sum(map(len, attempt.climbs))
    return Verdict(State.RIGHT, f"`{trial.spec.id}` is right on all {count} inputs tried.")


def _fallen(spec: Spec, ladder: Ladder, rung: int, got: Any) -> Verdict:
    shown = not ladder.settle or isinstance(got, Raised)  # one random result proves nothing
    facts = _example(rungs_of(spec, ladder), rung, got) if shown else ""
    return failure(facts, [Finding(ladder.id, ladder.explanation, minor=True)], complete=True)


def _judge_calls(trial: Trial, calls: list[Call], code: Code, inspected: Inspected) -> Verdict:
    spec, tried = trial.spec, trial.tried
    if not calls or len(calls) > len(tried):
        return UNREADABLE
    if any(call.borrowed for call in calls):
        return failure("", [general.BORROWED])
    last = calls[-1].result
    if isinstance(last, Raised) and last.type == "EndlessLoop":
        where = f" It was at line {last.line}, `{last.source}`." if last.source else ""
        stuck = _call(trial, tried[len(calls) - 1])
        return failure(f"{stuck} did not finish.{where}", [general.ENDLESS])
    if len(calls) < len(tried):
        explained = errors.explain(last) if isinstance(last, Raised) else None
        return failure(
            _example(trial, tried[len(calls) - 1], last), [explained] if explained else []
        )
    if all(_is_blank(call, code.reads_arguments) for call in calls):
        return _not_attempted(spec)
    return _inconsistency(trial, calls, code.words) or _wrong(trial, calls, code, inspected)


def _is_blank(call: Call, reads: bool) -> bool:
    if isinstance(call.result, Raised):
        return call.result.type == "NotImplementedError" and not reads
    return not reads and not call.printed and call.result in (None, Other("..."))


def _inconsistency(trial: Trial, calls: list[Call], words: set[str]) -> Verdict | None:
    for i, again in zip(trial.repeated, calls[len(trial.cases) :]):
        first = calls[i].result
        if trial.is_right(i, first) and trial.is_right(i, again.result):
            continue
        if not trial.same(i, again.result, first) and again.result != first:
            finding = general.CHANCE if words & RANDOM_WORDS else general.STATE
            facts = (
                f"{_call(trial, i)} {_outcome(first, 6)}, and later {_outcome(again.result, 6)}."
            )
            return failure(facts, [finding])
    return None


def _wrong(trial: Trial, calls: list[Call], code: Code, inspected: Inspected) -> Verdict:
    inquiry = Inquiry(trial, calls[: len(trial.cases)], code.words)
    changed = next((i for i, call in zip(trial.tried, calls) if call.changed), None)
    also = [] if changed is None else [general.CHANGED]
    if not inquiry.wrong:
        if when_asked_again := trial.wrong_calls(calls):
            return failure(_example(trial, *when_asked_again[0]), also)
        if trial.spec.overall and trial.breaks_overall([call.result for call in calls]):
            return failure("", [trial.spec.overall.finding, *also], complete=True)
        assert changed is not None
        return failure(f"{_call(trial, changed)} returned the right result.", also, complete=True)

    first = inquiry.first_failure
    got = calls[first].result
    facts = _example(trial, first, got)
    if not code.reads_arguments and not isinstance(got, Raised):
        return failure(facts, [general.IGNORES_ARGUMENTS])
    diagnosis = inquiry.diagnose(one_slip=inspected.edits == 1)
    if code.hoards and not diagnosis.findings:
        return failure(facts, [general.STATE, *also])
    known = trial.spec.mistakes
    # Where no values came back, a half-mended copy's mistake may be the search's own making.
    left = inspected.mistakes if diagnosis.saw_values and not diagnosis.complete else ()
    both = [known[id].finding for id in left if id in known]
    named = list(dict.fromkeys([*both, *diagnosis.findings])) or _unused(trial.spec, code)
    if inspected.edges_too and not all(finding.minor for finding in named):
        # The edge cases fail through the same slip, so they are no second mistake.
        named = [f for f in named if all(f != edge.finding for edge in trial.edges if edge)]
    findings = [*named, *also]
    more = []
    unshown = {finding.id for finding in findings}
    for i in inquiry.wrong:  # one example for each edge case that is named and not yet shown
        edge = trial.edges[i]
        if edge and edge.id in unshown and edge != trial.edges[first]:
            unshown.remove(edge.id)
            facts += " " + _example(trial, i, calls[i].result)
    if isinstance(got, Raised) and (plain_words := errors.explain(got)):
        said = plain_words in findings or any(finding.id in known for finding in findings)
        more += [] if said else [plain_words.explanation]
    elif isinstance(got, Raised) and not findings:
        more.append(errors.OTHERWISE)
    if not (both or diagnosis.findings):
        more += _without_a_name(inquiry, first)
    return failure(facts, findings, more, complete=diagnosis.complete)


def _unused(spec: Spec, code: Code) -> list[Finding]:
    spare = own_code.unused(spec.reference)
    return [general.unused(name) for at, name in code.unused.items() if at not in spare][:1]


def _without_a_name(inquiry: Inquiry, first: int) -> list[str]:
    trial, calls = inquiry.trial, inquiry.calls
    right = len(trial.cases) - len(inquiry.wrong)
    said = [f"Your function is right on {right} of the {len(trial.cases)} inputs tried."]
    broken = (
        f" {law.finding.explanation} Yet {_call(trial, i)} {_outcome(calls[i].result)}."
        for law in trial.spec.laws
        for i in inquiry.wrong
        if trial.breaks(law, i, calls[i].result)
    )
    said[0] += next(broken, "")
    if trial.spec.working:
        working = trial.spec.working(*trial.cases[first])
        said.append(f"Compare your steps with the working for {_call(trial, first)}: {working}")
    return said


def _call(trial: Trial, i: int) -> str:
    return f"`{trial.spec.id}({', '.join(show(argument, 8) for argument in trial.cases[i])})`"


def _outcome(result: Any, digits: int = 3) -> str:
    if isinstance(result, Raised):
        return errors.locate(result)
    return f"returned `{shortened(show(result, digits), 240)}`"


def _differ(one: float, other: float, digits: int) -> bool:
    return float(cut(one, digits)) != float(cut(other, digits))


def _example(trial: Trial, i: int, got: Any) -> str:
    want = trial.wanted[i]
    if trial.same(i, got, want):
        return f"{_call(trial, i)} {_outcome(got)}."
    if trial.spec.expects:
        expected = trial.spec.expects(*trial.cases[i])
        return f"{_call(trial, i)} {_outcome(got)}; it should return {expected}."
    apart = [(a, b) for a, b in zip(numbers_in(got), numbers_in(want)) if not close(a, b)]
    digits = next((n for n in range(3, 9) if all(_differ(a, b, n) for a, b in apart)), 3)
    should = "should be near" if trial.spec.margin else "should return"
    rounded = is_number(got) and is_number(want) and 0 < decimals(got) < digits < decimals(want) - 1
    expected = f"`{show(want, digits)}`" + " and further digits" * rounded
    return f"{_call(trial, i)} {_outcome(got, digits)}; it {should} {expected}."
