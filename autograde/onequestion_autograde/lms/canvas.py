"""Canvas: `lee_101_9001_a.ipynb` and the gradebook's export in; one column and feedback out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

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
    plain,
    positions,
    words,
)

if TYPE_CHECKING:
    from ..intake import Collection
    from ..results.marks import Marks

NAME = re.compile(
    r"(?:(?P<name>.*?)_)??(?P<late>(?i:late)_)?(?P<owner>anon_[A-Za-z0-9]{5}|(?<=_)[1-9]\d*)"
    r"_(?:(?P<attachment>[1-9]\d*)_(?P<filename>.+)|(?P<page>text|link)\.html)"
)
GROUP_DIGITS = 2  # a longer number is taken for a user's id, not the end of a group's name
IDENTITY = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
ASSIGNMENT = re.compile(
    r"(?!(?i:.*(current|final|override) (score|points|grade)))(?P<title>.*) \((?P<id>\d+)\)"
)
NOT_OURS_TO_CHANGE = ("ex", "na")  # excused, or not assigned to this student
GROUPS = (
    " This looks like group work, which comes under one member's id. The others show here as "
    "missing, but Canvas gives them the same mark and page."
)


class Canvas(System):
    name = "Canvas"

    def entries(self, files: list[File], lesson: str, roster: Roster | None) -> Iterator[Entry]:
        named = [(file, *found) for file in files if (found := file.find(NAME))]
        if 2 * len(named) < len(files):  # a student may put two numbers in a name, too
            return
        for file, match, filename in named:
            yield Entry(
                file,
                self,
                match["owner"],
                filename or f"{match['page']}.html",
                match["name"] or "",
                late=bool(match["late"]),
                anonymous=match["owner"].startswith("anon_"),
                attachment=match["attachment"] or "",
            )

    def columns(self, header: Cells, rows: Sequence[Cells], usual: Columns) -> Columns | None:
        bare = positions(header, "student", "id", "section") == [0, 1, 2]
        if len(positions(header, "id", "section")) == 2 and (
            positions(header, "sisloginid")
            or any(map(_is_points_possible, rows[:3]))
            or (bare and all(row[1].strip().isdigit() for row in rows))
        ):
            return replace(usual, ids=[*positions(header, "id"), *usual.ids])
        return None

    def student(self, student: Student, header: Cells) -> Student | None:
        if _is_points_possible(student.cells) or not (student.id or student.name):
            return None
        # Student View's account has no SIS id, and a digest for a login in any language.
        cells = dict(zip(map(plain, header), map(str.strip, student.cells)))
        if not cells.get("sisuserid") and (
            words(student.name) == {"test", "student"}
            or re.fullmatch("[0-9a-f]{40}", cells.get("sisloginid", ""))
        ):
            return None
        if not (match := re.fullmatch(r"\D*(\d+)(?:[.,]0+)?|", student.id)):
            raise ValueError(f"{student.id!r} is not a Canvas id. Download it again.")
        return replace(student, id=match[1] or "")

    def owners(self, entry: Entry, roster: Roster | None) -> tuple[Entry, list[Student]]:
        possible = [each for each in _readings(entry) if not roster or roster.with_id(each.owner)]
        if len(possible) > 1:
            ids = " or ".join(each.owner for each in possible)
            raise NoMatch(f"its name can be read with the Canvas id {ids}")
        if entry.name in ("studenttest", "teststudent") and not (roster and possible):
            raise NoMatch("it is from Canvas's Test Student")
        return super().owners(
            possible[0] if possible else entry, None if entry.anonymous else roster
        )

    def grades(self, lesson: Lesson, marks: "Marks", collection: "Collection") -> Upload:
        if any(receipt.anonymous for receipt in collection.receipts.values()):
            raise CannotUpload("Canvas imports no marks for an assignment while it is anonymous.")
        export = self.export(collection)
        column = export and choose(export, ASSIGNMENT, lesson, collection.column)
        if export and column:
            title, most = column[1][0], _points_possible(export, column[0])
            said = f"Canvas column {title!r}, out of {most:g}."
        elif collection.column:
            raise CannotUpload("--column needs Canvas's gradebook export as --roster.")
        else:
            title, most = lesson.name, marks.most
            said = (
                f"Canvas will make an assignment {title!r}, out of {most:g}. To fill one that "
                "exists, give a gradebook export that has its column as --roster."
            )
        # Canvas sets an assignment's maximum from this row, and leaves it alone if it is empty.
        rows = [["    Points Possible", "", "", "", "", "" if column else f"{most:g}"]]
        for key, student in collection.people.items():
            mark, receipt = marks.scaled(key, most), collection.receipts.get(key)
            held = student.cells[column[0]].strip() if column else ""
            # An empty cell erases what Canvas holds. That may be the mark of a whole group, whose
            # work comes under one member's id, so whoever has no work here gets no row either.
            if plain(held) in NOT_OURS_TO_CHANGE or (not mark and (held or key in marks.missing)):
                continue
            if export:
                cells = dict(zip(map(plain, export.header), student.cells))
                others = [cells.get(plain(heading), "").strip() for heading in IDENTITY[2:]]
                rows.append([student.name, student.id, *others, mark])
            elif receipt and receipt.system is self:  # else Canvas does not know the id
                rows.append([student.name, receipt.owner, "", "", "", mark])
        grouped = export and self._in_groups(collection)
        return Upload([*IDENTITY, title], rows, said + GROUPS if grouped else said)

    def addresses(self, collection: "Collection") -> dict[str, str]:
        files = {key: receipt for key, receipt in collection.receipts.items() if receipt.attachment}
        if not files:
            raise CannotUpload("Canvas returns pages only to the files of its own download.")
        if max(Counter(file.attachment for file in files.values()).values()) > 1:
            raise CannotUpload(
                "the members of these groups are graded one by one, but Canvas would show each "
                "member's page to the whole group. Return the pages in feedback/ another way."
            )
        # Canvas takes the first two numbers in a name for the ids, so the name may hold no other.
        return {
            key: "_".join([*_unnumbered(file.name), file.owner, file.attachment, ""])
            for key, file in files.items()
        }

    def _in_groups(self, collection: "Collection") -> bool:
        """Canvas names a group's file after the group, so most files bear no student's name."""
        others = [
            sorted(plain(receipt.name)) != sorted(plain(collection.people[key].name))
            for key, receipt in collection.receipts.items()
            if receipt.system is self
        ]
        return 2 * sum(others) > len(others)


def _readings(entry: Entry) -> list[Entry]:
    """`team_1_101_9001_a.ipynb` is user 1's `9001_a.ipynb`, or user 101's for the group team_1."""
    shifted = re.fullmatch(r"([1-9]\d*)_(.+)", entry.filename)
    if not shifted or not entry.attachment or entry.late or len(entry.owner) > GROUP_DIGITS:
        return [entry]
    name, owner = f"{entry.name}_{entry.owner}", entry.attachment
    return [
        entry,
        replace(entry, owner=owner, filename=shifted[2], name=name, attachment=shifted[1]),
    ]


def _unnumbered(name: str) -> list[str]:
    return [word for word in name.split("_") if word and not word.isdigit()]


def _is_points_possible(row: Cells) -> bool:
    return "pointspossible" in map(plain, row)


def _points_possible(export: Roster, index: int) -> float:
    for row in filter(_is_points_possible, export.preamble):
        if most := number(row[index]):
            return most
    raise CannotUpload(
        f"the roster gives {export.header[index]!r} no Points Possible, so its scale is unknown."
    )
