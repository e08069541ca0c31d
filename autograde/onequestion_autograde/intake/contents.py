"""Which lesson does a download hold?"""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

from onequestion.exercises import find, lessons
from onequestion.lessons.lesson import Lesson
from onequestion.paths import SOLUTIONS

from ..errors import UsageError
from ..lms.system import Entry
from . import archive

SAMPLE = 20  # notebooks read
ENOUGH = 5  # fewer than this may all be students' own slips
PROBLEM = re.compile(r'(?:check\(\\|"grade_id":\s*)"([\w-]+)')


def check(download: ZipFile, label: str, found: list[Entry], class_dir: Path, lesson: str) -> None:
    """Refuse a download that is plainly not this lesson's submissions."""
    if not found:
        raise UsageError(f"{label} holds no files.")
    if not any(e.file.is_work or re.search(r"(text|link)\.html", e.filename) for e in found):
        raise UsageError(f"{label} holds no notebooks, so it is not a download of submissions.")
    counts = votes(download, label, class_dir)
    if counts.total() >= ENOUGH and counts[lesson] * ENOUGH < max(counts.values()):
        raise UsageError(f"{label} holds work on {counts.most_common(1)[0][0]}, not on {lesson}.")


def votes(download: ZipFile, label: str, class_dir: Path) -> Counter[str]:
    """For each lesson, how many of the first notebooks have any of its problems."""
    homes, counts = _homes(class_dir), Counter[str]()
    work = [file.member for file in archive.listing(download, label) if file.is_work]
    for member in [each for each in work if each.file_size <= archive.LARGEST_SUBMISSION][:SAMPLE]:
        with suppress(UsageError):  # reported when it is unpacked
            problems = PROBLEM.findall(archive.read(download, member).decode(errors="replace"))
            counts.update({lesson for problem in problems for lesson in homes.get(problem, ())})
    return counts


def _homes(class_dir: Path) -> dict[str, set[str]]:
    """The lessons that set each problem: the class's own, or failing those the package's."""
    own = defaultdict(set)
    for path in class_dir.glob("source/*/*.ipynb"):
        with suppress(ValueError):  # reported when that lesson is graded
            for problem in Lesson.read(path.parent.name, [path], find).points:
                own[problem].add(path.parent.name)
    return {p: {name} for name, lesson in lessons(SOLUTIONS).items() for p in lesson.points} | own
