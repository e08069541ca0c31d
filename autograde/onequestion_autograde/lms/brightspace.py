"""Brightspace: `101-55 - Ann Lee - Jan 5, 2027 1159 PM - a.ipynb` and an export in; grades out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from dateutil.parser import parse

from onequestion.lessons.lesson import Lesson

from .assignments import choose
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
    only,
    positions,
    words,
)

if TYPE_CHECKING:
    from ..intake import Collection
    from ..results.marks import Marks

NAME = re.compile(
    r"(?P<owner>\d+)-(?P<folder>\d+) ?- (?P<name>.+?) ?- "
    r"(?P<day>(?:(?! - ).)*?\d{4}(?:(?! - ).)*?),?\s(?P<hour>\d\d?)[_:.h]?(?P<minute>\d\d)"
    r"(?P<half>\s?(?i:[ap]\.?m\.?))?(?: ?- (?P<filename>.+))?"
)
ITEM = re.compile(
    r"(?P<title>(?P<id>.*?)) Points Grade\s*(<.*?MaxPoints:\s*(?P<most>[\d.,]+).*>)?", re.I
)
IDS = ("orgdefinedid", "username")
END = "End-of-Line Indicator"


class Brightspace(System):
    name = "Brightspace"

    def entries(self, files: list[File], lesson: str, roster: Roster | None) -> Iterator[Entry]:
        named = [(file, *found) for file in files if (found := file.find(NAME))]
        numbers = Counter(name for name, _ in {(words(m["name"]), m["owner"]) for _, m, _ in named})
        for file, match, filename in named:
            yield Entry(
                file,
                self,
                match["owner"],
                filename or match[0],
                match["name"],
                namesake=numbers[words(match["name"])] > 1,
                attachment=match["folder"],
                attempt=_attempt(match),
            )
        for file in files if named else ():
            if file.parts[-1] == "index.html" and not file.find(NAME):
                yield Entry(file, self, "", "")

    def columns(self, header: Cells, rows: Sequence[Cells], usual: Columns) -> Columns | None:
        ours = positions(header, "orgdefinedid", "endoflineindicator")
        if (ours or any(map(ITEM.fullmatch, header))) and (ids := positions(header, *IDS)):
            return replace(usual, ids=[*ids, *usual.ids])
        return None

    def student(self, student: Student, header: Cells) -> Student:
        """Some accounts have a username and no OrgDefinedId."""
        return replace(student, id=student.id or next(iter(student.aliases), ""))

    def owners(self, entry: Entry, roster: Roster | None) -> tuple[Entry, list[Student]]:
        """The leading number is in no export, so a name must decide, if it is one person's."""
        if not roster:
            return super().owners(entry, roster)
        *ids, name = entry.name.split(" - ")  # some sites put a student's number first
        if found := [student for each in ids for student in roster.with_id(each, aliases=True)]:
            return entry, [only(found, "")]
        if roster.system is not self:  # the instructor's own list may have the leading number
            listed = roster.with_id(entry.owner, aliases=True)
            if found := [each for each in listed if words(each.name) in (words(name), set())]:
                return entry, [only(found, "")]
        if not any(student.name for student in roster.students):
            raise NoMatch("the roster has no names; export it with First Name and Last Name")
        student = only(roster.with_name(name), f"the name {name}")
        if entry.namesake:
            raise NoMatch(f"two people in the download have the name {name}")
        return entry, [student]

    def grades(self, lesson: Lesson, marks: "Marks", collection: "Collection") -> Upload:
        if not (export := self.export(collection)):
            raise CannotUpload("only the export from Grades has the ids. Give it as --roster.")
        column = choose(export, ITEM, lesson, collection.column)
        title = column[1][0] if column else f"{collection.column or lesson.name} Points Grade"
        stated = number(column[1]["most"] or "") if column else None
        most = stated or marks.most
        said = f"Brightspace item {title!r}, out of {most:g}."
        if not stated:
            said += f" The export gives no maximum for it, so see that Brightspace's is {most:g}."
        ids = sorted(positions(export.header, *IDS))
        rows = [
            [*(student.cells[index].strip() for index in ids), mark, "#"]
            for key, student in collection.people.items()
            if (mark := marks.scaled(key, most))
        ]
        return Upload([*(export.header[index] for index in ids), title, END], rows, said)

    def addresses(self, collection: "Collection") -> dict[str, str]:
        """Add Feedback Files delivers by the downloaded name."""
        found = {key: entry.file.find(NAME) for key, entry in collection.receipts.items()}
        return {key: f"{_prefix(each[0])} - " for key, each in found.items() if each}


def _prefix(match: re.Match[str]) -> str:
    return match[0][: max(match.end("minute"), match.end("half"))]


def _attempt(match: re.Match[str]) -> tuple[int, ...]:
    """Dates that cannot be read all count as one attempt, so that no file is passed over."""
    try:
        time = f"{match['hour']}:{match['minute']}{match['half'] or ''}"
        return parse(f"{match['day']} {time}").timetuple()[:5]
    except (ValueError, OverflowError):
        return ()
