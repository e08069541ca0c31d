"""What an author declares about a problem: its cases, its known mistakes and its laws."""

import functools
import inspect
import pickle
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from onequestion.marking import guard
from onequestion.marking.observations import MALFORMED
from onequestion.marking.values import TOLERANCE, size
from onequestion.marking.verdict import Finding, Verdict

Case = tuple[Any, ...]
Function = Callable[..., Any]
F = TypeVar("F", bound=Function)


@dataclass(eq=False)
class Problem(ABC):
    id: str
    title: str
    points: float
    hints: Sequence[str] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        self.require(
            isinstance(self.title, str) and isinstance(self.points, int | float),
            "it must start with its id, its title and its points",
        )
        self.require(not isinstance(self.hints, str), "`hints` must be a list, even of one")

    def require(self, holds: bool, otherwise: str) -> None:
        if not holds:
            raise ValueError(f"The declaration of {self.id!r} is faulty: {otherwise}.")

    def cases(self, seed: str | None = None) -> list[Case]:
        """The inputs to try: those that `check` uses, and with a seed some more."""
        return []

    @abstractmethod
    def probe(self, answer: Any, cases: list[Case]) -> dict[str, Any]:
        """What the answer does, as JSON. It runs the student's code, and reads no clock."""

    def inspect(self, answer: Any, cases: list[Case], observations: Any) -> dict[str, Any]:
        """Where a wrong answer goes wrong, as JSON for `observations["inspected"]`.

        It runs the student's code too. It adds to the reason, and never changes the score.
        """
        return {}

    @abstractmethod
    def judge(self, cases: list[Case], observations: Any, name: str = "") -> Verdict:
        """The verdict on what a probe saw. The observations are not trusted to be well formed."""

    def mark(self, answer: Any, name: str = "", *, inspect: bool = True) -> Verdict:
        """Every step in this process, as in a notebook. Without `inspect` the reason says less."""
        cases = self.cases()
        return self.judge(cases, self.probe(answer, cases), name)


@dataclass(frozen=True)
class Kind:
    """A kind of input. Failing only on an `edge` or a `minor` kind leaves the idea right.

    Diagnosis learns nothing else from an edge case, so a kind with many cases is better `minor`.
    """

    id: str
    explanation: str
    test: Callable[..., bool]
    edge: bool = False
    minor: bool = False

    @property
    def finding(self) -> Finding:
        return Finding(self.id, self.explanation, self.edge or self.minor)


@dataclass(frozen=True)
class Law:
    """A property of every right result. A `required` one fails an answer that is close."""

    finding: Finding
    holds: Callable[..., bool]
    required: bool


@dataclass(frozen=True, eq=False)
class Ladder:
    """Large cases, for an answer that is right on the small ones. Failing costs half.

    The climb ends, with nothing lost, at a rung that takes the answer too many lines. With a
    `clue`, only an answer whose code holds one of those words climbs at all.
    """

    id: str
    explanation: str
    rungs: Callable[[], Iterable[Case]]
    steps: int = 30_000  # lines allowed on each rung, besides some for each item
    # For random results: whether those so far show it right or wrong, or None to go on.
    settle: Callable[[list[Any]], bool | None] | None = None
    clue: str = ""

    @functools.cached_property
    def cases(self) -> list[Case]:
        return list(self.rungs())

    def settled(self, results: list[Any]) -> bool | None:
        try:
            return self.settle(results) if self.settle else None
        except MALFORMED:  # results of the wrong shape
            return False


class AnyOf(list[Any]):
    """What a mistake returns when its result depends on a tie or on the order of a set."""


@dataclass(eq=False)
class Mistake:
    """A wrong implementation, with what to tell a student whose answer behaves like it."""

    finding: Finding
    versions: list[Function]
    clues: frozenset[str] = frozenset()

    def run(self, *args: Any) -> Any:
        result = self.versions[0](*args)
        return result[0] if isinstance(result, AnyOf) else result


