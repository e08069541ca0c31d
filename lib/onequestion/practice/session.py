"""The practice box: one problem at a time, answered from the keyboard."""

import random
import threading
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import ipywidgets
from IPython.display import display

from onequestion.lessons import progress
from onequestion.marking import render
from onequestion.marking.problems import Number
from onequestion.marking.verdict import State, Verdict
from onequestion.practice.arithmetic import evaluate
from onequestion.practice.choosing import Ideas

BEGUN, EVERYTHING = "begun", "all"
TEXT_DELAY = 0.3  # seconds
STYLE = """<style>
.oq-practice .widget-html-content { line-height: 1.5; font-size: var(--jp-content-font-size1) }
.oq-practice .widget-label { text-align: left; width: 4.5em }
.jp-OutputArea:has(.oq-practice) .oq-practice-ended { display: none }
</style>"""
AGAIN = "If no problem is shown here, run this cell again. Your results are kept."
STAND_IN = f"""<div class="oq-practice-ended">{AGAIN}<style>
.jp-OutputArea-child:has(+ * .oq-practice-ended):not(:has(.oq-practice)) {{ display: none }}
</style></div>"""
NEUTRAL = render.COLOURS[State.NOT_ATTEMPTED]
UNREAD = "Type a number such as `0.125`, a fraction such as `1/8`, or a sum such as `1 - (1/2)^2`."


def topics(ideas: Ideas) -> dict[str, str]:
    """What practice can be limited to, with the menu's words for each."""
    found = {BEGUN: "Lessons I have begun, and ideas I missed", EVERYTHING: "Every lesson"}
    for name, own in ideas.by_lesson.items():
        lesson = ideas.lessons[name]
        found[name] = f"Lesson {lesson.number}: {lesson.title}" if lesson.number else lesson.title
        found |= {idea.id: f"\N{EM SPACE}{idea.title}" for idea in own}
    return found


