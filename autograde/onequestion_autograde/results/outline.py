"""Where each problem stands in its lesson, and what it asks."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup

from onequestion.lessons.lesson import Lesson
from onequestion.marking.problems import Exercise, Number, Problem, Written

from .rendering import markdown

# A fenced block is matched too, so that a comment inside one is not taken for a heading.
HEADING = re.compile(r"^```[\s\S]*?^```|^(#{2,3}) +(.+)$", flags=re.M)
LINK_WITHIN = re.compile(r"\]\(#([^)\s]+)\)")
GIVEN = re.compile(r'^# Answer.*\n|^ +"""[\s\S]*?"""\n', flags=re.M)
DELIMITER = re.compile(r"^.*(BEGIN|END) (SOLUTION|MARK SCHEME).*\n?", flags=re.M)
MARK_SCHEME = re.compile(r"^.*BEGIN MARK SCHEME[\s\S]*?END MARK SCHEME.*", flags=re.M)


@dataclass(frozen=True)
class Place:
    problem: Problem
    number: int
    section: str  # to read again
    asked: str = ""  # as Markdown
    solution: str = ""  # the instructor's own answer cell
    in_prose: bool = False  # whether that is Markdown, and not code

    @property
    def written(self) -> bool:
        return isinstance(self.problem, Written)

    @cached_property
    def question(self) -> Markup:
        return markdown(MARK_SCHEME.sub("", self.asked))

    @property
    def model_answer(self) -> str:
        scheme = "\n".join(MARK_SCHEME.findall(self.asked))
        return DELIMITER.sub("", self.own_words(self.solution) + scheme).strip()

    def statement(self, seed_name: str) -> str:
        """The part of the question that is one student's own."""
        return self.problem.statement(seed_name) if isinstance(self.problem, Number) else ""

    def figures(self, seed_name: str) -> Markup:
        return markdown(self.statement(seed_name))

    def context(self, seed_name: str) -> Markup:
        """The least that makes sense of an answer. A function's name says enough."""
        if isinstance(self.problem, Exercise):
            return Markup()
        return self.figures(seed_name) or self.question

    def own_words(self, text: str) -> str:
        """Without the label and the docstring that the answer cell came with."""
        for passage in self._given:
            text = text.replace(passage, "", 1)
        return text

    @cached_property
    def _given(self) -> list[str]:
        return GIVEN.findall(self.solution)


_latest: tuple[Mapping[str, Any], dict[str, Place]] | None = None


def outline(lesson: Lesson, notebook: Mapping[str, Any]) -> dict[str, Place]:
    """Each problem's place, by id. It is worked out once for a run of calls on one notebook."""
    global _latest
    if _latest is None or _latest[0] is not notebook:
        _latest = notebook, _read(lesson, notebook)
    return _latest[1]


def _read(lesson: Lesson, notebook: Mapping[str, Any]) -> dict[str, Place]:
    # Two notebooks of a lesson may each have a cell of one name.
    found: dict[str, list[tuple[str, str, str, bool]]] = defaultdict(list)
    anchors: dict[str, str] = {}
    section, latest = lesson.title, (lesson.title, "", "", False)
    asked: str | None = None  # until there is new text, answer cells share a question
    for cell in notebook["cells"]:
        role, source = cell["metadata"].get("nbgrader", {}), "".join(cell["source"])
        if role.get("solution"):
            question = latest[1] if asked is None else asked
            latest = section, question, source, cell["cell_type"] != "code"
            found[role["grade_id"]].append(latest)
            asked = None
        elif cell["cell_type"] == "markdown":
            asked = (asked or "") + "\n\n" + source
            for heading in HEADING.finditer(source):
                if heading[1]:
                    asked, title = source[heading.end() :], heading[2].strip()
                    anchors[title.replace(" ", "-").casefold()] = title
                    section = title if heading[1] == "##" else section
        if role.get("task"):
            found[role["grade_id"]].append((section, asked or source, "", True))
            asked = None
        elif role.get("grade") and not role.get("solution"):  # it tests the answer above it
            found[role["grade_id"]].append(latest)
    places, numbers = {}, lesson.numbers
    for graded, problem in zip(lesson.cells, lesson.problems):
        section, asked, solution, in_prose = (found[graded.id] or found[graded.grade_id]).pop(0)
        # A question that links to a section says that it draws on that one.
        links = (anchors.get(unquote(link).casefold()) for link in LINK_WITHIN.findall(asked))
        section = next(filter(None, links), section)
        places[problem.id] = Place(problem, numbers[problem.id], section, asked, solution, in_prose)
    return places