@dataclass(eq=False, kw_only=True)
class Spec(Problem):
    """A function to write. docs/exercises.md describes each field."""

    reference: Function
    inputs: Sequence[Any] | Callable[[random.Random], Iterable[Any]]
    builds_on: Sequence["Spec"] = ()
    ladders: Sequence[Ladder] = ()
    kinds: Sequence[Kind] = ()
    laws: Sequence[Law] = ()
    overall: Law | None = None
    working: Callable[..., object] | None = None
    meaning: Callable[..., Any] | None = None
    margin: Callable[..., float] | None = None
    expects: Callable[..., str] | None = None
    forbids: Sequence[str] = ()
    steps: int = guard.STEPS
    mistakes: dict[str, Mistake] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require(callable(self.reference), "`reference` must be a function, not its result")
        self.require(
            isinstance(self.inputs, list | tuple)
            or (callable(self.inputs) and _takes(self.inputs, 1)),
            "`inputs` must be a list, or a function that takes a `random.Random`",
        )
        self.require(
            all(isinstance(earlier, Spec) for earlier in self.builds_on),
            "`builds_on` must list the earlier `Exercise`s themselves, not their names",
        )

    def cases(self, seed: str | None = None) -> list[Case]:
        return list(_cases(self, seed))

    def tolerance(self, case: Case) -> float:
        return self.margin(*case) if self.margin else TOLERANCE

    def foundations(self) -> dict[str, "Spec"]:
        """Every exercise that this one builds on, directly or not, the most basic first."""
        found: dict[str, Spec] = {}
        for earlier in self.builds_on:
            found |= earlier.foundations() | {earlier.id: earlier}
        return found

    def mistakes_for(self, words: set[str]) -> list[Mistake]:
        """Those that code with these words might make, the ones that it has a clue to first."""
        possible = [m for m in self.mistakes.values() if not m.clues or m.clues & words]
        return sorted(possible, key=lambda mistake: not mistake.clues)

    def mistake(self, explanation: str, *, minor: bool = False, clue: str = "") -> Callable[[F], F]:
        """Declare the decorated function a known mistake, under its own name."""
        self.require(isinstance(explanation, str), 'write `.mistake("what to tell the student")`')

        def declare(wrong: F) -> F:
            id = wrong.__name__
            self.require(id not in self.mistakes, f"it already has a mistake called `{id}`")
            finding = Finding(id, explanation, minor)
            self.mistakes[id] = Mistake(finding, [wrong], frozenset(clue.split()))
            return wrong

        return declare

    def version_of(self, id: str) -> Callable[[F], F]:
        """Declare another form of a known mistake, which gives other results."""
        self.require(
            id in self.mistakes, f"`version_of` needs a mistake declared above, not {id!r}"
        )

        def declare(wrong: F) -> F:
            self.mistakes[id].versions.append(wrong)
            return wrong

        return declare


def law(explanation: str, *, required: bool = False, minor: bool = False) -> Callable[..., Law]:
    """Make a Law of the decorated test, which takes a result and then the arguments."""
    return lambda holds: Law(Finding(holds.__name__, explanation, minor), holds, required)


@functools.lru_cache(maxsize=256)
def _cases(spec: Spec, seed: str | None) -> tuple[Case, ...]:
    seeds = ["visible"] if seed is None else ["visible", f"{spec.id}:{seed}"]
    given = spec.inputs
    drawn = [x for s in seeds for x in (given(random.Random(s)) if callable(given) else given)]
    spec.require(bool(drawn), "`inputs` gives no cases")
    distinct = {repr(case): case for case in drawn}
    # The one argument of a function may be given bare.
    bare = _takes(spec.reference, 1) and not all(type(x) is tuple and len(x) == 1 for x in drawn)
    bare = bare and not _takes(spec.reference, 2)
    cases = [(x,) if bare else x for x in distinct.values()]
    for count in {len(case) if isinstance(case, list | tuple) else -1 for case in cases}:
        spec.require(
            count >= 0 and _takes(spec.reference, count),
            "each of its `inputs` must be a tuple of all the arguments that `reference` takes",
        )
    try:
        pickle.dumps(cases)  # as they are for every call, and for the sandbox
    except (TypeError, AttributeError, pickle.PicklingError) as error:
        spec.require(False, f"its `inputs` must hold plain data, which can be copied ({error})")
    return tuple(sorted(cases, key=size))


def _takes(function: Function, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # some built-in functions do not say
        return count == 1
    return True
