"""The place and the steps in words, from an inspection that is not trusted to be well formed."""

import textwrap
from dataclasses import dataclass
from typing import Any

from onequestion.marking.observations import MALFORMED
from onequestion.marking.values import MAX_TEXT
from onequestion.marking.verdict import INDENT, Finding

WIDEST_SOURCE = 52
# By the number of edits that mend the answer or, where none were found, by the clue.
WORDING = {
    "1": "Look at {either}.",
    "2": "Look at {both}. Both need a change.",
    "moved": "Look at {either}. Is it in the right place, and indented by the right amount?",
    "open_end": "Your function can run on past {line} and end without a `return`.",
    "unused_value": "Nothing uses the value given to {both}. Is a step missing, or part of one?",
    "never_changed": "Nothing changes the starting value given to {both}. Is a step missing?",
    "wrong_value": "With the right value for {both}, the rest of your function would work. The "
    "fault is there, or in what goes into it.",
    "guess": "The check cannot tell for sure where the fault is. Its best guess is {either}.",
}
LOOSE_ENDS = [
    Finding("unused_value", "A value is worked out, and then never used."),
    Finding("never_changed", "A variable is given a starting value, and then never updated."),
]


def _text(value: Any) -> str:
    return "".join(c if c.isprintable() else " " for c in str(value)[:MAX_TEXT])


@dataclass(frozen=True)
class Place:
    """A line of the student's code, and the columns of its suspect part."""

    line: int
    source: str
    start: int
    end: int
    helper: str

    @classmethod
    def read(cls, data: Any) -> "Place":
        source = _text(data["source"])
        start, end = (max(0, min(int(column), len(source))) for column in data["part"])
        return cls(int(data["line"]) % 10**6, source, start, end, _text(data["helper"]))

    def named(self) -> str:
        part = self.source[self.start : self.end].replace("`", "'")
        where = f"line {self.line}" + f", in `{self.helper}`" * bool(self.helper)
        if not 0 < len(part) < len(self.source):
            return where
        return f"`{part}` on {where}" if len(part) < 60 else f"the marked part of {where}"

    def quoted(self) -> str:
        margin = f"{INDENT}{self.line}  "
        return f"{margin}{self.source}\n{'^' * (self.end - self.start):>{len(margin) + self.end}}"


@dataclass(frozen=True)
class Step:
    """A line that ran, and what it did. Line 0 stands for steps that are left out."""

    line: int
    source: str
    note: str

    @classmethod
    def read(cls, data: Any) -> "Step":
        return cls(int(data["line"]) % 10**6, _text(data["source"]), _text(data["note"]))


@dataclass(frozen=True)
class Inspected:
    places: tuple[Place, ...] = ()
    edits: int = 0  # how many it takes to mend the answer, or 0 if no repair was found
    clue: str = ""  # the kind of a single edit or, with no repair, what points to the places
    mistakes: tuple[str, ...] = ()  # what is left with each of two edits made
    edges_too: bool = False  # whether the one edit mends the edge cases as well
    case: int = 0
    steps: tuple[Step, ...] = ()

    @classmethod
    def read(cls, data: Any, cases: int) -> "Inspected":
        try:
            return cls(
                tuple(map(Place.read, data.get("places", [])[:2])),
                int(data.get("edits", 0)) % 3,
                str(data.get("clue")),
                tuple(dict.fromkeys(map(str, data.get("mistakes", [])[:2]))),
                bool(data.get("edges_too")),
                int(data.get("case", 0)) % cases,
                tuple(map(Step.read, data.get("steps", [])[:30])),
            )
        except MALFORMED:
            return cls()

    def loose_end(self) -> tuple[Finding, ...]:
        """The clue as a named mistake, if it is a fault in itself."""
        return tuple(finding for finding in LOOSE_ENDS if self.places and finding.id == self.clue)

    def adds_to(self, *, named: bool, raised: bool, nearly: bool) -> bool:
        """Whether the places are worth showing beside the rest of a verdict, which is surer."""
        if self.edits or nearly:
            return bool(self.edits)
        return bool(self.loose_end()) or not (named or (raised and self.clue == "guess"))

    def where_to_look(self) -> str:
        wording = WORDING.get(self.clue) or WORDING.get(str(self.edits))
        if not (self.places and wording):
            return ""
        named = list(map(Place.named, self.places))
        said = wording.format(
            either=", or else at ".join(named),
            both=" and ".join(named),
            line=f"line {self.places[0].line}",
        )
        return f"{said}\n\n" + "\n".join(map(Place.quoted, self.places))

    def followed(self, call: str) -> str:
        """A heading and a table, which `render` folds away."""
        if not any(step.note for step in self.steps):
            return ""
        dedented = textwrap.dedent("\n".join(step.source for step in self.steps))
        sources = [_cut(source) for source in dedented.split("\n")]
        width, digits = max(map(len, sources)), len(str(max(step.line for step in self.steps)))
        rows, previous = [f"Your function, step by step, on {call}:"], None
        for step, source in zip(self.steps, sources):
            again = previous == (step.line, source)
            code = "" if again else f"{step.line:>{digits}}  {source}"
            row = f"{code:<{digits + 2 + width}}  {'→ ' * bool(step.note)}{step.note}"
            rows.append(INDENT + (row.rstrip() if step.line else "…"))
            previous = step.line, source
        return "\n".join(rows)


def _cut(source: str) -> str:
    return source if len(source) <= WIDEST_SOURCE else source[: WIDEST_SOURCE - 1] + "…"
