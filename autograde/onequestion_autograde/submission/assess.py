"""One submission, from its files to its verdicts. The judging happens here, outside the sandbox."""

import json
import pickle
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from onequestion.marking.problems import Number, Written
from onequestion.marking.variants import seed_name
from onequestion.marking.verdict import State, Verdict

from ..sandbox.job import Job, Probe, Report, Run, Step
from ..sandbox.runner import Runner
from .choosing import choose, recognise
from .plan import Line, Look, Plan, second_chances, top_to_bottom
from .reading import cells_of, companions, files_in, storable
from .repair import Placed, Repair
from .statements import quote
from .template import Role, Template

Submission = Path | Mapping[str, Any]


class Empty(Exception):
    """The folder holds nothing at all."""


@dataclass(frozen=True)
class Marked:
    notebook: dict[str, Any]  # the lesson's cells with the student's work, and no outputs
    verdicts: dict[str, Verdict]  # for every problem but the written ones
    texts: dict[str, str]  # for every problem; empty for an untouched answer
    seed_name: str
    notes: tuple[str, ...]  # for the instructor: what was repaired, doubted or refused


@dataclass(frozen=True)
class _Judged:
    look: Look
    verdict: Verdict
    name: str


class Assessor:
    """Marks submissions of one lesson."""

    def __init__(self, template: Template, secret: str, runner: Runner) -> None:
        self._template, self._runner = template, runner
        self._cases = {
            id: problem.cases(secret)
            for id, problem in template.problems.items()
            if not isinstance(problem, Written)
        }
        self._probes = {id: Probe(id, pickle.dumps(cases)) for id, cases in self._cases.items()}
        # Most of a class gives the same right answers, and the same few wrong ones.
        self._recall = lru_cache(maxsize=256)(self._judge)

    def assess(self, submission: Submission) -> Marked:
        repair, files = self._open(submission)
        best = self._best_verdicts(repair, files)

        problems = self._template.problems
        numbers = [j.name for id, j in best.items() if isinstance(problems[id], Number)]
        names = list(dict.fromkeys(filter(None, map(seed_name, numbers))))
        if len(names) > 1:
            repair.note("my_name changes part of the way down, and so do the numbers", names)
        names += [seed_name(judged.name) for judged in best.values() if judged.name]
        texts = {
            id: repair.written[id] if id in repair.written else _text(best[id].look, repair)
            for id in problems
        }
        return Marked(
            repair.notebook(),
            {id: best[id].verdict for id in self._cases},
            texts,
            next(iter(names), ""),
            tuple(dict.fromkeys(map(storable, repair.notes)))[:20],
        )

    def _best_verdicts(self, repair: Repair, files: dict[str, bytes]) -> dict[str, _Judged]:
        first = self._run(top_to_bottom(repair, self._cases), repair, files)
        best = {judged.look.problem: judged for judged in first}

        def failed() -> list[Look]:
            looks = (judged.look for judged in best.values() if not judged.verdict.passed)
            return [look for look in looks if repair.answer_cells(look.problem)]

        def retry(plan: Plan, without: Collection[str] = ()) -> list[str]:
            improved = []
            for judged in self._run(plan, repair, files, without):
                if judged.verdict.score > best[judged.look.problem].verdict.score:
                    best[judged.look.problem] = judged
                    improved.append(judged.look.problem)
            return improved

        moved = [id for plan in second_chances(repair, failed()) for id in retry(plan)]
        repair.note("Marked as retyped further down, or in the order last run", moved)

        # An answer can run out of time, or fail on the class's own inputs, only because it calls
        # a faulty earlier one. With that one gone, the probe puts the reference in its place.
        faulty = {look.problem for look in failed()}
        leaning = [look.problem for look in failed() if look.names & faulty - {look.problem}]
        if leaning:
            retry(top_to_bottom(repair, leaning), without=faulty)
        return best

    def _open(self, submission: Submission) -> tuple[Repair, dict[str, bytes]]:
        if not isinstance(submission, Path):
            cells = cells_of(submission, "The notebook")
            return recognise(cells, "The notebook", self._template), {}
        single = submission.is_file()
        files = files_in(submission.parent if single else submission)
        if not files:
            raise Empty
        path, repair = choose([submission] if single else files, self._template)
        beside, notes = companions(path.parent, files)
        repair.notes += notes
        return repair, beside

    def _run(
        self, plan: Plan, repair: Repair, files: dict[str, bytes], without: Collection[str] = ()
    ) -> list[_Judged]:
        lines = [item for item in plan.items if isinstance(item, Line)]
        sources = {repair.parsed(line.placed).filename: line.placed.cell.source for line in lines}
        imports = frozenset(name for line in lines for name in line.statement.imports)
        steps: list[Step] = []
        for at, item in enumerate(plan.items):
            if isinstance(item, Look):
                others = tuple(id for id in without if id != item.problem)
                steps.append(replace(self._probes[item.problem], without=others))
            else:
                # Where the student's kernel went on past a statement, so must we if it fails here.
                alone = item.placed.cell.ran_well or item.borrowed or item.statement.opaque
                steps.append(Run(-1 - at if alone else id(item.placed), item.statement.code))

        troubles: dict[Placed, str] = {}
        judged = []
        for item, report in zip(plan.items, self._runner.run(Job(steps, sources, files, imports))):
            if isinstance(item, Look):
                name = storable(str(report.get("name", "")))[:1000]
                verdict = self._verdict(item, report, name, repair, troubles)
                judged.append(_Judged(item, verdict, name))
                what, where = verdict.reason, f"The answer to {item.problem}"
            elif what := self._trouble(report):
                place = quote(item.placed.cell.source, item.statement.line)
                troubles[item.placed] = f"{what} at {place}"
                where = f"A cell ({place})"
            if "stopped" in report:
                repair.notes.append(f"{where} {self._trouble(report)}.")
            elif "PermissionError" in what:
                repair.notes.append(f"{where} tried something that the sandbox does not allow.")
        return judged

    def _trouble(self, report: Report) -> str:
        if "stopped" in report:
            return self._runner.explain(report["stopped"])
        error = storable(str(report.get("error", "")))[:300].replace("`", "'")
        return error and f"raised `{error}`"

    def _verdict(
        self, look: Look, report: Report, name: str, repair: Repair, troubles: dict[Placed, str]
    ) -> Verdict:
        id = look.problem
        if "stopped" in report:
            return Verdict(
                State.NOT_YET, f"While it was being tried, `{id}` {self._trouble(report)}."
            )
        verdict = None
        if "observations" in report:
            seen = json.dumps(report["observations"])
            name = name if isinstance(self._template.problems[id], Number) else ""
            verdict = (self._recall if len(seen) < 100_000 else self._judge)(id, seen, name)
            if verdict.passed:
                return verdict

        own = repair.answer_cells(id)
        if verdict and verdict.state is not State.NOT_ATTEMPTED:
            for placed in repair.edited_code:
                parsed = repair.parsed(placed)
                if parsed.error and (placed in own or parsed.binds & look.names):
                    also = f"A cell that this answer needs did not run: it has {parsed.error}."
                    return replace(verdict, reason=f"{verdict.reason}\n\n{also}")
            return verdict
        for placed in own:
            if error := repair.parsed(placed).error:
                return Verdict(State.NOT_YET, f"The cell for `{id}` did not run: it has {error}.")
            if placed in troubles:
                return Verdict(State.NOT_YET, f"The cell for `{id}` {troubles[placed]}.")
        if verdict or not own:
            return verdict or Verdict(State.NOT_ATTEMPTED, f"There is no answer called `{id}`.")
        advice = "Keep the name that the answer cell came with, so that the check can find it."
        return Verdict(State.NOT_YET, f"Your code does not define `{id}`. {advice}")

    def _judge(self, id: str, seen: str, name: str) -> Verdict:
        verdict = self._template.problems[id].judge(self._cases[id], json.loads(seen), name)
        return replace(verdict, reason=storable(verdict.reason))


def _text(look: Look, repair: Repair) -> str:
    """The answer as the student wrote it, with the cells of theirs that it rests on."""
    own = repair.answer_cells(look.problem)
    slot = repair.template.answers[look.problem]

    def belongs(placed: Placed) -> bool:
        if placed in own:
            return placed.slot is slot or placed in look.cells or not look.cells & set(own)
        return placed in look.cells and placed.role is not Role.ANSWER

    cells = filter(belongs, repair.edited_code) if own else ()
    return "\n\n".join(dict.fromkeys(placed.cell.source.strip("\n") for placed in cells))
