"""One exercise on one list of cases: what the reference and each known mistake give there."""

import contextlib
import functools
import pickle
import warnings
from typing import Any

from onequestion.marking.observations import Attempt, Call, Raised
from onequestion.marking.spec import AnyOf, Case, Function, Kind, Ladder, Law, Spec
from onequestion.marking.values import Other, close, copied, fresh, plain, show, size


class _Known:
    """What the reference, the kinds and the mistakes make of one case."""

    def __init__(self, spec: Spec, case: Case) -> None:
        self._spec, self._case, self.size = spec, case, size(case)
        self._results: dict[Function, list[Any]] = {}

    @functools.cached_property
    def pickled(self) -> bytes:
        return pickle.dumps(fresh(self._case))

    @functools.cached_property
    def wanted(self) -> Any:
        try:
            return plain(self._spec.reference(*copied(self._case)))
        except Exception as error:
            self._spec.require(False, f"its `reference` raised {error!r} on {show(self._case)}")

    @functools.cached_property
    def kinds(self) -> list[Kind]:
        return [kind for kind in self._spec.kinds if kind.test(*self._case)]

    def results(self, model: Function) -> list[Any]:
        if model not in self._results:
            try:
                with warnings.catch_warnings(action="ignore"):
                    result = model(*pickle.loads(self.pickled))
                options = result if isinstance(result, AnyOf) else [result]
                self._results[model] = [plain(option) for option in options]
            except Exception as error:
                self._results[model] = [Raised(type(error).__name__, str(error))]
        return self._results[model]


@functools.cache  # most of the grader's cases are the visible ones, which it has tried already
def _known_of(spec: Spec, case: bytes) -> _Known:
    return _Known(spec, pickle.loads(case))


class Trial:
    """Results are worked out when first needed and kept, as a whole class shares the cases."""

    def __init__(self, spec: Spec, cases: list[Case]) -> None:
        self.spec, self.cases = spec, cases
        self.indices = range(len(cases))
        # Some cases are tried a second time, to catch an answer that remembers earlier calls.
        self.repeated = self.indices[: 0 if spec.margin else None : max(1, len(cases) // 5)]
        self.tried = [*self.indices, *self.repeated]
        self.tolerances = [spec.tolerance(case) for case in cases]
        self._known = [_known_of(spec, pickle.dumps(case)) for case in cases]
        self.sizes = [known.size for known in self._known]
        self._meanings: dict[tuple[int, str], Any] = {}

    @functools.cached_property
    def wanted(self) -> list[Any]:
        return [known.wanted for known in self._known]

    @functools.cached_property
    def texts(self) -> list[str]:
        return [repr(self.arguments(i)) for i in self.indices]

    @functools.cached_property
    def kinds(self) -> list[list[Kind]]:
        return [known.kinds for known in self._known]

    @functools.cached_property
    def edges(self) -> list[Kind | None]:
        return [next((kind for kind in kinds if kind.edge), None) for kinds in self.kinds]

    def arguments(self, i: int) -> Case:
        """A `fresh` copy of case `i`."""
        return pickle.loads(self._known[i].pickled)

    def passes(self, attempt: Attempt) -> bool:
        return self.all_right(attempt.calls) and not self.fall(attempt)

    def all_right(self, calls: list[Call]) -> bool:
        return (
            len(calls) == len(self.tried)
            and not any(call.changed or call.borrowed for call in calls)
            and not self.wrong_calls(calls)
            and not self.breaks_overall([call.result for call in calls])
        )

    def wrong_calls(self, calls: list[Call]) -> list[tuple[int, Any]]:
        results = zip(self.tried, (call.result for call in calls))
        return [(i, result) for i, result in results if not self.is_right(i, result)]

    def most_telling(self, indices: list[int]) -> list[int]:
        """The smallest cases first. Edge cases and rough ones say little, so they come last."""
        return sorted(indices, key=lambda i: (bool(self.edges[i]), self.tolerances[i]))

    def fall(self, attempt: Attempt) -> tuple[Ladder, int, Any] | None:
        """The first ladder on which the answer went wrong, with the rung and its result there."""
        for ladder, results in zip(self.spec.ladders, attempt.climbs):
            for i, result in enumerate(results[: len(ladder.cases)]):
                if isinstance(result, Raised) or not (
                    ladder.settle or rungs_of(self.spec, ladder).is_right(i, result)
                ):
                    return ladder, i, result
            if results and ladder.settled(results) is False:
                return ladder, 0, results[0]
        return None

    def results(self, model: Function, i: int) -> list[Any]:
        """Everything that the model might give on case `i`; usually one thing."""
        return [self.wanted[i]] if model is self.spec.reference else self._known[i].results(model)

    def same(self, i: int, got: Any, want: Any, slack: float = 0.0) -> bool:
        """Whether two results of case `i` come to the same thing."""
        if isinstance(got, Raised) or isinstance(want, Raised):
            return isinstance(got, Raised) and isinstance(want, Raised)
        tolerance = self.tolerances[i] + slack
        if self.spec.meaning is None:
            return close(got, want, tolerance)
        ours, theirs = self._meaning(i, want), self._meaning(i, got)
        if isinstance(ours, Other):
            return close(got, want, tolerance)
        return close(theirs, ours, tolerance)

    def is_right(self, i: int, got: Any) -> bool:
        required = [law for law in self.spec.laws if law.required]
        return self.same(i, got, self.wanted[i]) and not any(
            self.breaks(law, i, got) for law in required
        )

    def breaks_overall(self, results: list[Any]) -> bool:
        """Whether results that each pass are wrong taken together, as random ones can be."""
        law = self.spec.overall
        return law is not None and not law.holds(results[: len(self.cases)], self.cases)

    def breaks(self, law: Law, i: int, got: Any) -> bool:
        with contextlib.suppress(Exception):  # a law says nothing of a result of another shape
            return not law.holds(got, *self.cases[i])
        return False

    def _meaning(self, i: int, result: Any) -> Any:
        assert self.spec.meaning
        key = (i, repr(result))
        if key not in self._meanings:
            if len(self._meanings) > 20_000:
                self._meanings.clear()
            try:
                self._meanings[key] = plain(self.spec.meaning(result, *self.cases[i]))
            except Exception:  # a result of the wrong shape
                self._meanings[key] = Other("meaningless")
        return self._meanings[key]


@functools.cache
def rungs_of(spec: Spec, ladder: Ladder) -> Trial:
    return Trial(spec, ladder.cases)


_latest: dict[tuple[Spec, int], Trial] = {}


def trial_of(spec: Spec, cases: list[Case]) -> Trial:
    """The grader keeps two for an exercise: the visible cases, and those with its own added."""
    key = (spec, len(cases))
    if key not in _latest or _latest[key].cases != cases:
        _latest[key] = Trial(spec, cases)
    return _latest[key]
