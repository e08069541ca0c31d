"""Marking done once with no student, so that nothing is done for the first time for each."""

from onequestion import exercises
from onequestion.marking import guard
from onequestion.marking.problems import Exercise
from onequestion.marking.trial import trial_of


def prime(id: str, secret: str | None = None) -> None:
    """Load a problem, mark its reference, and work out what its mistakes give."""
    if not isinstance(problem := exercises.find(id), Exercise):
        return
    problem.mark(guard.unwatched(lambda *args: problem.reference(*args)))  # or it is borrowed
    for ladder in problem.ladders:
        _ = ladder.cases
    trial = trial_of(problem, problem.cases(secret))
    for i, _ in enumerate(trial.edges):
        for mistake in problem.mistakes.values():
            for version in mistake.versions:
                trial.results(version, i)
