"""Which problem to practise next: a fresh variant, of an idea that has given trouble."""

import json
import random
import re
from collections.abc import Collection, Iterator, Sequence

from onequestion import progress
from onequestion.exercises import lessons
from onequestion.marking.problems import Number
from onequestion.marking.verdict import State

TROUBLE_WEIGHT = 5  # an idea just got wrong comes up six times as often as one never missed
TRIES = 200  # seeds tried in search of figures not yet seen


def ideas_by_lesson() -> dict[str, list[Number]]:
    """Each worked number of a lesson is an idea to practise."""
    found = {
        name: [problem for problem in lesson.problems if isinstance(problem, Number)]
        for name, lesson in lessons().items()
    }
    return {name: ideas for name, ideas in found.items() if ideas}


def lesson_of_problem() -> dict[str, str]:
    return {problem.id: name for name, lesson in lessons().items() for problem in lesson.problems}


def begun(attempts: Sequence[progress.Attempt]) -> list[Number]:
    """The ideas of the lessons that the student has begun, or else of the first."""
    by_lesson, lesson_of = ideas_by_lesson(), lesson_of_problem()
    names = {lesson_of.get(attempt.problem) for attempt in attempts if not attempt.practice}
    ideas = [idea for name in by_lesson if name in names for idea in by_lesson[name]]
    return ideas or next(iter(by_lesson.values()))


def trouble(attempts: Sequence[progress.Attempt]) -> dict[str, float]:
    """From 0 to 1 for each idea: raised by a wrong answer, halved by each right one."""
    by_lesson, lesson_of = ideas_by_lesson(), lesson_of_problem()
    level = {idea.id: 0.0 for ideas in by_lesson.values() for idea in ideas}
    for attempt in attempts:
        if attempt.problem in level:
            now = level[attempt.problem]
            after = {State.RIGHT: now / 2, State.NEARLY_RIGHT: max(now, 0.5)}
            level[attempt.problem] = after.get(attempt.state, 1.0)
        elif attempt.state is State.NOT_YET:
            # A wrong function or choice casts some doubt on its whole lesson.
            for idea in by_lesson.get(lesson_of.get(attempt.problem, ""), []):
                level[idea.id] = max(level[idea.id], 0.25)
    return level


def saved_names(lesson: str) -> Iterator[str]:
    """What the student has typed as `my_name` in their copies of a lesson."""
    file = progress.location()
    if file is None:
        return
    copies = f"{lesson}*.ipynb"
    # nbgrader's exchange fetches a lesson into a folder of its own.
    for notebook in [*file.parent.glob(copies), *file.parent.glob(f"*/{copies}")]:
        try:
            cells = json.loads(notebook.read_bytes())["cells"]
            source = "\n".join("".join(cell["source"]) for cell in cells)
        except (OSError, ValueError, KeyError, TypeError):
            continue
        for match in re.finditer(r"""my_name\s*=\s*(["'])(.*?)\1""", source):
            yield match[2]


def draw(
    ideas: Sequence[Number], seen: Collection[str], chance: random.Random
) -> tuple[Number, str] | None:
    """An idea and a seed for its figures; None if every variant is one that counts for marks."""
    level = trouble(progress.read().attempts)
    left = list(ideas)
    while left:
        [idea] = chance.choices(left, [1 + TROUBLE_WEIGHT * level[idea.id] for idea in left])
        own = {idea.statement(name) for name in ["", *saved_names(lesson_of_problem()[idea.id])]}
        allowed = None
        for _ in range(TRIES):
            seed = f"practice {chance.getrandbits(48)}"
            statement = idea.statement(seed)
            if statement not in own:
                allowed = idea, seed
                if statement not in seen:
                    break
        if allowed:
            return allowed
        left.remove(idea)
    return None
