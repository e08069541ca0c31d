"""Inside Gradescope's container: from /autograder/submission to results.json."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import platformdirs

from onequestion.lessons.lesson import Lesson
from onequestion.marking.problems import Written
from onequestion.marking.render import headline

from ..classroom.folder import Classroom
from ..errors import UsageError
from ..grading.workers import CannotConfine, Marked, Marker, Unreadable
from ..submission.files import storable
from ..submission.scheme import Scheme, scheme_of

LOCKED = "locked.json"  # what the gradebook knows of the lesson: its locked cells and hidden tests
SECONDS = 5  # for each step, so that a whole notebook fits into ten minutes on half a processor
SHOWN = 20_000  # characters of a written answer
Json = dict[str, Any]


def prepare() -> None:
    """Do while the image is built what each submission would otherwise wait for."""
    env = os.environ | {"MPLCONFIGDIR": platformdirs.user_cache_dir("onequestion")}
    subprocess.run([sys.executable, "-c", "import matplotlib.font_manager"], env=env, check=True)
    _scheme(Path("class"))


def main(root: Path) -> None:
    """With no results.json, Gradescope reports a failed autograder rather than a 0."""
    results = root / "results" / "results.json"
    results.unlink(missing_ok=True)
    root.chmod(0o700)  # it holds the secret, the hidden tests and the results
    classroom, lesson, scheme = _scheme(root / "source" / "class")
    for confine in True, "nobody":
        try:
            with Marker(classroom.secret, confine, 1, [root], SECONDS) as marker:
                ((_, outcome),) = marker.mark_all(scheme, [("", root / "submission")])
            break
        except CannotConfine as error:
            print("No Landlock:" if confine is True else "No other account:", error.args[0])
    else:
        raise UsageError("Students' code cannot be confined in this container, so none was run.")
    results.parent.mkdir(exist_ok=True)
    results.write_text(json.dumps(_results(lesson, outcome), indent=1), encoding="utf-8")


def _scheme(folder: Path) -> tuple[Classroom, Lesson, Scheme]:
    classroom = Classroom(folder)
    lesson = classroom.lesson(*classroom.lessons())
    locked = json.loads((folder / LOCKED).read_bytes())
    return classroom, lesson, scheme_of(classroom, lesson, locked)


def _results(lesson: Lesson, outcome: Marked | Unreadable) -> Json:
    if isinstance(outcome, Unreadable):
        names = " and ".join(path.name for path in lesson.notebooks)
        return {"score": 0, "output": f"{outcome.cause} Nothing was marked: upload {names} again."}
    tests: list[Json] = []
    said = []
    for problem in lesson.problems:
        id, points = problem.id, lesson.points[problem.id]
        name = f"Problem {lesson.numbers[id]}: {problem.title}"
        if isinstance(problem, Written):
            answer = outcome.texts[id][:SHOWN] or "(There is no answer.)"
            said.append(f"{name} (your instructor marks this, out of {points:g})\n\n{answer}")
            continue
        verdict = outcome.verdicts[id]
        # There is less memory here than `grade` allows, and that must not decide a mark.
        held = id in outcome.held or verdict.stopped_by in ("memory", "MemoryError")
        if held:
            name += " (awaits your instructor)"
            said.insert(0, f"{name}: its points are not in this score yet.")
        tests.append(
            {
                "name": name,
                "score": 0.0 if held else verdict.score * points,
                "max_score": points,
                "status": "passed" if verdict.passed else "failed",
                "output": storable(("" if held else f"{headline(verdict)} ") + verdict.reason),
                "tags": ["held"] if held else [],
            }
        )
    return {
        "score": sum(test["score"] for test in tests),
        "output": "\n\n".join([*said, *outcome.notes]),
        "output_format": "text",  # students wrote some of it
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": tests,
    }


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]).resolve())
    except UsageError as error:
        sys.exit(str(error))
