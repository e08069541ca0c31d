"""Copying a course to a student's folder: ours, or one that an instructor has released."""

import json
import re
import zipfile
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from onequestion.exercises import lessons
from onequestion.lessons import progress
from onequestion.lessons.declarations import files_in
from onequestion.paths import CLASS_EXERCISES, CONTENTS_PAGE, COURSE, SECRET_FILE

ORIGIN_FILE = ".course-origin"  # where an instructor's course came from, if it is one
PAGES = (CONTENTS_PAGE, "practice.ipynb")  # which every course has
_LINK = re.compile(r"\]\((\w+\.ipynb)")

Files = dict[Path, Path]  # by their place in the student's folder


def copy_course(folder: Path, origin: Path | None = None) -> list[str]:
    """Copy what the folder lacks, and return the names of the new notebooks.

    A folder stays with the course that it first had, so a lesson that was dropped stays out.
    """
    if (folder / SECRET_FILE).exists():
        raise ValueError(f"{folder} is a class folder. Name another, and add --from {folder}")
    note = folder / ORIGIN_FILE
    with TemporaryDirectory() as scratch:
        files: Files = {}
        if origin and origin != folder:
            files = _released(origin, Path(scratch))
        elif note.exists():
            earlier = folder / note.read_text(encoding="utf-8").strip()
            with suppress(ValueError):  # the download may since have been deleted
                files = _released(earlier, Path(scratch)) if earlier != folder else {}
        elif origin or (lessons(folder) and not any((folder / page).exists() for page in PAGES)):
            origin = folder  # an instructor's course, which is opened where it lies
        else:
            files = _installed(COURSE)
        folder.mkdir(parents=True, exist_ok=True)
        if origin:
            note.write_text("." if origin == folder else str(origin), encoding="utf-8")
        files = {Path(page): COURSE / page for page in PAGES} | files
        if note.exists() and files[Path(CONTENTS_PAGE)].parent == COURSE:
            present = {*map(str, files), *(path.name for path in folder.iterdir())}
            files[Path(CONTENTS_PAGE)] = _contents_page(present, Path(scratch))
        added = [name for name, path in sorted(files.items()) if _copy(path, folder, name)]
    return [name.as_posix() for name in added if name.suffix == ".ipynb"]


def copy_data(lesson_folder: str) -> None:
    """Put here what lies beside a lesson in the installed course. Colab opens a notebook alone."""
    for name, path in _installed(COURSE / lesson_folder).items():
        if name.suffix != ".ipynb":
            _copy(path, Path.cwd(), name)


def _installed(folder: Path) -> Files:
    return {p.relative_to(folder): p for p in files_in(folder) if p.name != progress.FILE_NAME}


def _released(origin: Path, scratch: Path) -> Files:
    """The files of a class's release, or of any folder or zip of lessons."""
    root = origin
    if zipfile.is_zipfile(origin):
        with zipfile.ZipFile(origin) as archive:
            archive.extractall(root := scratch)
    paths = [path for path in files_in(root) if "__MACOSX" not in path.parts]
    if secret := next((path for path in paths if path.name == SECRET_FILE), None):
        paths = [path for path in paths if path.is_relative_to(secret.with_name("release"))]
    notebooks = [path for path in paths if path.suffix == ".ipynb"]
    if not notebooks:
        raise ValueError(f"{origin} is not a folder or a zip with notebooks in it")
    top = next(up for up in notebooks[0].parents if all(up in each.parents for each in notebooks))
    return _side_by_side([path for path in paths if top in path.parents], top)


def _side_by_side(paths: list[Path], top: Path) -> Files:
    """Lessons link to each other, so each leaves its own folder unless its files would clash."""
    files: Files = {}
    for name in sorted({path.relative_to(top).parts[0] for path in paths}):
        home = top / name
        own = [path for path in paths if path.is_relative_to(home)]
        flat = {path.relative_to(home): path for path in own}
        clash = any(
            CLASS_EXERCISES not in place.parts and files[place].read_bytes() != path.read_bytes()
            for place, path in flat.items()
            if place in files
        )
        if clash or [path.stem for path in own if path.suffix == ".ipynb"] != [name]:
            flat = {path.relative_to(top): path for path in own}
        for place, path in flat.items():
            files[place] = max(files.get(place, path), path, key=lambda each: each.stat().st_mtime)
    return files


def _contents_page(present: set[str], scratch: Path) -> Path:
    """Ours, without the lines that lead to lessons which this course lacks."""
    page = json.loads((COURSE / CONTENTS_PAGE).read_bytes())
    for cell in page["cells"]:
        lines = cell["source"]
        cell["source"] = [line for line in lines if present.issuperset(_LINK.findall(line))]
    (scratch / ".contents").write_text(json.dumps(page, indent=1), encoding="utf-8")
    return scratch / ".contents"


def _copy(path: Path, folder: Path, name: Path) -> bool:
    """Only a class's declarations are ever replaced, since they hold none of a student's work."""
    content, copy = path.read_bytes(), folder / name
    copy.parent.mkdir(parents=True, exist_ok=True)
    try:
        file = copy.open("wb" if CLASS_EXERCISES in name.parts else "xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        copy.unlink()  # half a notebook would pass for the student's work next time
        raise
    return True
