"""`onequestion-teach gradescope`: the zip that makes Gradescope mark a lesson as `grade` does."""

import json
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path
from tempfile import TemporaryDirectory

from onequestion.lessons.lesson import Lesson
from onequestion.marking.problems import Written
from onequestion.paths import COURSE, SECRET_FILE

from ..classroom.folder import CONFIG_FILE, Classroom
from ..classroom.settings import Settings
from ..drafts import replacing
from ..gradebook.book import LessonBook, open_gradebook
from ..handout.library import Files, library, read_folder
from ..release.shipping import ship_declarations
from ..submission.scheme import scheme_of
from .run import LOCKED

HERE = Path(__file__).parent
NOT_NEEDED = {"jupyterlab", "nbgrader"}  # to mark, and they bring much with them


def gradescope(class_dir: Path, name: str) -> Iterator[str]:
    """Write the zip, and say how to set the assignment up."""
    classroom = Classroom(class_dir)
    lesson, own = classroom.lesson(name), classroom.root / "requirements.txt"
    files = {
        **read_folder(HERE / "files", ""),
        **read_folder(HERE.parent, "packages/onequestion_autograde/"),
        **library("packages/onequestion/"),
        **{f"class/{path}": content for path, content in _class(classroom, lesson).items()},
        "python-version": "{}.{}\n".format(*sys.version_info).encode(),
        "requirements.txt": "\n".join(_requirements()).encode(),
        "class/requirements.txt": own.read_bytes() if own.is_file() else b"",
    }
    for path in COURSE.glob("*.ipynb"):  # by which another lesson is recognised
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            cell["metadata"].pop("onequestion", None)  # its rubric
        files[f"packages/onequestion/course/{path.name}"] = json.dumps(notebook).encode()
    target = classroom.root / "gradescope" / f"{lesson.name}.zip"
    target.parent.mkdir(mode=0o700, exist_ok=True)
    with replacing(target) as draft, zipfile.ZipFile(draft, "w") as archive:
        for place, content in files.items():
            entry, script = zipfile.ZipInfo(place), place in ("setup.sh", "run_autograder")
            entry.create_system = 3  # Unix, for the mode
            entry.external_attr = (0o100755 if script else 0o100644) << 16
            content = content.replace(b"\r\n", b"\n") if script else content
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)

    written = [problem for problem in lesson.problems if isinstance(problem, Written)]
    automatic = sum(lesson.points.values()) - sum(lesson.points[each.id] for each in written)
    yield f"Wrote {target}. It holds the class's secret, so give it only to Gradescope."
    yield f"Make a programming assignment with {automatic:g} autograder points and manual grading."
    for each in written:
        yield f'Add to its outline "{each.title}", with {lesson.points[each.id]:g} points.'
    yield 'Add "Held answers" too, with 0 points, for any answer that the autograder leaves to you.'


def _class(classroom: Classroom, lesson: Lesson) -> Files:
    """A class folder with this lesson alone, and no student, model answer or rubric."""
    root, name = classroom.root, lesson.name
    settings = Settings(classroom.config_file)
    with classroom.one_grader(), open_gradebook(settings.coursedir) as gradebook:
        locked = LessonBook(gradebook, lesson).locked
        scheme_of(classroom, lesson, locked)  # which refuses a lesson that is not released
    with TemporaryDirectory() as scratch:
        ship_declarations(classroom, lesson, Path(scratch, "own"))
        files = read_folder(Path(scratch, "own"), "exercises/")
    files |= read_folder(root / "versions" / name, f"versions/{name}/")
    for path, content in read_folder(root / "source" / name, f"source/{name}/").items():
        if not path.endswith(".ipynb"):
            files[path] = content
    for released in root.glob("release/*/*.ipynb"):
        files[released.relative_to(root).as_posix()] = released.read_bytes()
    latest = classroom.versions(name)[-1]
    files |= {f"source/{name}/{path.name}": path.read_bytes() for path in latest.notebooks}
    return files | {
        CONFIG_FILE: b"",
        SECRET_FILE: classroom.secret.encode(),
        LOCKED: json.dumps(locked).encode(),
    }


def _requirements() -> Iterator[str]:
    """The versions that are installed here, so that both graders give the same marks."""
    for requirement in requires("onequestion") or []:
        name = re.split(r"[^\w.-]", requirement)[0]
        if name not in NOT_NEEDED and ">=" in requirement:
            with suppress(PackageNotFoundError):  # the sandbox's own, away from Linux
                requirement = f"{name}=={version(name)}"
            yield requirement
