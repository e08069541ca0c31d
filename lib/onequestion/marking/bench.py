"""Run edited copies of an answer on the cases, and charge all that it costs to one budget."""

import itertools
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from onequestion.marking.edits import Edit
from onequestion.marking.meter import Spent
from onequestion.marking.replica import Replica
from onequestion.marking.spec import Function, Mistake
from onequestion.marking.trial import Trial
from onequestion.marking.values import plain

# The unit is one call or turn of a loop, under a microsecond. The prices were fitted to timings.
BUDGET = 100_000
ONE_RUN = 15_000
RUNNING, MAKING, COMPILING, MATCHING = 9, 12, 5, 14
BATCH = 200  # edits compiled at once
BROKEN = object()  # the result of a run that raised, was stopped or changed its arguments

Test = tuple[Trial, int]  # a case, or a rung of a ladder
Repair = tuple[Edit, ...]
Known = list[tuple[Mistake, Function]]  # each version of each mistake


class Bench:
    def __init__(self, replica: Replica, trial: Trial, failing: Sequence[Test]) -> None:
        self.replica, self.trial = replica, trial
        self.edges = [test for test in failing if _is_edge(test)]
        # A wrong edge case has a name of its own, so it is left aside unless nothing else is wrong.
        self.failing = sorted([t for t in failing if not _is_edge(t)] or failing, key=_weight)
        passing = ((trial, i) for i in trial.indices if (trial, i) not in failing)
        self.passing = [t for t in passing if _is_edge(self.failing[0]) or not _is_edge(t)]
        self.others = [*self.failing[1:6], *sorted(self.failing[6:] + self.passing, key=_weight)]
        self.budget, self.glance = BUDGET, ONE_RUN
        self._makers: dict[Edit, Callable[[Iterable[Edit]], Function]] = {}
        self._read: dict[bytes, Any] = {}

    def first_failure(self, answer: Function) -> Any:
        """Its result there, from which we learn how much fuel a run may need."""
        while self.failing and self.budget > 0:
            first = self.failing[0]
            result = self.result(answer, first, ONE_RUN)
            if not is_right(first, result):
                used = ONE_RUN - self.replica.meter.fuel
                self.glance = 100 + 20 * _weight(first) + (3 * used if used < ONE_RUN else 0)
                return result
            self.passing.append(self.failing.pop(0))  # a random answer may fail only by luck
        return BROKEN

    def affordable(self, candidates: Iterable[Edit]) -> list[Edit]:
        made = list(itertools.islice(candidates, max(0, self.budget // (3 * MAKING))))
        self.budget -= MAKING * len(made)
        return made

    def compiled(self, repairs: Iterator[Repair]) -> Iterator[tuple[Repair, Function]]:
        """The answer with each repair made, for as long as the budget lasts."""
        while self.budget > 0 and (batch := list(itertools.islice(repairs, BATCH))):
            wanted = list(dict.fromkeys(itertools.chain(*batch)))
            make, nodes = self.replica.editable(wanted)
            self.budget -= COMPILING * nodes
            self._makers |= dict.fromkeys(wanted, make)
            yield from ((repair, make(repair)) for repair in batch if self.budget > 0)

    def edited(self, edit: Edit) -> Function:
        return self._makers[edit]([edit])

    def resembles(self, answer: Function, among: Known) -> Mistake | None:
        """The known mistake whose results it gives, if there is one."""
        middle = self.failing[len(self.failing) // 2]
        for test in self._sample([middle, self.failing[0], *self.others]):
            if not among:
                break
            among = self.matching(test, self.result(answer, test), among)
        return among[0][0] if among else None

    def matching(self, test: Test, result: Any, among: Known) -> Known:
        trial, i = test
        if result is BROKEN or trial is not self.trial:
            return []
        self.budget -= MATCHING * len(among)
        return [
            (mistake, run)
            for mistake, run in among
            if any(trial.same(i, result, predicted) for predicted in trial.results(run, i))
        ]

    def passes_all(self, edited: Function, tests: list[Test]) -> bool:
        for at, test in enumerate(self._sample(tests)):
            # After some cases, a run that uses up its fuel is more likely slow than endless.
            if not self.passes(edited, test) and (at < 3 or self.replica.meter.fuel >= 0):
                tests.insert(0, tests.pop(at))  # what caught one edit is likely to catch the next
                return False
        return True

    def _sample(self, tests: list[Test]) -> Iterator[Test]:
        """The first few, and as many more as cost no more than half a long run."""
        enough = self.budget - ONE_RUN // 2
        return (test for at, test in enumerate(tests) if at < 3 or self.budget > enough)

    def passes(self, answer: Function, test: Test) -> bool:
        return is_right(test, self.result(answer, test))

    def result(self, answer: Function, test: Test, fuel: int = 0) -> Any:
        (trial, i), meter = test, self.replica.meter
        fuel = fuel or ONE_RUN + 20 * _weight(test)
        meter.fuel, meter.elsewhere = fuel, 0
        args = trial.arguments(i)
        try:
            result = self._plain(answer(*args))
            return result if meter.fuel >= 0 and args == trial.cases[i] else BROKEN
        except (Exception, Spent, SystemExit):
            return BROKEN
        finally:
            work = fuel - meter.fuel + meter.elsewhere * 2 // 3
            self.budget -= RUNNING + trial.sizes[i] // 6 + work

    def _plain(self, value: Any) -> Any:
        """Most edits give a result that another has given, and a tree is slow to read."""
        try:
            key = pickle.dumps(value)
        except (TypeError, AttributeError, pickle.PicklingError):  # such as a generator
            return plain(value)
        if key not in self._read:
            self.budget -= len(key) * 2 // 3
            self._read[key] = BROKEN
            self._read[key] = plain(value)
        return self._read[key]


def is_right(test: Test, result: Any) -> bool:
    trial, i = test
    return result is not BROKEN and trial.is_right(i, result)


def _weight(test: Test) -> int:
    """Roughly how much work a case is: its items, and any number that may count repeats."""
    trial, i = test
    return trial.sizes[i] + sum(min(abs(x), ONE_RUN) for x in trial.cases[i] if type(x) is int)


def _is_edge(test: Test) -> bool:
    trial, i = test
    return bool(trial.edges[i])
