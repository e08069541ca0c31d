"""Whose file is it? Only an id decides; a name can do no more than cast doubt."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass, field
from zipfile import ZipFile

from onequestion_autograde.intake.layouts import Entry, System
from onequestion_autograde.intake.roster import Roster, Student, plain

SAFE_NAME = re.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))\w[\w.@+-]{0,59}(?<!\.)")

Files = tuple[ZipFile, list[Entry]]


class NoMatch(Exception):
    """Why a file belongs to nobody."""


def folder_name(student_id: str) -> str:
    """The id itself where it is safe as a folder's name, or else a safe name unique to it."""
    if SAFE_NAME.fullmatch(student_id):
        return student_id
    digest = hashlib.sha256(student_id.encode()).hexdigest()[:8]
    return re.sub(r"\W+", "_", student_id)[:40] + "-" + digest


def _without_zeros(text: str) -> str:
    """Spreadsheets drop an id's leading zeros."""
    return text.lstrip("0") if text.isdigit() else text


class Matcher:
    def __init__(self, roster: Roster | None) -> None:
        self.roster = roster
        self.by_id = {s.id.casefold(): s for s in roster.students} if roster else {}
        self.by_any_id: dict[str, set[Student]] = defaultdict(set)
        for student in self.by_id.values():
            for key in (student.id, *student.aliases):
                self.by_any_id[_without_zeros(key.casefold())].add(student)
        self.ids = {*self.by_id, *self.by_any_id}

    def student(self, entry: Entry) -> Student:
        if not entry.owner:
            raise NoMatch("its name carries no student id")
        if entry.anonymous or not self.roster:
            student = Student(entry.owner, entry.name)
            return self.by_id.setdefault(entry.owner.casefold(), student)
        if entry.system is System.PLAIN:
            return self._labelled(entry.owner.casefold())
        if entry.owner not in self.by_id:
            raise NoMatch(f"no student on the roster has the {entry.system} id {entry.owner}")
        student = self.by_id[entry.owner]
        if entry.system is System.MOODLE and not _could_be(entry.name, student):
            raise NoMatch(
                f"the roster gives the id {entry.owner} to {student.name or 'someone else'}, "
                "so this may be a group's work or another assignment's"
            )
        return student

    def _labelled(self, label: str) -> Student:
        """The student whose id is the label, or a whole word of it, as in `lee_20417_final`."""
        assert self.roster
        if label in self.by_id and self.roster.system is System.PLAIN:
            return self.by_id[label]
        found = self.by_any_id.get(_without_zeros(label), set())
        if not found:
            # Short numbers are counters, and words without a digit are names.
            words = [w for w in re.split(r"[\s_,()-]+", label) if len(w) > 2 and not w.isalpha()]
            found = set().union(*(self.by_any_id.get(_without_zeros(w), ()) for w in words))
        if len(found) == 1:
            return next(iter(found))
        if found:
            raise NoMatch(f"it could belong to {' or '.join(sorted(s.id for s in found))}")
        raise NoMatch(f"no student on the roster has the id {label}")


def _could_be(name: str, student: Student) -> bool:
    """Moodle puts a group's number where a participant's goes, and the two series overlap."""
    blind = {"participant", *(plain(cell).removesuffix(student.id) for cell in student.cells[:1])}
    if plain(name) in blind or not student.name:
        return plain(name) in blind or not student.cells
    given, listed = ({plain(word) for word in text.split()} for text in (name, student.name))
    return given <= listed or listed <= given or plain(name) == plain(student.name)


@dataclass
class Piles:
    """Files sorted by owner. A student's key is their folder in submitted/."""

    people: dict[str, Student] = field(default_factory=dict)
    latest: dict[str, Files] = field(default_factory=dict)
    strays: dict[str, Files] = field(default_factory=dict)  # by path in the download
    reasons: dict[str, str] = field(default_factory=dict)  # why each stray is one


def sort(downloads: list[Files], matcher: Matcher) -> Piles:
    """Give each student their files from the last download that has any."""
    piles, keys = Piles(), _unmasked(downloads)
    anonymous = bool(downloads) and any(entry.anonymous for entry in downloads[-1][1])
    # While marking is anonymous, nobody can tell who on the roster is missing.
    if matcher.roster and not anonymous:
        piles.people = {keys.get(s.id, folder_name(s.id)): s for s in matcher.roster.students}
    for download, entries in downloads:
        owned = defaultdict(list)
        for entry in entries:
            if entry.anonymous and not anonymous:
                continue  # a download with names has overtaken it
            try:
                student = matcher.student(entry)
            except NoMatch as why:
                piles.reasons[entry.member.filename] = str(why)
                piles.strays[entry.member.filename] = download, [entry]
            else:
                key = keys.get(student.id, folder_name(student.id))
                piles.people[key] = student
                owned[key].append(entry)
        piles.latest.update((key, (download, files)) for key, files in owned.items())
    return piles


def _unmasked(downloads: list[Files]) -> dict[str, str]:
    """Canvas id -> the anonymous id that the same file had, under which its marks are kept."""
    files = [entry for _, entries in downloads for entry in entries if entry.attachment]
    masks = {entry.attachment: entry.owner for entry in files if entry.anonymous}
    named = (entry for entry in files if not entry.anonymous)
    return {entry.owner: masks[entry.attachment] for entry in named if entry.attachment in masks}
