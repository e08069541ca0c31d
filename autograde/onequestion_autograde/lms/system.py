"""What the grader asks of a learning management system, and the records that pass between them."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal
from zipfile import ZipInfo

from onequestion.lessons.lesson import Lesson

from ..ids import identity

if TYPE_CHECKING:
    from ..intake import Collection
    from ..results.marks import Marks

Cells = Sequence[str]


class NoMatch(Exception):
    """Why a file belongs to nobody."""


class CannotUpload(Exception):
    """Why a file for the LMS cannot be written safely."""


@dataclass(frozen=True)
class File:
    """One file of a download."""

    member: ZipInfo
    parts: tuple[str, ...]  # its folders and its name
    is_work: bool  # a notebook, whatever it is called, or a zip

    def find(self, pattern: re.Pattern[str]) -> tuple[re.Match[str], str] | None:
        """The match of its name or a folder's, and the name that the student gave the file."""
        for depth, part in enumerate(self.parts, 1):
            if match := pattern.fullmatch(part):
                return match, self.parts[-1] if depth < len(self.parts) else match["filename"] or ""
        return None


@dataclass(frozen=True)
class Entry:
    """What a file's name says. `owner` is empty when it does not say whose the file is."""

    file: File
    system: "System"
    owner: str
    filename: str  # empty for the system's own paperwork
    name: str = ""
    late: bool = False
    anonymous: bool = False
    namesake: bool = False  # the download has this name under another id too
    attachment: str = ""  # the system's id for the file, or for where it was handed in
    attempt: tuple[
        int, ...
    ] = ()  # its time, in no known zone: good only for putting attempts in order


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    cells: tuple[str, ...] = ()  # the student's row of the roster
    aliases: tuple[str, ...] = ()  # other ids in that row, such as a login
    group: str = ""  # whose submission they share
    late: bool = False
    draft: bool = False


@dataclass(frozen=True)
class Roster:
    system: "System"
    students: list[Student]
    header: list[str] = field(default_factory=list)
    preamble: list[list[str]] = field(default_factory=list)  # rows that are no student's

    def with_id(self, text: str, aliases: bool = False) -> list[Student]:
        """Those whose id this is, however it is spelt. Of `007` and `7`, the exact one wins."""
        found = self._by_id.get(identity(text), [])
        found = [student for student in found if aliases or identity(student.id) == identity(text)]
        if len({identity(student.id) for student in found}) == 1 < len(found):
            return [s for s in found if s.id.casefold() == text.casefold()] or found
        return found

    def with_name(self, name: str) -> list[Student]:
        return self._by_name.get(words(name), []) if words(name) else []

    def in_group(self, name: str) -> list[Student]:
        """The members of the group that has this name in a download."""
        return self._by_group.get(self.system.in_download(name), [])

    @cached_property
    def _by_id(self) -> dict[str, list[Student]]:
        pairs = ((key, s) for s in self.students for key in {*map(identity, (s.id, *s.aliases))})
        return _index(pairs)

    @cached_property
    def _by_name(self) -> dict[object, list[Student]]:
        return _index((words(student.name), student) for student in self.students)

    @cached_property
    def _by_group(self) -> dict[str, list[Student]]:
        return _index((self.system.in_download(s.group), s) for s in self.students if s.group)


@dataclass(frozen=True)
class Columns:
    """Where a roster keeps what, by position."""

    ids: list[int]  # a student's own id is the first of these
    names: list[int]


@dataclass(frozen=True)
class Upload:
    """A grades file, and a sentence on where its marks will go."""

    header: Cells
    rows: list[list[str]]
    said: str


class System:
    """A system need define only what it does differently."""

    name: str
    numbers_afresh = False  # are people's ids different for each assignment?
    quoting: Literal[0, 1] = csv.QUOTE_MINIMAL
    verbatim: Container[str] = ()  # headings whose cells must go back exactly as they came

    def entries(self, files: list[File], lesson: str, roster: Roster | None) -> Iterator[Entry]:
        """The files that are named as this system names them."""
        raise NotImplementedError

    def columns(self, header: Cells, rows: Sequence[Cells], usual: Columns) -> Columns | None:
        """None unless this system wrote the table. `usual` is what its headings suggest."""
        raise NotImplementedError

    def student(self, student: Student, header: Cells) -> Student | None:
        """A row of the roster as this system means it; None if it is no student's."""
        return student

    def in_download(self, group: str) -> str:
        """A group's name as a download gives it."""
        return group

    def owners(self, entry: Entry, roster: Roster | None) -> tuple[Entry, list[Student]]:
        """The entry as it is to be read, and whose work it is. Raises NoMatch."""
        if not entry.owner:
            raise NoMatch("its name carries no student id")
        if not roster:
            return entry, [Student(entry.owner, entry.name)]
        return entry, [only(self.candidates(entry, roster), f"the id {entry.owner}")]

    def candidates(self, entry: Entry, roster: Roster) -> list[Student]:
        return roster.with_id(entry.owner)

    def grades(self, lesson: Lesson, marks: "Marks", collection: "Collection") -> Upload | None:
        """The file to import, if the system takes one. Raises CannotUpload."""
        return None

    def addresses(self, collection: "Collection") -> dict[str, str]:
        """How each student's page must begin its name in feedback.zip. Raises CannotUpload."""
        raise NotImplementedError

    def export(self, collection: "Collection") -> Roster | None:
        """The roster, if it is this system's own."""
        roster = collection.roster
        return roster if roster and roster.system is self else None


def only(students: list[Student], what: str) -> Student:
    if len(students) > 1:
        raise NoMatch(f"it could belong to {' or '.join(sorted(s.id for s in students))}")
    if not students:
        raise NoMatch(f"no student on the roster has {what}")
    return students[0]


def plain(text: str) -> str:
    """Text without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", text.casefold())


def words(name: str) -> frozenset[str]:
    """A name in any order, without case, accents or punctuation."""
    parts = re.split(r"[\s,_-]+", unicodedata.normalize("NFKD", name))
    return frozenset(filter(None, map(plain, parts)))


def number(cell: str) -> float | None:
    """The value of `8.5`, `8,50` or `1.000,00`. An LMS always writes its decimals."""
    match = re.fullmatch(r"(\d[\d., \xa0]*?)(?:[.,](\d+))?", cell.strip())
    return float(f"{plain(match[1])}.{match[2] or 0}") if match else None


def positions(header: Cells, *headings: str) -> list[int]:
    """Where those of these headings are that the header has. They are as `plain` leaves them."""
    found = [plain(cell) for cell in header]
    return [found.index(heading) for heading in headings if heading in found]


def _index(pairs: Iterable[tuple[object, Student]]) -> dict:
    index = defaultdict(list)
    for key, student in pairs:
        index[key].append(student)
    return index
