"""Runs a plan in the sandbox, and judges what comes back. The judging happens outside it."""

import marshal
import pickle
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from onequestion.lessons.saved import ANSWER, SavedCheck
from onequestion.marking.problems import Exercise, Number, Problem
from onequestion.marking.verdict import Finding, State, Verdict, failure

from ..sandbox.job import Action, Inspect, Job, Probe, Report, Run, Test
from ..sandbox.runner import Runner
from .asserts import judge_tests
from .doubt import CIRCUMSTANCES
from .faults import LIMIT, RAISED, SYNTAX, UNDEFINED
from .files import storable
from .plan import Line, Look, Plan
from .repair import Placed, Repair
from .statements import parse, quote

Files = dict[str, Path]


@dataclass(frozen=True)
class Try:
    """One verdict on one answer."""

    problem: str
    verdict: Verdict
    name: str  # the student's, as it stood there
    own_call: bool = False

    @property
    def found(self) -> bool:
        """Whether there was anything to mark."""
        verdict = self.verdict
        return verdict.state is not State.NOT_ATTEMPTED and UNDEFINED not in verdict.findings


@dataclass(frozen=True)
class Trouble:
    """What ended a cell that did not finish."""

    words: str
    finding: Finding
    cause: str


class Trier:
    def __init__(self, problems: Mapping[str, Problem], secret: str, runner: Runner) -> None:
        self._problems, self._runner = problems, runner
        self._cases = {id: problem.cases(secret) for id, problem in problems.items()}
        self._pickled = {id: pickle.dumps(cases) for id, cases in self._cases.items()}
        # Most of a class gives the same right answers, and the same few wrong ones.
        self._recall = lru_cache(maxsize=256)(self._judge)

    def page(self, plan: Plan, repair: Repair, files: Files) -> Iterator[Try]:
        """The notebook as it stands."""
        actions = [self._action(at, item) for at, item in enumerate(plan.items)]
        reports = self._run(actions, plan.sources, files, plan.imports)
        troubles = {
            placed: Trouble(f"did not run: it has {error}", SYNTAX, "SyntaxError")
            for placed in repair.edited_code
            if (error := repair.parsed(placed).error)
        }
        for item, action, report in zip(plan.items, actions, reports):
            if isinstance(item, Line):
                self._note_trouble(item, report, troubles, repair)
                continue
            if "stopped" in report:
                repair.notes.append(f"The answer to {item.problem} {self._ending(report)}.")
            name = storable(str(report.get("name", "")))[:1000]
            if isinstance(action, Test) and "stopped" not in report:
                slot, points = repair.template.graded[item.problem], repair.template.part.points
                verdict: Verdict | None = judge_tests(
                    slot, points[item.problem], report, action.proof, self._ending(report)
                )
            else:
                verdict = self._verdict(item.problem, report, name)
            if not (verdict and verdict.passed):
                verdict = _with_causes(item, verdict, plan, repair, troubles)
            yield Try(item.problem, verdict, name, item.own_call)
            # A worked number may have been checked before the name at the top was changed.
            for other in {c.name for c, _ in repair.saved[item.problem][:5] if c.name and c.score}:
                again = self._verdict(item.problem, report, other)
                if again and again.score > verdict.score:
                    yield Try(item.problem, again, other, item.own_call)

    def copy(self, saved: SavedCheck, files: Files) -> Try | None:
        """The copy that `check` saved, in a process of its own."""
        id, parsed = saved.problem, parse(saved.copy.code)
        actions: list[Action] = [Run(at, each.code) for at, each in enumerate(parsed.statements)]
        actions.append(Probe(id, self._pickled[id], ANSWER))
        imports = {name for statement in parsed.statements for name in statement.imports}
        *_, report = self._run(actions, {parsed.filename: saved.copy.code}, files, imports)
        verdict = self._verdict(id, report, saved.name)
        return Try(id, verdict, saved.name) if verdict else None

    def _action(self, at: int, item: Line | Look) -> Action:
        if isinstance(item, Line):
            # Where the student's kernel went on past a statement, so must we if it fails here.
            alone = item.placed.cell.ran_well or item.statement.opaque
            return Run(-1 - at if alone else id(item.placed), item.statement.code)
        if item.tests:
            return Test(item.tests.code, secrets.token_hex(16))
        return Probe(item.problem, self._pickled[item.problem], *item.variables)

    def _run(
        self, actions: list[Action], sources: dict[str, str], files: Files, imports: set[str]
    ) -> list[Report]:
        """Wrong answers are searched last, where nothing that befalls the search costs a mark."""
        searched = [
            at
            for at, action in enumerate(actions)
            if isinstance(action, Probe) and isinstance(self._problems[action.problem], Exercise)
        ]
        job = Job([*actions, *map(Inspect, searched)], sources, files, frozenset(imports))
        reports = self._runner.run(job)
        for at, found in zip(searched, reports[len(actions) :]):
            if isinstance(seen := reports[at].get("observations"), dict) and found.get("inspected"):
                seen["inspected"] = found["inspected"]
        return reports[: len(actions)]

    def _note_trouble(
        self, line: Line, report: Report, troubles: dict[Placed, Trouble], repair: Repair
    ) -> None:
        if ending := self._ending(report):
            place = quote(line.placed.cell.source, line.statement.line)
            cause = str(report.get("stopped") or report.get("type"))
            finding = LIMIT if "stopped" in report else RAISED
            troubles.setdefault(line.placed, Trouble(f"{ending} at {place}", finding, cause))
            if "stopped" in report or cause == "PermissionError":
                repair.notes.append(f"A cell ({place}) {ending}.")

    def _ending(self, report: Report) -> str:
        if "stopped" in report:
            return self._runner.explain(report["stopped"])
        error = storable(str(report.get("error", "")))[:300].replace("`", "'")
        return error and f"raised `{error}`"

    def _verdict(self, id: str, report: Report, name: str) -> Verdict | None:
        """None if there was no answer of that name."""
        if "stopped" in report:
            verdict = failure(f"While it was being tried, `{id}` {self._ending(report)}.", [LIMIT])
            return replace(verdict, stopped_by=str(report["stopped"]))
        if "observations" not in report:
            return None
        seen = marshal.dumps(report["observations"], 2)  # the last version blind to shared parts
        name = name if isinstance(self._problems[id], Number) else ""
        return (self._recall if len(seen) < 100_000 else self._judge)(id, seen, name)

    def _judge(self, id: str, seen: bytes, name: str) -> Verdict:
        verdict = self._problems[id].judge(self._cases[id], marshal.loads(seen), name)
        lines = tuple(map(storable, verdict.lines))
        return replace(verdict, reason=storable(verdict.reason), lines=lines)


