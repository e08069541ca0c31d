"""One exercise on one list of cases: what the reference and each known mistake give there."""

import contextlib
import warnings
from typing import Any

from onequestion.marking.observations import Raised
from onequestion.marking.spec import AnyOf, Case, Function, Law, Spec
from onequestion.marking.values import Other, close, fresh, plain


class Trial:
    """Results are worked out when first needed and kept, as a whole class shares the cases."""

    def __init__(self, spec: Spec, cases: list[Case]) -> None:
        self.spec, self.cases = spec, cases
        self.indices = range(len(cases))
        self.tolerances = [spec.tolerance(case) for case in cases]
        self.kinds = [[kind for kind in spec.kinds if kind.test(*case)] for case in cases]
        self.edges = [next((k for k in kinds if k.edge), None) for kinds in self.kinds]
        self._results: dict[tuple[Function, int], list[Any]] = {}
        self._meanings: dict[tuple[int, str], Any] = {}
        self.wanted = [plain(spec.reference(*fresh(case))) for case in cases]

    def results(self, model: Function, i: int) -> list[Any]:
        """Everything that the model might give on case `i`; usually one thing."""
        if model is self.spec.reference:
            return [self.wanted[i]]
        if (model, i) not in self._results:
            try:
                with warnings.catch_warnings(action="ignore"):
                    result = model(*fresh(self.cases[i]))
                options = result if isinstance(result, AnyOf) else [result]
                self._results[model, i] = [plain(option) for option in options]
            except Exception as error:
                self._results[model, i] = [Raised(type(error).__name__, str(error))]
        return self._results[model, i]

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


_latest: dict[tuple[Spec, int], Trial] = {}


def trial_of(spec: Spec, cases: list[Case]) -> Trial:
    """The grader keeps two for an exercise: the visible cases, and those with its own added."""
    key = (spec, len(cases))
    if key not in _latest or _latest[key].cases != cases:
        _latest[key] = Trial(spec, cases)
    return _latest[key]
