"""The box that ends a lesson: its points, what is left, and whether the written answer is there."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

from onequestion.lessons import progress
from onequestion.lessons.lesson import Lesson, Tests
from onequestion.marking import render
from onequestion.marking.problems import Problem, Written
from onequestion.marking.verdict import State
from onequestion.notebook import screen
from onequestion.notebook.document import Document
from onequestion.notebook.judging import DID_NOT_RUN, verdict_on
from onequestion.notebook.remedies import run_above
from onequestion.notebook.standing import BLANK, UNSEEN, WRITTEN, Standing

NOT_RUN = "its answer cell has not been run"
HAND_IN = (
    "If you are to hand this lesson in, first press Validate in the toolbar above the notebook. "
    "If the window is too narrow to show it, click ⋯ at the toolbar's right end."
)


@dataclass(frozen=True, repr=False)
class Summary:
    heading: str
    text: str
    colour: str = render.HINT_COLOUR
    rubrics: str = ""

    def __repr__(self) -> str:
        return f"{self.heading} {self.text}"

    def _repr_html_(self) -> str:
        return render.box(self.heading, "", self.text, self.colour, self.rubrics)


def summarise(lesson: Lesson, answers: dict[str, Any], saved: Document | None) -> Summary:
    """Code is marked afresh as it stands in the kernel; words are read from the notebook."""
    standing = Standing(lesson, {p: _state(p, answers, saved) for p in lesson.problems})
    if len(standing.with_state(NOT_RUN)) == sum(cell.checked for cell in lesson.cells) > 0:
        return Summary("The cells above have not been run.", run_above(saved))

    titles = {p: f"Problem {lesson.numbers[p.id]} ({p.title})" for p in standing.states}
    left = [f"{titles[p]}: {standing.states[p].removesuffix('.')}." for p in standing.left()]
    notes = ["\n".join(["Still to do, with more in each problem's check:", *left])] if left else []
    if standing.with_state(NOT_RUN):
        notes.append(run_above(saved))
    if standing.with_state(BLANK):
        save = "" if saved and saved.on_screen else " save,"
        notes.append(
            f"Type a written answer in the cell under its question,{save} and run this cell again."
        )
    rubrics = ""
    for problem in standing.with_state(WRITTEN):
        worth = lesson.points[problem.id]
        notes.append(
            f"Your written answer to {titles[problem]} is there. It is marked out of {worth:g}."
        )
        if saved and (rubric := saved.rubric(problem.id)):
            points = render.reason_html("\n\n".join(rubric))
            rubrics += render.folded("Compare your answer with what a marker looks for", points)
    for problem in standing.with_state(UNSEEN):
        notes.append(f"This cell cannot see your work on {titles[problem]}. Look over it yourself.")
    if not left and not standing.with_state(UNSEEN):
        rest = " The other points are for a person to give." * bool(standing.with_state(WRITTEN))
        notes.insert(0, f"Nothing is left to do.{rest}")
    if saved and find_spec("nbgrader"):  # which brings the button
        notes.append(HAND_IN)
    colour = render.HINT_COLOUR if left else render.COLOURS[State.RIGHT]
    return Summary(f"{standing.points()} points so far.", "\n\n".join(notes), colour, rubrics)


def _state(problem: Problem, answers: dict[str, Any], saved: Document | None) -> str:
    if isinstance(problem, Written) and saved:
        return WRITTEN if saved.has_written(problem.id) else BLANK
    if isinstance(problem, Written | Tests):
        return UNSEEN
    if problem.id not in answers:
        return screen.trouble(problem.id, saved) or NOT_RUN
    verdict = verdict_on(problem, answers[problem.id], answers.get("my_name", ""), inspect=False)
    if DID_NOT_RUN in verdict.mistakes:
        return verdict.reason
    # An answer may have changed since its check, and the progress table must agree with this box.
    latest = progress.read().latest().get(problem.id)
    if latest is None or latest.state is not verdict.state:
        progress.record(problem.id, verdict)
    return verdict.state
