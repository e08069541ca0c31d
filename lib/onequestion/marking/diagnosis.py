"""Find the fewest mistakes that reproduce what a wrong answer did on every case."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from onequestion.marking import errors, general
from onequestion.marking.general import Reading
from onequestion.marking.observations import Call, Raised
from onequestion.marking.spec import Function, Kind, Mistake
from onequestion.marking.trial import Trial
from onequestion.marking.values import is_number, is_sequence
from onequestion.marking.verdict import Finding

# A story with two parts fits by accident more easily, so it must predict this many wrong results.
EVIDENCE_FOR_TWO = 3
# A kind of input is blamed only when the answer fails on this share of it.
MOST = 0.6

Models = Sequence[tuple[Function, Mistake | None]]


@dataclass(frozen=True)
class Story:
    """The answer is `run`, read in this way, perhaps apart from one kind of input."""

    run: Function
    mistake: Mistake | None
    reading: Reading
    blames_a_kind: bool
    parts: int

    @property
    def findings(self) -> tuple[Finding, ...]:
        return ((self.mistake.finding,) if self.mistake else ()) + self.reading.findings


@dataclass(frozen=True)
class Diagnosis:
    findings: tuple[Finding, ...]
    complete: bool  # whether the findings account for every wrong result
    saw_values: bool = True  # not if there were only exceptions, or results of no use, to go on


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

    @property
    def first_failure(self) -> int:
        return self.trial.most_telling(self.wrong)[0]

    def diagnose(self, one_slip: bool) -> Diagnosis:
        """`one_slip` says that a single edit mends the code, which refutes a story of two."""
        reading, comparable = general.unwrap(self.calls, self.trial.wanted, self.ordinary)
        raw = Reading([call.result for call in self.calls])
        for stories in self._stories(reading if comparable else raw):
            fits = [(found, story) for story in stories if (found := self._fit(story))]
            if not fits:
                continue
            found, story = min(fits, key=lambda fit: len(fit[0]))
            # Results of the wrong form may still be just those of a known mistake, which says more.
            if not comparable and not (story.mistake and len(found) == 1 and self._exact(story)):
                break
            # Minor findings stand, as the score rests on them and must not rest on the search.
            if one_slip and story.parts > 1 and not all(finding.minor for finding in found):
                break
            return Diagnosis(found, complete=True)
        if not comparable:
            return Diagnosis(reading.findings, complete=False, saw_values=False)
        returned = not all(isinstance(reading.results[i], Raised) for i in self.ordinary)
        return Diagnosis(reading.findings + self._symptoms(reading), False, saw_values=returned)

    def _stories(self, reading: Reading) -> Iterator[list[Story]]:
        """In rounds, the simplest first."""
        spec, wanted = self.trial.spec, self.trial.wanted
        right: Models = [(spec.reference, None)]
        known = [(run, m) for m in spec.mistakes_for(self.words) for run in m.versions]

        def told(models: Models, readings: Iterable[Reading], blame: bool = False) -> list[Story]:
            return [
                Story(run, m, r, blame, bool(m) + blame + len(r.findings) - seen_through)
                for r in readings
                for run, m in models
            ]

        seen_through = len(reading.findings)
        # Many stories end in a constant, so only a single known mistake may claim one.
        if self._is_constant(reading):
            yield told(known, [reading])
            return
        once: list[Reading] = []
        if exact := not spec.margin:  # a random result is too rough to reread
            loose = general.loosened(reading)
            once = [*general.rereadings(reading, wanted, self.ordinary), loose]
        yield told(known, [reading]) + told(right, [reading, *once])
        yield told(right, [reading], blame=True)
        if exact:
            yield told(known, once) + told(right, general.rereadings(loose, wanted, self.ordinary))
        # With a kind of input left out of account, almost any major mistake fits.
        minor = [(run, mistake) for run, mistake in known if mistake.finding.minor]
        slight = [r for r in once if r.findings[-1].minor]
        yield told(minor, [reading], blame=True) + told(right, slight, blame=True)
        if exact:  # an unnamed factor says least
            yield told(right, general.scaled(reading, wanted, self.ordinary))

    def _fit(self, story: Story) -> tuple[Finding, ...]:
        """Its findings, if it gives these results but on edge cases and any kind it may blame."""
        trial, reading, mistake = self.trial, story.reading, story.mistake
        suspects = [kind for kind in trial.spec.kinds if story.blames_a_kind and not kind.edge]
        major = mistake and not mistake.finding.minor
        missed, at_edges, evidence = [], [], set()
        for i in self.order:
            got = reading.results[i]
            for predicted in trial.results(story.run, i):
                if matches := trial.same(i, got, predicted, reading.slack):
                    break
            if matches and isinstance(got, Raised):
                # Many faults raise the same exception, so it counts only with a message or a clue.
                if (mistake and mistake.clues) or got.message == predicted.message:
                    evidence.add(str(i))
            elif matches:
                if not trial.same(i, predicted, trial.wanted[i]):
                    evidence.add(repr(predicted))
            elif trial.edges[i]:
                # A major mistake may itself upset an edge case, or leave it with no `return`.
                telling = not major or (got is not None and trial.is_right(i, predicted))
                if telling and i in self.wrong and not trial.same(i, got, trial.wanted[i]):
                    at_edges.append(i)
            else:
                missed.append(i)
                suspects = [kind for kind in suspects if kind in trial.kinds[i] and i in self.wrong]
                if not suspects:
                    return ()
        if mistake and len(evidence) < (EVIDENCE_FOR_TWO if story.parts > 1 else 1):
            return ()
        if major and len(evidence) < EVIDENCE_FOR_TWO:
            at_edges = []
        blamed = []
        if missed:
            sizes = {k: sum(k in trial.kinds[i] for i in self.ordinary) for k in suspects}
            kind = min(sizes, key=sizes.__getitem__)
            if len(missed) < MOST * sizes[kind] or not self._shown_right_outside(kind, reading):
                return ()
            blamed.append(kind)
            at_edges = [i for i in at_edges if kind not in trial.kinds[i]]
        blamed += filter(None, dict.fromkeys(trial.edges[i] for i in at_edges))
        inputs = tuple(kind.finding for kind in blamed)
        return tuple(sorted(story.findings + inputs, key=lambda finding: finding.minor))

    def _exact(self, story: Story) -> bool:
        """Whether it gives these results on the edge cases too."""
        trial = self.trial
        return all(
            any(trial.same(i, got, predicted) for predicted in trial.results(story.run, i))
            for i, got in enumerate(story.reading.results)
        )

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
        first = self.first_failure
        got, want = reading.results[first], self.trial.wanted[first]
        if isinstance(got, Raised):
            return (explained,) if (explained := errors.explain(got)) else ()
        if got is None:
            return (general.NO_RETURN,)
        if _form(want) and _form(got) not in map(_form, self.trial.wanted):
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


def _form(value: Any) -> str:
    return "number" if is_number(value) else "sequence" if is_sequence(value) else ""
