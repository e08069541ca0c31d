"""The student's attempts, one JSON line each in `progress.jsonl`.

The file is only ever appended to, so two kernels can share it and damage costs one line.
"""

import json
import os
import sys
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from onequestion.marking.verdict import State, Verdict
from onequestion.paths import course_folder

FILE_NAME = "progress.jsonl"
FORMAT = 1


@dataclass(frozen=True)
class Attempt:
    problem: str
    state: State
    practice: bool = False
    name: str = ""  # the `my_name` that a worked problem was checked with
    time: float = field(default=0, compare=False)


@dataclass
class History:
    """Attempts, oldest first, and a sentence on each thing that could not be read."""

    attempts: list[Attempt] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def latest(self) -> dict[str, Attempt]:
        """Each problem's last check in its lesson."""
        return {attempt.problem: attempt for attempt in self.attempts if not attempt.practice}


def location() -> Path | None:
    """Beside the nearest contents page, else beside the notebook; None in a stray script."""
    if folder := course_folder():
        return folder / FILE_NAME
    ipython = sys.modules.get("IPython")
    in_notebook = ipython is not None and hasattr(ipython.get_ipython(), "kernel")
    return Path.cwd() / FILE_NAME if in_notebook else None


def record(
    exercise_id: str, verdict: Verdict, *, practice: bool = False, name: str = ""
) -> str | None:
    """Save an attempt. Returns a sentence to show if it could not be saved."""
    if verdict.state is State.UNFINISHED:
        return None
    if verdict.state is State.NOT_ATTEMPTED:  # news only if an answer has been taken back
        before = read().latest().get(exercise_id)
        if before is None or before.state is State.NOT_ATTEMPTED:
            return None
    line = json.dumps(
        {
            "format": FORMAT,
            "time": datetime.now(UTC).isoformat(timespec="seconds"),
            "problem": exercise_id,
            "state": verdict.state,
            "mistakes": verdict.mistakes,
            "practice": practice,
            "name": name,
        }
    )
    try:
        if path := location():
            _append(path, line.encode())
    except OSError as error:
        return f"This result could not be saved in {FILE_NAME} ({error.strerror}). The mark stands."
    return None


def _append(path: Path, line: bytes) -> None:
    with path.open("a+b", buffering=0) as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        cut_short = file.read(1) not in (b"", b"\n")
        # One write, so that another kernel's line cannot land in the middle of this one.
        file.write(b"\n" * cut_short + line + b"\n")


def read() -> History:
    """Every attempt that this release can understand."""
    try:
        path = location()
        text = path.read_text("utf-8-sig", errors="replace") if path else ""
    except FileNotFoundError:
        return History()
    except OSError as error:
        return History(warnings=[f"{FILE_NAME} could not be read ({error.strerror})."])

    history = History()
    damaged, newer = [], []
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line)
            if entry["format"] > FORMAT:
                newer.append(number)
            else:
                state, practice = State(entry["state"]), entry["practice"] is True
                name, time = str(entry.get("name", "")), datetime.fromisoformat(entry["time"])
                attempt = Attempt(str(entry["problem"]), state, practice, name, time.timestamp())
                history.attempts.append(attempt)
        except (ValueError, KeyError, TypeError, RecursionError):
            damaged.append(number)
    for numbers, cause in (damaged, "damaged"), (newer, "written by a newer onequestion"):
        if numbers:
            history.warnings.append(
                f"Skipped {_lines(numbers)} of {FILE_NAME}: {cause}. Nothing was removed."
            )
    return history


def _lines(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 5} more" if len(numbers) > 5 else ""
    return f"line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}"
