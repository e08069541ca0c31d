"""Which lessons a student can work on, and where they stand in one."""

from dataclasses import dataclass
from html import escape

from onequestion.exercises import lessons
from onequestion.lessons.lesson import Lesson
from onequestion.marking import render
from onequestion.marking.problems import Problem
from onequestion.marking.verdict import State, Verdict

WRITTEN, BLANK = "written, for a person to mark", "not written"
UNSEEN = "not known here"  # an instructor's own test cell, or a notebook that cannot be read
SIGNS: dict[str, tuple[str, str]] = {
    State.RIGHT: ("●", render.COLOURS[State.RIGHT]),
    State.NEARLY_RIGHT: ("◐", render.COLOURS[State.NEARLY_RIGHT]),
    State.NOT_YET: ("✕", render.COLOURS[State.NOT_YET]),
    State.NOT_ATTEMPTED: ("○", render.COLOURS[State.NOT_ATTEMPTED]),
    WRITTEN: ("✎", render.HINT_COLOUR),
}


def known_lessons() -> tuple[dict[str, Lesson], list[str]]:
    """Those whose problems can all be found, and a sentence on each of the others."""
    known, warnings = {}, []
    for name, lesson in lessons().items():
        try:
            if lesson.problems:
                known[name] = lesson
        except ValueError as error:
            warnings.append(f"{name} is left out. {error}")
    return known, warnings


@dataclass(frozen=True)
class Standing:
    lesson: Lesson
    states: dict[Problem, str]  # a verdict's state, one of the three above, or what is amiss

    def points(self) -> str:
        points = self.lesson.points
        earned = sum(
            points[problem.id] * Verdict(state, "").score
            for problem, state in self.states.items()
            if isinstance(state, State)
        )
        return f"{earned:g} of {sum(points.values()):g}"

    def left(self) -> list[Problem]:
        return [
            p for p, state in self.states.items() if state not in (State.RIGHT, WRITTEN, UNSEEN)
        ]

    def with_state(self, wanted: str) -> list[Problem]:
        return [problem for problem, state in self.states.items() if state == wanted]

    def signs(self) -> str:
        row = "".join(sign(state, f"{p.title}: {state}") for p, state in self.states.items())
        return f'<span style="white-space:nowrap">{row}</span>'


def sign(state: str, words: str) -> str:
    shape, colour = SIGNS.get(state, SIGNS[State.NOT_ATTEMPTED])
    style = f"color:{colour};display:inline-block;width:1.05em;font-size:120%"
    label = escape(words)
    shape = "?" if state == UNSEEN else shape
    return f'<span role="img" title="{label}" aria-label="{label}" style="{style}">{shape}</span>'
