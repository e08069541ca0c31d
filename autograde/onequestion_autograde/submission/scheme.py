"""All that a lesson's submissions are read against, gathered from the class folder."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from onequestion.lessons.declarations import files_in
from onequestion.lessons.lesson import Lesson
from onequestion.paths import CLASS_EXERCISES, COURSE

from ..classroom.folder import Classroom
from ..errors import UsageError
from .template import Template, read_notebook, signs_of

Rivals = Mapping[str, set[str]]  # the signs of each notebook that a student may have, by name


@dataclass(frozen=True)
class Scheme:
    templates: list[Template]  # one for each notebook
    rivals: Rivals
    supplied: dict[str, Path]  # the instructor's files, which take the place of a student's copies
    declarations: Path


def scheme_of(
    classroom: Classroom, lesson: Lesson, locked: Mapping[str, Mapping[str, str]]
) -> Scheme:
    """`locked` is the text of each notebook's locked cells, with their hidden tests."""
    # Students may also have opened the course by themselves.
    known = [*COURSE.glob("*.ipynb")]
    versions = [path for each in classroom.versions(lesson.name) for path in each.notebooks]
    templates = []
    for part in lesson.parts:
        (source,) = part.notebooks
        if not any(path.name == source.name for path in versions):
            raise UsageError(
                f"{source} has not been released. In the class folder, run: "
                f"nbgrader generate_assignment {lesson.name} --force"
            )
        *earlier, latest = (read_notebook(p) for p in [*known, *versions] if p.name == source.name)
        templates.append(Template(part, latest, earlier, locked[source.stem]))

    rivals = {path.stem: path for path in known}
    for path in (classroom.root / "release").glob("*/*.ipynb"):
        rivals[
            path.stem if path.stem == path.parent.name else f"{path.parent.name}/{path.stem}"
        ] = path
    signs = {name: signs_of(read_notebook(path)["cells"]) for name, path in rivals.items()}

    supplied: dict[str, Path] = {}
    for prefix, folder in (
        ("", lesson.notebooks[0].parent),
        (f"{CLASS_EXERCISES}/", classroom.exercises),
    ):
        files = (path for path in files_in(folder) if path.suffix != ".ipynb")
        supplied |= {prefix + path.relative_to(folder).as_posix(): path for path in files}
    return Scheme(templates, signs, supplied, classroom.exercises)
