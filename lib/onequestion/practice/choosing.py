"""Which problem to practise next: a fresh variant, of an idea that has given trouble."""

import random
import re
from collections.abc import Collection, Iterator, Sequence

from onequestion.lessons import progress
from onequestion.lessons.lesson import Lesson
from onequestion.marking.problems import Number
from onequestion.marking.verdict import State
from onequestion.notebook import document
from onequestion.notebook.standing import known_lessons

TROUBLE_WEIGHT = 5  # an idea just got wrong comes up six times as often as one never missed
SETTLED = 0.125  # the trouble that is left after three right answers
TRIES = 200  # seeds tried in search of figures not yet seen


class Ideas:
    """Each worked number of a lesson is an idea to practise."""

    def __init__(self) -> None:
        self.lessons, _ = known_lessons()
        self.lesson_of = {id: lesson for lesson in self.lessons.values() for id in lesson.points}
        found = {
            name: [problem for problem in lesson.problems if isinstance(problem, Number)]
            for name, lesson in self.lessons.items()
        }
        self.by_lesson = {name: ideas for name, ideas in found.items() if ideas}
        self.all = [idea for ideas in self.by_lesson.values() for idea in ideas]

    def mine(self, attempts: Sequence[progress.Attempt]) -> list[Number]:
        """Those of the lessons begun, or else of the first, and any still giving trouble."""
        tried = {attempt.problem for attempt in attempts if not attempt.practice}
        begun = [idea for idea in self.all if tried & self.lesson_of[idea.id].points.keys()]
        usual, level = begun or next(iter(self.by_lesson.values()), []), self.trouble(attempts)
        return [idea for idea in self.all if idea in usual or level[idea.id] > SETTLED]

    def trouble(self, attempts: Sequence[progress.Attempt]) -> dict[str, float]:
        """From 0 to 1 for each idea: raised by a wrong answer, halved by each right one."""
        level = {idea.id: 0.0 for idea in self.all}
        for attempt in attempts:
            if attempt.problem in level:
                now = level[attempt.problem]
                after = {State.RIGHT: now / 2, State.NEARLY_RIGHT: max(now, 0.5), State.NOT_YET: 1}
                level[attempt.problem] = after.get(attempt.state, now)
            elif attempt.state is State.NOT_YET and attempt.problem in self.lesson_of:
                # A wrong function or choice casts some doubt on its whole lesson.
                for idea in self.by_lesson.get(self.lesson_of[attempt.problem].name, []):
                    level[idea.id] = max(level[idea.id], 0.25)
        return level

    def draw(
        self, ideas: Sequence[Number], seen: Collection[str], chance: random.Random
    ) -> tuple[Number, str] | None:
        """An idea and a seed for its figures; None if every variant counts for marks."""
        level = self.trouble(progress.read().attempts)
        left = list(ideas)
        while left:
            [idea] = chance.choices(left, [1 + TROUBLE_WEIGHT * level[idea.id] for idea in left])
            own = {idea.statement(name) for name in ["", *saved_names(self.lesson_of[idea.id])]}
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


def saved_names(lesson: Lesson) -> Iterator[str]:
    """What the student has typed as `my_name` in their copies of a lesson."""
    file = progress.location()
    for copy in document.copies(lesson, file.parent) if file else []:
        source = "\n".join(cell.source for cell in copy.code)
        for match in re.finditer(r"""my_name\s*=\s*(["'])(.*?)\1""", source):
            yield match[2]
