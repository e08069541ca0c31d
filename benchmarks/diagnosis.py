"""How often a wrong answer is shown its faulty line, or told truly what its mistake is.

There are two samples, both synthetic: mechanical slips in right answers, and the batches in blind/,
which a model wrote from the lessons alone and another labelled. docs/exercises.md has the method.
"""

import argparse
import functools
import inspect
import random
import statistics
import sys
import time
import tomllib
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("tests", "tests/marking")]

import nbformat
from slips import HARDER, Slip, slips

from answering import define, stored_answers
from mutation import DEFINITIONS, misjudged
from onequestion import Verdict
from onequestion.exercises import find, lessons

BLIND = Path(__file__).parent / "blind"
COURSE = Path(__file__).parents[1] / "course"
SYMPTOMS = {"constant", "wrong_type", "scaled"}  # true, but no account of the mistake
POINTING = {
    "loose end": "Is a step missing",
    "wrong value": "With the right value for",
    "guess": "Its best guess",
}


def entries(batch: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    for id, answers in tomllib.loads(batch.read_text("utf-8")).items():
        yield from ((id, entry) for entry in answers)


def right_answers(held_out: bool) -> Iterator[tuple[str, str]]:
    """Every third stored answer to an exercise is held out, and so are the blind batches' own."""
    seen: Counter[str] = Counter()
    for id, entry in stored_answers():
        seen[id] += "names" not in entry
        if "names" not in entry and (seen[id] % 3 == 0) == held_out:
            yield id, entry["code"]
    for batch in sorted(BLIND.glob("*.toml")) if held_out else []:
        yield from ((id, entry["code"]) for id, entry in entries(batch) if "mistake" not in entry)


def drawn(fresh_answers: bool, harder: bool) -> Iterator[tuple[str, Slip]]:
    """The slips in a fixed random order, the kinds taking turns so that none swamps the rest."""
    rng, by_kind = random.Random(0), defaultdict(list)
    for id, code in right_answers(fresh_answers):
        for slip in slips(code):
            if (slip.kind in HARDER) == harder:
                by_kind[slip.kind].append((id, slip))
    piles = [rng.sample(pile, len(pile)) for _, pile in sorted(by_kind.items())]
    while piles := [pile for pile in piles if pile]:
        yield from (pile.pop() for pile in piles)


def holds_on_fresh_cases(id: str, code: str, verdict: Verdict) -> bool:
    """A name counts as true if the same one is reached on inputs that had no part in it."""
    exercise = find(id)
    cases = exercise.cases("benchmark")
    seen = exercise.probe(answer := in_lesson(id, code), cases)
    again = exercise.judge(cases, seen | {"inspected": exercise.inspect(answer, cases, seen)})
    return bool(set(verdict.mistakes) - SYMPTOMS) and again.mistakes == verdict.mistakes


def measure_slips(sample: Iterator[tuple[str, Slip]], count: int, misses: bool) -> None:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    pointed: dict[str, list[bool]] = defaultdict(list)
    checked, wrongly, times = 0, 0, []
    for id, slip in sample:
        try:
            answer = in_lesson(id, slip.code)
        except SyntaxError:
            continue
        exercise = find(id)
        exercise.steps = min(exercise.steps, 200_000)  # many slips loop for ever
        verdict = exercise.mark(answer, inspect=False)
        if verdict.stopped_by:
            continue
        if id in DEFINITIONS:
            checked += 1
            for how, _, case in misjudged(id, [f"{first_cell(id)}\n{slip.code}"], 60):
                wrongly += 1
                print(f"This {how}, wrongly: {id}{case}\n{slip.code}")
        if verdict.passed:
            continue
        start = time.process_time()
        verdict = exercise.mark(answer)
        times.append(1000 * (time.process_time() - start))
        line = slip.line in verdict.lines
        named = not line and holds_on_fresh_cases(id, slip.code, verdict)
        for kind in (slip.kind, "all"):
            tallies[kind].update(slips=1, line=line, either=line or named)
        if verdict.lines:
            wording = next((w for w, said in POINTING.items() if said in verdict.reason), "repair")
            pointed[wording].append(line)
        if misses and not line:
            print(f"# {slip.kind}: {slip.line}\n# {verdict.lines} {verdict.mistakes}\n{slip.code}")
        if len(times) == count:
            break
    print(f"  {'kind':14}{'slips':>6}{'line':>7}{'line or name':>14}")
    for kind, tally in sorted(tallies.items(), key=lambda item: (item[0] == "all", item[0])):
        n = tally["slips"]
        print(f"  {kind:14}{n:6}{tally['line'] / n:7.0%}{tally['either'] / n:14.0%}")
    for wording, hits in sorted(pointed.items()):
        print(f"  Pointed to by a {wording}: the edited line in {sum(hits)} of {len(hits)}.")
    print(f"  Misjudged, by a brute force: {wrongly} of {checked}.")
    print(f"  Processor time: median {statistics.median(times):.0f} ms, most {max(times):.0f} ms.")


@functools.cache
def first_cell(id: str) -> str:
    lesson = next(each for each in lessons().values() if id in each.points)
    cells = nbformat.read(COURSE / f"{lesson.name}.ipynb", as_version=4).cells
    return next(cell.source for cell in cells if cell.cell_type == "code")


def in_lesson(id: str, code: str) -> Any:
    """An answer may use whatever the first cell of its lesson imports."""
    answer, imported = define(id, code), {}
    exec(first_cell(id), imported)
    notebook = inspect.unwrap(answer).__globals__
    notebook.update(imported | notebook)
    return answer


def measure_blind(batch: Path) -> None:
    tally: Counter[str] = Counter()
    for id, entry in entries(batch):
        verdict = find(id).mark(in_lesson(id, entry["code"]))
        if "mistake" not in entry:
            tally.update(right=1, failed=not verdict.passed)
            continue
        given = set(verdict.mistakes)
        true, false = (given & set(entry.get(key, ())) for key in ("true_names", "false_names"))
        line, name = bool(set(verdict.lines) & set(entry["faulty"])), bool(true and not false)
        tally.update(wrong=1, passed=verdict.passed, unlabelled=bool(given - true - false))
        tally.update(name=name, line=line, either=name or line, false=bool(false))
    print(f"{batch.name}: {tally['failed']} of {tally['right']} right answers failed.")
    for key, words in {
        "passed": "passed",
        "either": "got a true name or the faulty line",
        "name": "got a true name and no false one",
        "line": "were shown the faulty line",
        "false": "got a false name",
        "unlabelled": "got a name that is not labelled, and so not counted",
    }.items():
        n, of = tally[key], tally["wrong"]
        print(f"  {n:4} of {of} wrong ones ({n / of:.1%}) {words}")


def unlabelled(batch: Path) -> None:
    for id, entry in entries(batch):
        known = [*entry.get("true_names", ()), *entry.get("false_names", ())]
        findings = find(id).mark(in_lesson(id, entry["code"])).findings
        if new := [finding for finding in findings if finding.id not in known]:
            print(f"[[{id}]] {entry.get('mistake', 'RIGHT')}\n{entry['code']}", end="")
            print(*(f"  {finding.id}: {finding.explanation}" for finding in new), "", sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["slips", "tuned", "blind"])
    parser.add_argument("--count", type=int, default=300, help="slips in each sample")
    parser.add_argument("--misses", action="store_true", help="print slips whose line is not shown")
    parser.add_argument("--label", metavar="BATCH", help="print the names that need a label")
    options = parser.parse_args()
    warnings.simplefilter("ignore", SyntaxWarning)
    if options.label:
        unlabelled(BLIND / f"{options.label}.toml")
        return
    for batch in sorted(BLIND.glob("*.toml")) if options.only in (None, "blind") else []:
        measure_blind(batch)  # first, since measuring slips lowers each exercise's limit
    samples = {
        "Slips of the kinds, and in the answers, that the search was tuned on": (False, False),
        "Slips of those kinds in other answers": (True, False),
        "Slips of the harder kinds in other answers": (True, True),
    }
    wanted = {"tuned": slice(1), "blind": slice(0)}.get(options.only, slice(1, None))
    for title, fresh in list(samples.items())[wanted]:
        print(title)
        measure_slips(drawn(*fresh), options.count, options.misses)


if __name__ == "__main__":
    main()
