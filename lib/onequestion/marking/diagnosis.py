"""Find the fewest mistakes that reproduce what a wrong answer did on every case."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from onequestion.marking import errors, general
from onequestion.marking.general import Reading
from onequestion.marking.observations import Call, Raised
from onequestion.marking.spec import Function, Kind, Mistake, Spec, Step
from onequestion.marking.trial import Trial
from onequestion.marking.values import is_number, is_sequence
from onequestion.marking.verdict import Finding

# A story with two parts fits by accident more easily, so it must predict this many wrong results.
EVIDENCE_FOR_TWO = 3
# A kind of input is blamed only when the answer fails on this share of it.
MOST = 0.6


@dataclass(frozen=True)
class Model:
    """The reference with up to two known mistakes in it."""

    run: Function
    findings: tuple[Finding, ...] = ()
    clues: tuple[frozenset[str], ...] = ()


@dataclass(frozen=True)
class Diagnosis:
    findings: tuple[Finding, ...]
    complete: bool  # whether the findings account for every wrong result


def _minor(model: Model) -> bool:
    return all(finding.minor for finding in model.findings)


@functools.cache
def _models(spec: Spec) -> list[Model]:
    known = sorted(spec.mistakes.values(), key=lambda mistake: not mistake.clues)
    singles = [Model(run, (m.finding,), (m.clues,)) for m in known for run in m.versions]
    pairs = _paired(spec, ((a, a.steps, b) for a, b in itertools.combinations(known, 2)))
    return [*singles, Model(spec.reference), *pairs]


@functools.cache
def _other_pairs(spec: Spec) -> list[Model]:
    """The pairs in which one slip takes another form than its first."""
    both = itertools.permutations((m for m in spec.mistakes.values() if m.steps), 2)
    return _paired(spec, ((a, form, b) for a, b in both for form in spec.forms(a)[1:]))


def _paired(spec: Spec, pairs: Iterable[tuple[Mistake, dict[str, Step], Mistake]]) -> list[Model]:
    return [
        Model(spec.cooked(form | b.steps), (a.finding, b.finding), (a.clues, b.clues))
        for a, form, b in pairs
        if form and b.steps and not form.keys() & b.steps.keys()
    ]


class Inquiry:
    """The search for an explanation of one answer's calls."""

    def __init__(self, trial: Trial, calls: list[Call], words: set[str]) -> None:
        self.trial, self.calls, self.words = trial, calls, words
        self.wrong = [i for i in trial.indices if not trial.is_right(i, calls[i].result)]
        self.ordinary = [i for i in trial.indices if not trial.edges[i]]
        # Wrong results rule out a story soonest, so they are looked at first.
        self.order = sorted(
            trial.indices, key=lambda i: (bool(trial.edges[i]), i not in self.wrong)
        )

    def _with_clues(self, models: list[Model]) -> list[Model]:
        return [m for m in models if all(not clues or clues & self.words for clues in m.clues)]

    def diagnose(self) -> Diagnosis:
        reading, comparable = general.unwrap(self.calls, self.trial.wanted, self.ordinary)
        if not comparable:  # one known mistake may still give exactly these results, and say more
            found = self._search(Reading([call.result for call in self.calls]))
            if found and len(found) == 1 and found[0].id in self.trial.spec.mistakes:
                return Diagnosis(found, complete=True)
        elif found := self._search(reading):
            return Diagnosis(found, complete=True)
        return Diagnosis(reading.findings + (self._symptoms(reading) if comparable else ()), False)

    def _search(self, reading: Reading) -> tuple[Finding, ...] | None:
        stories = list(self._stories(reading))
        constant = self._is_constant(reading)
        for parts, blame_a_kind in ((1, False), (0, True), (2, False), (1, True), (3, False)):
            best = None
            for size, model, reread in stories:
                # Many stories end in a constant, so only a single known mistake may claim one.
                if constant and (size != 1 or not model.findings or blame_a_kind):
                    continue
                if size == parts or (size == 0 and parts == 1 and not blame_a_kind):
                    found = self._fit(model, reread, blame_a_kind, size + blame_a_kind)
                    if found and (best is None or len(found) < len(best)):
                        best = found
                        if len(found) <= len(reading.findings) + 1:
                            break
            if best:
                return best
        return None

    def _stories(self, reading: Reading) -> Iterator[tuple[int, Model, Reading]]:
        models, readings = self._with_clues(_models(self.trial.spec)), [reading]
        if not self.trial.spec.margin:  # a random result is too rough to reread
            loose = general.loosened(reading)
            readings += general.rereadings(reading, self.trial.wanted, self.ordinary)
            readings += [loose, *general.rereadings(loose, self.trial.wanted, self.ordinary)]
        for reread in readings:
            for model in models:
                size = len(model.findings) + len(reread.findings) - len(reading.findings)
                if general.SCALED not in reread.findings:
                    if size <= 2:
                        yield size, model, reread
                elif size == 1:  # an unnamed factor says least, so two named slips come first
                    yield 3, model, reread
        # These are many, so they are tried last, and only on the results as they stand.
        for model in self._with_clues(_other_pairs(self.trial.spec)):
            yield 2, model, reading

    def _fit(
        self, model: Model, reading: Reading, blame_a_kind: bool, parts: int
    ) -> tuple[Finding, ...] | None:
        """The findings, if this model gives these results everywhere but on one kind of input."""
        trial = self.trial
        suspects = [kind for kind in trial.spec.kinds if blame_a_kind and not kind.edge]
        missed, at_edges, evidence = [], [], set()
        for i in self.order:
            got = reading.results[i]
            for predicted in trial.results(model.run, i):
                if matches := trial.same(i, got, predicted, reading.slack):
                    break
            if matches and isinstance(got, Raised):
                # Many faults raise the same exception, so it counts only with a message or a clue.
                if any(model.clues) or got.message == predicted.message:
                    evidence.add(str(i))
            elif matches and not trial.same(i, predicted, trial.wanted[i]):
                evidence.add(repr(predicted))
            if matches:
                continue
            if trial.edges[i]:
                # Where the mistake itself upsets an edge case, a second one cannot be told.
                telling = trial.same(i, predicted, trial.wanted[i]) or _minor(model)
                if telling and i in self.wrong and not trial.same(i, got, trial.wanted[i]):
                    at_edges.append(i)
                continue
            missed.append(i)
            suspects = [kind for kind in suspects if kind in trial.kinds[i] and i in self.wrong]
            if not suspects:
                return None
        if model.findings and len(evidence) < (EVIDENCE_FOR_TWO if parts > 1 else 1):
            return None
        blamed = []
        if missed:
            sizes = {k: sum(k in trial.kinds[i] for i in self.ordinary) for k in suspects}
            kind = min(sizes, key=sizes.__getitem__)
            if len(missed) < MOST * sizes[kind] or not self._shown_right_outside(kind, reading):
                return None
            blamed.append(kind)
            at_edges = [i for i in at_edges if kind not in trial.kinds[i]]
        blamed += filter(None, dict.fromkeys(trial.edges[i] for i in at_edges))
        inputs = tuple(kind.finding for kind in blamed)
        return tuple(sorted(model.findings + reading.findings + inputs, key=lambda f: f.minor))

    def _shown_right_outside(self, kind: Kind, reading: Reading) -> bool:
        """Whether the other inputs are varied enough to show that the idea is there."""
        others = [reading.results[i] for i in self.ordinary if kind not in self.trial.kinds[i]]
        return len({repr(result) for result in others}) >= EVIDENCE_FOR_TWO

    def _is_constant(self, reading: Reading) -> bool:
        results = [reading.results[i] for i in self.ordinary]
        return not isinstance(results[0], Raised) and all(
            self.trial.same(i, result, results[0]) if is_number(result) else result == results[0]
            for i, result in zip(self.ordinary, results)
        )

    def _symptoms(self, reading: Reading) -> tuple[Finding, ...]:
        """What can be said for certain when no story fits."""
        first = self.first_failure()
        got, want = reading.results[first], self.trial.wanted[first]
        if isinstance(got, Raised):
            return (explained,) if (explained := errors.explain(got)) else ()
        if got is None:
            return (general.NO_RETURN,)
        if (is_number(want) and not is_number(got)) or (is_sequence(want) and not is_sequence(got)):
            return () if reading.findings else (general.WRONG_TYPE,)
        if self._is_constant(reading):
            return (general.CONSTANT,)
        if self.trial.same(first, got, want):
            return tuple(
                law.finding
                for law in self.trial.spec.laws
                if law.required and self.trial.breaks(law, first, got)
            )
        return ()

    def first_failure(self) -> int:
        """The smallest failing case. Edge cases and rough ones say little, so they come last."""
        return min(self.wrong, key=lambda i: (bool(self.trial.edges[i]), self.trial.tolerances[i]))