def _with_causes(
    look: Look, verdict: Verdict | None, plan: Plan, repair: Repair, troubles: dict[Placed, Trouble]
) -> Verdict:
    """A verdict short of right, with whatever kept the answer's cells from running."""
    id, basis = look.problem, plan.bases[look.problem]
    own = [look.at] if look.own_call else repair.answer_cells(repair.template.answered_in[id])
    causes = [
        trouble
        for placed, trouble in troubles.items()
        if placed in own or repair.parsed(placed).binds & basis.names
    ]
    if not causes:
        if verdict or not own:
            return verdict or Verdict(State.NOT_ATTEMPTED, f"There is no answer called `{id}`.")
        undefined = failure(f"Your code does not define `{id}`.", [UNDEFINED])
        return replace(undefined, stopped_by="NameError")
    cause = max(causes, key=lambda trouble: trouble.cause in CIRCUMSTANCES)
    if not verdict or verdict.state is State.NOT_ATTEMPTED:
        verdict = failure(f"The cell for `{id}` {cause.words}.", [cause.finding])
    else:
        reason = f"{verdict.reason}\n\nA cell that this answer needs {cause.words}."
        verdict = replace(verdict, reason=reason)
    kept = verdict.stopped_by in CIRCUMSTANCES
    return verdict if kept else replace(verdict, stopped_by=cause.cause)
