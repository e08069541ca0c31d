"""A class folder: an ordinary nbgrader course, with a secret seed beside its configuration."""

import re
import secrets
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from onequestion import exercises
from onequestion.lessons.lesson import Lesson
from onequestion.marking.problems import Problem
from onequestion.paths import SECRET_FILE, SOLUTIONS

from ..errors import UsageError

CONFIG_FILE = "nbgrader_config.py"
CONFIG = """\
from pathlib import Path

from onequestion_autograde.build import RELEASE_STEPS

c = get_config()
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "{course_id}"
c.GenerateAssignment.preprocessors = RELEASE_STEPS

# Without these, nbgrader runs students' code unconfined and trusts what it prints.
c.Autograde.sanitize_preprocessors = ["onequestion_autograde.plugins.MarkSubmission"]
c.Autograde.autograde_preprocessors = []
c.Autograde.exporter_class = "onequestion_autograde.plugins.SubmissionExporter"
c.Autograde.pre_convert_hook = "onequestion_autograde.plugins.restore_name"
c.GenerateFeedback.exporter_class = "onequestion_autograde.plugins.FeedbackExporter"

# Give late work no points:
# c.LateSubmissionPlugin.penalty_method = "zero"
# Or take off a share of the score for each day that has begun:
# c.AssignLatePenalties.plugin_class = "onequestion_autograde.late.PenaltyByDay"
# c.PenaltyByDay.percent = 10

# Hand work out and in through a folder that everyone can write to:
# c.Exchange.root = "/srv/nbgrader/exchange"
"""


class Classroom:
    """Where things are in a class folder."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.config_file = self.root / CONFIG_FILE
        if not self.config_file.is_file():
            raise UsageError(
                f"{root} is not a class folder. Name the folder first, or `.` if you are in it; "
                "`onequestion-teach init` makes one."
            )
        self.exercises = self.root / "exercises"
        self.declarations = exercises.use(self.exercises)

    @property
    def secret(self) -> str:
        path = self.root / SECRET_FILE
        if path.is_file() and (secret := path.read_bytes().strip()):
            return secret.decode(errors="replace")
        raise UsageError(f"{path} is missing or empty. Restore it, or write any long random text.")

    def sources(self, lesson: str) -> list[Path]:
        """A lesson's notebooks, with the model answers. Ours have one, named after the lesson."""
        found = (self.root / "source" / lesson).glob("*.ipynb")
        return sorted(path for path in found if not path.name.startswith("."))

    def source(self, lesson: str) -> Path:
        """The first of `sources`, or where it would be."""
        return next(iter(self.sources(lesson)), self.root / "source" / lesson / f"{lesson}.ipynb")

    def folder(self, step: str, student: str, lesson: str) -> Path:
        return self.root.joinpath(step, student, lesson)

    def lessons(self) -> list[str]:
        """The name of every lesson in `source/`, in order."""
        names = (folder.name for folder in (self.root / "source").glob("[!.]*"))
        return sorted(name for name in names if self.sources(name))

    def lesson(self, name: str) -> Lesson:
        name = self.lesson_named(name)
        try:
            return Lesson.read(name, self.sources(name), _find)
        except ValueError as error:
            raise UsageError(str(error)) from error

    def lesson_named(self, name: str) -> str:
        """Takes `3` and `03_one_question.ipynb` as well as `03_one_question`."""
        names = self.lessons()
        if (plain := Path(name).name.removesuffix(".ipynb")) in names:
            return plain
        numbered = [n for n in names if name.isdecimal() and re.match(rf"0*{int(name)}(?!\d)", n)]
        if len(numbered) == 1:
            return numbered[0]
        if numbered:
            raise UsageError(f"Lesson {name} could be {' or '.join(numbered)}. Give its name.")
        raise UsageError(f"This class has no lesson {name}. It has {', '.join(names)}.")

    def versions(self, lesson: str) -> list[Lesson]:
        """The lesson as students received it each time, oldest first, without model answers."""
        self.keep_release(lesson)
        return [
            Lesson.read(lesson, sorted(folder.glob("*.ipynb")), _find)
            for folder in self._kept(lesson)
        ]

    def keep_release(self, lesson: str) -> None:
        """Copy the notebooks in `release/` to `versions/`, unless they are the latest there."""
        kept, released = self._kept(lesson), _notebooks_in(self.root / "release" / lesson)
        if released and not (kept and _notebooks_in(kept[-1]) == released):
            folder = self.root / "versions" / lesson / str(int(kept[-1].name) + 1 if kept else 1)
            draft = folder.with_name(f"draft-{secrets.token_hex(4)}")
            draft.mkdir(parents=True)
            for name, content in released.items():
                (draft / name).write_bytes(content)
            draft.rename(folder)

    def _kept(self, lesson: str) -> list[Path]:
        folders = (self.root / "versions" / lesson).glob("*")
        return sorted((f for f in folders if f.name.isdecimal()), key=lambda f: int(f.name))

    def submitters(self, lesson: str) -> list[str]:
        folders = (self.root / "submitted").glob(f"*/{lesson}")
        return sorted(folder.parent.name for folder in folders if folder.is_dir())

    @contextmanager
    def one_grader(self) -> Iterator[None]:
        """Take turns with other graders. The system frees the lock if its holder is killed."""
        lock = FileLock(self.root / ".grading.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            print("Waiting for another grader to finish with this class.", file=sys.stderr)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()


def _find(id: str) -> Problem:
    try:
        return exercises.find(id)
    except ImportError as error:
        raise UsageError(str(error)) from error


def _notebooks_in(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}


def init(class_dir: Path, only: Sequence[str] | None = None) -> None:
    """Make a class folder, with every lesson generated, or `only` those named."""
    if class_dir.exists() and (not class_dir.is_dir() or any(class_dir.iterdir())):
        raise UsageError(
            f"{class_dir} already exists, and was left as it is. End the command with the name "
            "of a new folder."
        )
    root = class_dir.resolve()
    if odd := re.search(r"[\[*?%]", str(root)):
        raise UsageError(f"nbgrader cannot work in {root}, because the path holds {odd[0]}.")
    from .settings import Settings  # nbgrader is slow to import, and only now needed

    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    (root / "submitted").mkdir()
    (root / "exercises").mkdir()
    (root / SECRET_FILE).touch(mode=0o600)
    (root / SECRET_FILE).write_text(secrets.token_hex(32) + "\n", encoding="utf-8")
    # A class made inside a clone must not be committed with it.
    (root / ".gitignore").write_text("*\n", encoding="utf-8")
    course_id = re.sub(r"[^\w.-]+", "-", root.name)
    (root / CONFIG_FILE).write_text(CONFIG.format(course_id=course_id), encoding="utf-8")
    classroom = Classroom(root)
    for lesson in only or exercises.lessons(SOLUTIONS):
        classroom.source(lesson).parent.mkdir(parents=True)
        shutil.copyfile(SOLUTIONS / f"{lesson}.ipynb", classroom.source(lesson))
    Settings(classroom.config_file).generate_new_class()
