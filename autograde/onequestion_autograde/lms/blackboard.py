"""Blackboard: `Title_ann_attempt_2027-01-05-23-59-00_a.ipynb` and an export in; grades out."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os.path import commonprefix
from typing import TYPE_CHECKING

from onequestion.lessons.lesson import Lesson

from .assignments import choose
from .system import (
    CannotUpload,
    Cells,
    Columns,
    Entry,
    File,
    Roster,
    Student,
    System,
    Upload,
    number,
    positions,
)

if TYPE_CHECKING:
    from ..intake import Collection
    from ..results.marks import Marks

NAME = re.compile(
    r"(?P<head>[^_]*_.+?)_(?i:attempt|intento|tentativ[aeo]|versuch|poging)_"
    r"(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<filename>.+)|\.txt)?"
)
# A total is "up to" its points, and text, letters and percentages are not points.
ITEM = re.compile(
    r"(?P<title>.*?) ?\[[^\]:]*: *(?P<most>[\d.,]+)(?![\d.,]| (?i:text|letter|percent|complete))"
    r"[^\]]*\] *\|(?P<id>\d+)"
)


class Blackboard(System):
    name = "Blackboard"
    quoting = csv.QUOTE_ALL

    def entries(self, files: list[File], lesson: str, roster: Roster | None) -> Iterator[Entry]:
        named = [(file, *found) for file in files if (found := file.find(NAME))]
        usernames = _usernames({match["head"] for _, match, _ in named}, roster)
        with_files = {match["head"] for _, match, filename in named if filename}
        for file, match, filename in named:
            # A receipt is not coursework, but holds whatever was typed in place of a file.
            filename = filename or ("" if match["head"] in with_files else "receipt.txt")
            attempt = tuple(map(int, match["time"].split("-")))
            yield Entry(file, self, usernames[match["head"]], filename, attempt=attempt)

    def columns(self, header: Cells, rows: Sequence[Cells], usual: Columns) -> Columns | None:
        graded = any(re.search(r"\] *\|\d+$", cell.strip()) for cell in header)
        if ids := positions(header, "username"):
            ours = graded or len(positions(header, "lastaccess", "availability")) == 2
            return replace(usual, ids=[*ids, *usual.ids]) if ours else None
        # In any language it begins with the last name, the first name and the username.
        return Columns([2], [1, 0]) if graded and len(header) > 3 and not usual.names else None

    def candidates(self, entry: Entry, roster: Roster) -> list[Student]:
        return roster.with_id(entry.owner, aliases=roster.system is not self)

    def grades(self, lesson: Lesson, marks: "Marks", collection: "Collection") -> Upload:
        export = self.export(collection)
        column = export and choose(export, ITEM, lesson, collection.column)
        if not export or not column or not (most := number(column[1]["most"])):
            raise CannotUpload(
                "Blackboard knows a column by its number. Download the grades with this "
                "assignment's column, shown as a score, and give that file as --roster."
            )
        [username] = positions(export.header, "username") or [2]
        names = positions(export.header, "lastname", "firstname") if username else []
        rows = []
        for key, student in collection.people.items():
            if mark := marks.scaled(key, most):
                # A spreadsheet may have respelt the export's usernames, but not the download's.
                receipt = collection.receipts.get(key)
                spelt = receipt.owner if receipt and receipt.system is self else student.id
                rows.append([*(student.cells[index].strip() for index in names), spelt, mark])
        header = [export.header[index] for index in (*names, username, column[0])]
        return Upload(header, rows, f"Blackboard column {header[-1]!r}, out of {most:g}.")

    def addresses(self, collection: "Collection") -> dict[str, str]:
        raise CannotUpload("Blackboard takes none. Return the pages in feedback/ another way.")


def _usernames(heads: set[str], roster: Roster | None) -> dict[str, str]:
    """Split each `title_username`. Both may hold underscores, but all have the same title."""
    shared = commonprefix([head.split("_")[:-1] for head in heads])
    splits = [
        {head: head.split("_", length)[-1] for head in heads}
        for length in range(1, max(len(shared), 1) + 1)
    ]
    if not roster:
        return splits[-1]
    return max(splits, key=lambda s: sum(bool(roster.with_id(u, aliases=True)) for u in s.values()))
