"""Look inside a wrong answer for the place and the steps. Nothing here can change its score."""

import contextlib
import gc
from collections.abc import Iterator
from typing import Any

from onequestion.marking import guard, own_code
from onequestion.marking.bench import Test
from onequestion.marking.observations import Attempt
from onequestion.marking.place import places
from onequestion.marking.replica import Replica
from onequestion.marking.spec import Case, Spec
from onequestion.marking.steps import steps
from onequestion.marking.trial import Trial, rungs_of, trial_of


def inspect(spec: Spec, answer: Any, cases: list[Case], seen: Any) -> dict[str, Any]:
    if not callable(answer) or seen["passes"] or not seen["reads_arguments"]:
        return {}
    trial, attempt = trial_of(spec, cases), Attempt.read(seen.get("repaired", seen))
    failing = _failing(trial, attempt)
    if not failing or any(call.borrowed for call in attempt.calls):
        return {}
    earlier = spec.foundations()
    with guard.on_its_own(), guard.Silence(), _no_collection():
        try:
            replica = Replica(
                answer, {id: e.reference for id, e in earlier.items()}, spec.reference
            )
            found = places(replica, trial, failing, spec.mistakes_for(set(seen["words"])))
        except Exception as error:  # code that the search cannot take apart still gets a verdict
            found = {"no search": type(error).__name__}
    where, first = failing[0]
    if where is trial:
        used = {id: e for id, e in earlier.items() if id in seen["words"]}
        with guard.on_its_own(), own_code.standing_in(own_code.own_functions(answer), used):
            found |= {"case": first, "steps": steps(answer, cases[first])}
    return found


def _failing(trial: Trial, attempt: Attempt) -> list[Test]:
    if fall := trial.fall(attempt):
        ladder, rung, _ = fall
        return [] if ladder.settle else [(rungs_of(trial.spec, ladder), rung)]
    calls = attempt.calls[: len(trial.cases)]
    wrong = [i for i, call in enumerate(calls) if not trial.is_right(i, call.result)]
    wrong = trial.most_telling(wrong or [i for i, call in enumerate(calls) if call.changed])
    if len(attempt.calls) < len(trial.tried) and len(calls) - 1 in wrong:
        wrong = [len(calls) - 1, *wrong[: len(calls) - 1]]  # where the probe gave up
    untried = trial.indices[len(calls) :]
    return [(trial, i) for i in dict.fromkeys([*wrong, *untried])]


@contextlib.contextmanager
def _no_collection() -> Iterator[None]:
    """The search makes so many nodes that Python would sift the whole notebook for garbage."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
