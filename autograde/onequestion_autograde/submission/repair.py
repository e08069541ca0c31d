"""Works out which of a student's cells is which of the lesson's, and restores what is missing."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from onequestion.lessons.saved import SavedCheck
from onequestion.notebook.forgiving import beside

from .earlier import sign
from .files import Cell
from .statements import Parsed, parse
from .template import Role, Slot, Template


@dataclass(eq=False)
class Placed:
    """A cell and its place in the lesson. One that the student added has no slot."""

    cell: Cell
    slot: Slot | None
    edited: bool  # it holds something of the student's

    @property
    def role(self) -> Role | None:
        return self.slot.role if self.slot else None

    @property
    def added(self) -> bool:
        """Not so a cell that only an earlier version of the lesson had, answered or not."""
        return not self.slot and self.edited and not self.cell.grade_id


class Repair:
    """`cells` are in the student's order, with the lesson's deleted cells put back."""

    def __init__(self, cells: list[Cell], template: Template) -> None:
        self.template = template
        self.notes: list[str] = []
        self._lazy_annotations = any("__future__" in cell.source for cell in cells)
        self.cells = [Placed(cell, template.slot_of(cell), self._is_edited(cell)) for cell in cells]
        self._in: dict[Slot | None, list[Placed]] = defaultdict(list)
        for placed in self.cells:
            self._in[placed.slot].append(placed)
        self.saved: dict[str, list[tuple[SavedCheck, int]]] = defaultdict(list)  # and when each ran
        for cell in cells:
            for check in cell.checks:
                self.saved[check.problem].append((check, cell.count or 0))
        self._recover_answers()
        self._restore_kinds()
        self.absent = [id for id in template.graded if self._is_absent(id)]
        self._note_damage()
        self._restore_deleted()

    def parsed(self, placed: Placed) -> Parsed:
        tests = placed.role is Role.TESTS
        return parse(placed.cell.source, self._lazy_annotations, tests, self.template.checks)

    def cells_in(self, slot: Slot) -> list[Placed]:
        return self._in[slot]

    def answer_cells(self, slot: Slot) -> list[Placed]:
        """The student's code that is, or was meant to be, this answer."""
        names = self._names_of(slot)
        return [p for p in self.edited_code if p.slot is slot or names & self.parsed(p).binds]

    def around(self, slot: Slot) -> list[Placed]:
        """The cells that the student added next to one of the lesson's."""
        near = beside(self.cells, self.cells.index(self._in[slot][0]), lambda p: not p.slot)
        return [placed for placed in near if placed.added]

    @cached_property
    def edited_code(self) -> list[Placed]:
        return [placed for placed in self.cells if placed.cell.kind == "code" and placed.edited]

    def note(self, what: str, names: list[str]) -> None:
        if names:
            self.notes.append(f"{what}: {', '.join(dict.fromkeys(names))}.")

    def _is_edited(self, cell: Cell) -> bool:
        return bool(cell.source.strip()) and sign(cell.source) not in self.template.texts

    def _names_of(self, slot: Slot) -> set[str]:
        """What an answer is called in code: as its cell is, or as the functions in its stub are."""
        stubs = (statement for statement in parse(slot.text).statements if statement.stub)
        return {slot.name}.union(*(statement.binds for statement in stubs))

    def _gap(self, slot: Slot) -> range:
        """The positions of the added cells that stand where a missing cell should."""
        before = (self._in[s] for s in reversed(self.template.slots[: slot.index]) if self._in[s])
        start = self.cells.index(cells[0]) + 1 if (cells := next(before, None)) else 0
        stop = start
        while stop < len(self.cells) and not self.cells[stop].slot:
            stop += 1
        return range(start, stop)

    def _recover_answers(self) -> None:
        by_name: list[str] = []
        by_position: list[str] = []
        for name, slot in self.template.answers.items():
            if self._in[slot]:
                continue
            near = [self.cells[at] for at in self._gap(slot)]
            spare = [p for p in [*near, *self.cells] if p.added and p.cell.kind == slot.kind]
            named = []
            if slot.role is Role.ANSWER:
                named = [p for p in spare if self._names_of(slot) & self.parsed(p).binds]
                spare = [p for p in spare if self.parsed(p).binds.isdisjoint(self.template.answers)]
            if found := named or [placed for placed in spare if placed in near]:
                found[0].slot = slot
                self._in[slot].append(found[0])
                (by_name if named else by_position).append(name)
        self.note("Answer cells had lost their labels, and were found by name", by_name)
        self.note("Check these answers, which were found only by their position", by_position)

    def _restore_kinds(self) -> None:
        """One stray key press turns a code cell into Markdown."""
        changed: list[str] = []
        for placed in self.cells:
            if placed.slot and placed.slot.kind == "code" != placed.cell.kind:
                placed.cell = replace(placed.cell, kind="code")
                changed += filter(None, [placed.slot.name])
        self.note("Cells that had been turned into text were run as code", changed)

    def _is_absent(self, problem: str) -> bool:
        """Whether there is no trace of it, as in a notebook from before it was set."""
        answer, graded = self.template.answered_in[problem], self.template.graded[problem]
        return not (self._in[answer] or self._in[graded] or self.answer_cells(answer))

    def _note_damage(self) -> None:
        answers = self.template.answers
        repeated = [name for name, slot in answers.items() if len(self._in[slot]) > 1]
        self.note("Answer cells were duplicated or split, and were read in order", repeated)
        self.note("Not in the notebook, which may be an earlier version of the lesson", self.absent)
        present = {id: s for id, s in self.template.graded.items() if id not in self.absent}
        places = (self.template.answered_in[id] for id in present)
        self.note(
            "Answer cells were missing",
            [s.name for s in places if s.name in answers and not self._in[s]],
        )
        damaged = [
            id
            for id, slot in present.items()
            if slot.role in (Role.CHECK, Role.TESTS) and not self._is_intact(id, self._in[slot])
        ]
        self.note("Check cells were deleted, copied, moved or edited, and were restored", damaged)

    def _is_intact(self, problem: str, checks: list[Placed]) -> bool:
        if len(checks) != 1 or checks[0].edited:
            return False
        answers = self._in[self.template.answered_in[problem]]
        return not answers or self.cells.index(answers[0]) <= self.cells.index(checks[0])

    def _restore_deleted(self) -> None:
        for slot in self.template.slots:
            if not self._in[slot]:
                gap = self._gap(slot)
                placed = Placed(Cell(slot.kind, slot.text), slot, edited=False)
                # The student's own cells come after what they may need, and before their check.
                checks = slot.role in (Role.CHECK, Role.TESTS)
                self.cells.insert(gap.stop if checks else gap.start, placed)
                self._in[slot].append(placed)
            if slot.locked is not None and slot.kind == "code":
                for placed in self._in[slot]:
                    placed.cell, placed.edited = Cell("code", slot.locked), False