class Session:
    """The widgets, and the problem that they show."""

    def __init__(self, ideas: Ideas, topic: str, chance: random.Random) -> None:
        self.ideas, self.chance = ideas, chance
        self.seen: set[str] = set()
        self.first_tries: list[bool] = []

        self.menu = ipywidgets.Dropdown(
            options=[(words, key) for key, words in topics(ideas).items()],
            value=topic,
            description="Practise",
            layout={"width": "34em", "max_width": "98%"},
        )
        self.question = ipywidgets.Output(layout={"margin": "1em 0 0.5em", "max_width": "56em"})
        self.answer = ipywidgets.Text(
            description="Answer", continuous_update=False, layout=self.menu.layout
        )
        actions = {
            "Check": self.check,
            "Hint": self.hint,
            "Show the working": self.give_up,
            "Next problem": self.next,
        }
        self.buttons = {label: self._button(label, action) for label, action in actions.items()}
        self.feedback, self.hints, self.tally = (ipywidgets.HTML() for _ in range(3))
        row = ipywidgets.HBox(
            list(self.buttons.values()), layout={"margin": "4px 0 8px", "flex_flow": "wrap"}
        )
        parts = [self.menu, self.question, self.answer, row, self.feedback, self.hints, self.tally]
        self.view = ipywidgets.VBox([*parts, ipywidgets.HTML(STYLE)]).add_class("oq-practice")

        self.menu.observe(lambda _: self.next(), "value")
        self.answer.on_msg(self._on_enter)
        self.answer.observe(self._on_text, "value")
        self.next()

    def _ipython_display_(self) -> None:
        # JupyterLab never falls back from a widget whose kernel has gone, so both are shown.
        display(self.view)
        display({"text/html": STAND_IN, "text/plain": AGAIN}, raw=True)

    def _button(self, label: str, action: Callable[[], None]) -> Any:
        def on_click(_: object) -> None:
            self.entered = False
            action()
            self.answer.send({"do": "focus"})  # as `focus()`, which ipywidgets 7 lacks

        button = ipywidgets.Button(description=label, layout={"width": "auto"})
        button.on_click(on_click)
        return button

    # The browser sends Enter first and any new text after it. It also sends the text when the
    # box loses focus, which must not hand in half an answer.
    def _on_enter(self, _: object, message: dict[str, Any], buffers: object) -> None:
        if message.get("event") != "submit":
            return
        if self.finished:
            self.next()
        else:
            self.entered = True
            if self.answer.value != self.last_text:
                # Text from before a loss of focus: mark it unless newer text is on its way.
                threading.Timer(TEXT_DELAY, self._on_text, [None]).start()

    def _on_text(self, _: object) -> None:
        if self.entered:
            self.entered = False
            self.check()

    def _on_offer(self) -> list[Number]:
        ideas, topic = self.ideas, self.menu.value
        if topic == BEGUN:
            return ideas.mine(progress.read().attempts)
        return [i for i in ideas.all if topic in (EVERYTHING, ideas.lesson_of[i.id].name, i.id)]

    def next(self) -> None:
        self.entered, self.tried, self.hints_given = False, False, 0
        self.answer.value = self.last_text = self.feedback.value = self.hints.value = ""
        drawn = self.ideas.draw(self._on_offer(), self.seen, self.chance)
        self._set_finished(drawn is None)
        if drawn is None:
            text = "This idea has no figures other than the ones in your lesson. Choose another."
        else:
            self.idea, self.seed = drawn
            statement = self.idea.statement(self.seed)
            self.seen.add(statement)
            lesson = self.ideas.lesson_of[self.idea.id]
            link = f"[lesson {lesson.number or lesson.title}]({quote(lesson.name)}.ipynb)"
            text = f"**{self.idea.title}** ({link})\n\n{statement}"
        data = {"text/markdown": text, "text/plain": text}
        self.question.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)

    def check(self) -> None:
        text = self.answer.value
        if text.strip() == "?":
            self.answer.value = self.last_text = ""
            self.hint()
        elif (value := evaluate(text)) is None:
            self.last_text = text
            self.feedback.value = render.box("Not marked.", "", UNREAD, NEUTRAL)
        elif text != self.last_text:
            self.last_text = text
            verdict = self.idea.mark(value, self.seed)
            self.feedback.value = render.verdict_html(verdict)
            self._record(verdict)
            self._set_finished(verdict.passed)

    def hint(self) -> None:
        hints = self.idea.hints
        self.hints_given = given = min(self.hints_given + 1, len(hints))
        heading = f"Hint {given} of {len(hints)}." if hints else "This problem has no hints."
        self.hints.value = render.box(heading, "", "\n\n".join(hints[:given]), render.HINT_COLOUR)

    def give_up(self) -> None:
        working = self.idea.mark(self.idea.solution(self.seed), self.seed).reason
        self.feedback.value = render.box("The working.", "", working, NEUTRAL)
        self._record(Verdict(State.NOT_YET, working))
        self._set_finished(True)

    def _record(self, verdict: Verdict) -> None:
        if not self.tried:
            self.tried = True
            self.first_tries.append(verdict.passed)
        unsaved = progress.record(self.idea.id, verdict, practice=True) or ""
        tally = f"Right first time: {sum(self.first_tries)} of {len(self.first_tries)}."
        self.tally.value = render.reason_html(f"{tally} {unsaved}")

    def _set_finished(self, finished: bool) -> None:
        self.finished = finished
        for label, button in self.buttons.items():
            button.disabled = finished and label != "Next problem"
        self.answer.placeholder = "Enter checks it; ? and Enter gives a hint"
        if finished:
            self.answer.value = ""
            self.answer.placeholder = "Press Enter for the next problem"


def start(topic: str | int = BEGUN, *, seed: int | None = None) -> Session:
    """Practise the lessons begun, "all", one lesson (3 or "03_one_question") or one problem id."""
    ideas = Ideas()
    by_number = {str(ideas.lessons[name].number): name for name in ideas.by_lesson}
    topic = by_number.get(str(topic).lstrip("0"), str(topic))
    if topic not in topics(ideas):
        choices = ", ".join([BEGUN, EVERYTHING, *ideas.by_lesson])
        raise ValueError(f"There is no practice on {topic!r}. Choose from {choices}, or a problem.")
    return Session(ideas, topic, random.Random(seed))
