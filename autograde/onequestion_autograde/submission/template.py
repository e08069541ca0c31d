"""One notebook of a lesson as it was released, against which each submission is read."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

from onequestion.lessons.lesson import Lesson, role_of, text_of

from .earlier import earlier, sign, signs_in
from .files import Cell

Notebook = Mapping[str, Any]


class Role(Enum):
    PROSE = auto()
    DEMONSTRATION = auto()
    ANSWER = auto()  # in code
    WRITTEN = auto()
    CHECK = auto()
    TESTS = auto()  # an ordinary nbgrader test cell


@dataclass(frozen=True, eq=False)
class Slot:
    """One cell of the lesson. It holds no model answer."""

    index: int
    role: Role
    name: str  # its nbgrader id
    released: dict[str, Any]
    locked: str | None  # the text that stands whatever a student did, with any hidden tests

    @property
    def text(self) -> str:
        return str(self.released["source"])

    @property
    def whole(self) -> str:
        """As the instructor sees it, with any hidden tests or mark scheme."""
        return self.text if self.locked is None else self.locked

    @property
    def kind(self) -> str:
        return str(self.released["cell_type"])


class Template:
    """`others` are the versions that students may hold; `locked` is from the gradebook."""

    def __init__(
        self,
        part: Lesson,
        released: Notebook,
        others: Iterable[Notebook],
        locked: Mapping[str, str],
    ) -> None:
        self.part, self.stem = part, part.notebooks[0].stem
        self.metadata = released["metadata"]
        checks = {cell.grade_id for cell in part.cells if cell.checked}
        self.checks = bool(checks)  # whether any problem is marked by `check`
        self.slots = [_slot(n, cell, checks, locked) for n, cell in enumerate(released["cells"])]
        self._by_name = {slot.name: slot for slot in self.slots if slot.name}
        self._by_id = {slot.released["id"]: slot for slot in self.slots}
        self._by_text = _unique([(sign(slot.text), slot) for slot in self.slots])
        prose = (slot for slot in self.slots if slot.role is Role.PROSE)
        self._by_opening = _unique([(_opening(slot.text), slot) for slot in prose])

        self.answers = {s.name: s for s in self.slots if s.role in (Role.ANSWER, Role.WRITTEN)}
        # By problem: the cell that carries its points, and the one in which it is answered.
        self.graded = {cell.id: self._by_name[cell.grade_id] for cell in part.cells}
        self.answered_in = {
            id: self._by_name.get(name, self.graded[id]) for id, name in answer_names(part).items()
        }
        cells = [cell for version in (released, *others) for cell in version["cells"]]
        self.signs = signs_of(cells)
        # The signs of whatever is the lesson's own, in any version.
        self.texts, self.lines = (now | once for now, once in zip(signs_in(cells), earlier()))

    def slot_of(self, cell: Cell) -> Slot | None:
        return (
            self._by_name.get(cell.grade_id)
            or self._by_id.get(cell.id)
            or self._by_text.get(sign(cell.source))
            or self._by_opening.get(_opening(cell.source))
        )


def read_notebook(path: Path) -> Notebook:
    """One of the instructor's own."""
    return json.loads(path.read_bytes())


def signs_of(cells: Sequence[Mapping[str, Any]]) -> set[str]:
    """What a notebook is recognised by: its cells' names, and a sign for each one's text."""
    names = {role_of(cell).get("grade_id", "") for cell in cells}
    return (names | {sign(text_of(cell)) for cell in cells}) - {"", sign("")}


def answer_names(part: Lesson) -> dict[str, str]:
    """The name of the cell in which each problem is answered. For tests, the nearest above."""
    graded = {cell.grade_id: cell for cell in part.cells}
    names, latest = {}, ""
    for role in map(role_of, read_notebook(part.notebooks[0])["cells"]):
        if role.get("solution"):
            latest = role["grade_id"]
        if cell := graded.get(role.get("grade_id", "")):
            names[cell.id] = cell.grade_id if cell.by_hand else cell.id if cell.checked else latest
    return names


def _opening(text: str) -> str:
    """Enough of a paragraph to know it by, should a student have added to it."""
    return text.strip()[:60]


def _slot(index: int, cell: Mapping[str, Any], checks: set[str], locked: Mapping[str, str]) -> Slot:
    flags, code = role_of(cell), cell["cell_type"] == "code"
    name = flags.get("grade_id", "")
    if flags.get("solution"):
        role = Role.ANSWER if code else Role.WRITTEN
    elif not code:
        role = Role.PROSE
    elif flags.get("grade"):
        role = Role.CHECK if name in checks else Role.TESTS
    else:
        role = Role.DEMONSTRATION
    released = {"id": f"cell-{index}", **cell, "source": text_of(cell)}
    if role is Role.WRITTEN:
        released.pop("attachments", None)
    fixed = locked.get(name, released["source"] if role is Role.TESTS else None)
    return Slot(index, role, name, released, None if role is Role.CHECK else fixed)


def _unique(pairs: list[tuple[str, Slot]]) -> dict[str, Slot]:
    counts = Counter(key for key, _ in pairs)
    return {key: slot for key, slot in pairs if slot.text.strip() and counts[key] == 1}
