"""Moodle: `Ann Lee_701_assignsubmission_file/` and the worksheet in; both filled in and out."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from onequestion.lessons.lesson import Lesson

from .system import (
    CannotUpload,
    Cells,
    Columns,
    Entry,
    File,
    NoMatch,
    Roster,
    Student,
    System,
    Upload,
    number,
    plain,
    positions,
    words,
)

if TYPE_CHECKING:
    from ..intake import Collection
    from ..results.marks import Marks

NAME = re.compile(
    r"(?P<name>.*?)(?:_(?P<owner>\d+))?_assignsubmission_[a-z]+(?:_(?P<filename>.*))?"
)
PARTICIPANT = re.compile(r"(\D*)(\d+)(?:[.,]0+)?")
TIME_OR_NEVER = re.compile(r"\d[:.h]\d\d|^-$")
# A worksheet is in its reader's language.
GROUP = re.compile(r"gr(ou|oe|u)pp?[aeo]?")
STATUS = re.compile(r"status|statut|estado|stato")
DRAFT = re.compile(r"draft|entwurf|brouillon|borrador|bozza|rascunho|concept", re.I)
LATE = re.compile(r"\b(late|laat|spät|verspätet|retard|retraso|tarde|ritardo|atras)", re.I)
# Moodle looks for these letter for letter.
SPELLING = {plain(name): name for name in ("Identifier", "Grade", "Last modified (grade)")}


class Moodle(System):
    name = "Moodle"
    numbers_afresh = True
    verbatim = ("feedbackcomments",)  # Moodle saves any that differ from its own

    def entries(self, files: list[File], lesson: str, roster: Roster | None) -> Iterator[Entry]:
        named = [(file, *found) for file in files if (found := file.find(NAME))]
        numbers = Counter(name for name, _ in {m.group("name", "owner") for _, m, _ in named})
        for file, match, filename in named:
            name, owner = match["name"].replace("_", " "), match["owner"] or ""
            shared = numbers[match["name"]] > 1
            yield Entry(file, self, owner, filename or match[0], name, namesake=shared)

    def columns(self, header: Cells, rows: Sequence[Cells], usual: Columns) -> Columns | None:
        if len(positions(header, "identifier", "grade")) == 2:
            return replace(usual, ids=[*positions(header, "identifier"), *usual.ids])
        # In another language it is known by its shape: a word before each id, a maximum, a time.
        matches = [PARTICIPANT.fullmatch(row[0].strip()) for row in rows]
        prefixes = {match[1] if match else "" for match in matches}
        if len(header) < 6 or PARTICIPANT.fullmatch(plain(header[0])) or len(prefixes) != 1:
            return None
        timed = all(any(map(TIME_OR_NEVER.search, row[4:])) for row in rows)
        if all(prefixes) and timed and (maximum := _maximum_column(rows)):
            return Columns([0, *usual.ids], [1] if maximum > 3 else [])  # else marking is blind
        return None

    def student(self, student: Student, header: Cells) -> Student:
        match = PARTICIPANT.fullmatch(student.id)
        if student.id and not match:
            raise ValueError(f"{student.id!r} is not a Moodle id. Download it again.")
        cells = list(zip(map(plain, header), student.cells))
        groups = [cell for heading, cell in cells if GROUP.fullmatch(heading)]
        status = " ".join(cell for heading, cell in cells if STATUS.fullmatch(heading))
        return replace(
            student,
            id=match[2] if match else "",
            group=groups[-1] if groups else "",
            late=bool(LATE.search(status)),
            draft=bool(DRAFT.search(status)),
        )

    def in_download(self, group: str) -> str:
        """Moodle takes some characters out of a file's name. `&` leaves `amp;` behind."""
        kept = re.sub(r"""amp;|[&<>"`|':\\/]""", "", unicodedata.normalize("NFC", group))
        return " ".join(kept.replace("_", " ").split())

    def owners(self, entry: Entry, roster: Roster | None) -> tuple[Entry, list[Student]]:
        # The worksheet gives a group's name and not its id.
        if roster and (members := roster.in_group(entry.name)):
            if entry.namesake or len({member.group for member in members}) > 1:
                raise NoMatch(f"two groups have the name {entry.name} in a download; rename both")
            return entry, members
        if roster and entry.owner and not self.candidates(entry, roster):
            raise NoMatch(
                f"the roster has no participant {entry.owner} of this name, and no such group in "
                "a column headed Group"
            )
        return super().owners(entry, roster)

    def candidates(self, entry: Entry, roster: Roster) -> list[Student]:
        return [each for each in roster.with_id(entry.owner) if self._could_be(entry.name, each)]

    def _could_be(self, name: str, student: Student) -> bool:
        """Moodle puts a group's number where a participant's goes, and the two series overlap."""
        if student.group:  # before Moodle 4.1, each member has a folder named `Group-Student`
            name = self.in_download(name).removeprefix(f"{self.in_download(student.group)}-")
        blind = {"participant", *(plain(c).removesuffix(student.id) for c in student.cells[:1])}
        if plain(name) in blind or not student.name:
            return plain(name) in blind
        given, listed = words(name), words(student.name)
        return given <= listed or listed <= given or plain(name) == plain(student.name)

    def grades(self, lesson: Lesson, marks: "Marks", collection: "Collection") -> Upload:
        sheet = self._worksheet(collection, "the assignment's scale")
        grade, most = _scale(sheet)
        # Moodle skips a grade that is empty, and one that extra credit takes past the maximum.
        rows = []
        for key, student in collection.people.items():
            mark = "" if student.draft else marks.scaled(key, most, cap=True)
            rows.append([*student.cells[:grade], mark, *student.cells[grade + 1 :]])
        said = (
            f"Moodle column {sheet.header[grade]!r}, out of {most:g}. Upload it before "
            "feedback.zip, or Moodle will skip its grades."
        )
        return Upload([SPELLING.get(plain(cell), cell) for cell in sheet.header], rows, said)

    def addresses(self, collection: "Collection") -> dict[str, str]:
        self._worksheet(collection, "a student's number from a group's, so pages could go astray")
        return {
            key: f"{_label(student.name)}_{student.id}_assignsubmission_file_"
            for key, student in collection.people.items()
        }

    def _worksheet(self, collection: "Collection", tells: str) -> Roster:
        if sheet := self.export(collection):
            return sheet
        raise CannotUpload(
            f"only the worksheet tells {tells}. In the assignment, choose Download grading "
            "worksheet, and give it as --roster before you mark by hand."
        )


def _label(name: str) -> str:
    """An underscore or a slash would move the number from where Moodle looks for it."""
    return " ".join(re.findall(r"[^\W_]+", name)) or "Participant"


def _maximum_column(rows: Sequence[Cells]) -> int | None:
    """`Maximum Grade` in any language: one number throughout, right of the grades."""
    for index in reversed(range(3, len(rows[0]) - 2)):
        values = {number(row[index]) for row in rows}
        grades = (row[index - 1] for row in rows if row[index - 1].strip())
        if len(values) == 1 and all(values) and None not in map(number, grades):
            return index
    return None


def _scale(sheet: Roster) -> tuple[int, float]:
    """The column for grades, and what they are out of."""
    header, rows = sheet.header, [student.cells for student in sheet.students]
    maximum = next(iter(positions(header, "maximumgrade")), None) or _maximum_column(rows)
    values = {number(row[maximum]) for row in rows} if maximum else set()
    if not maximum or positions(header, "scale") or len(values) != 1 or not (most := values.pop()):
        raise CannotUpload("the worksheet has no one Maximum Grade. Is it graded in points?")
    return next(iter(positions(header, "grade")), maximum - 1), most
