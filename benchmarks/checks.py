"""Time `check` on each function exercise, on right and on wrong answers.

The answers are the synthetic right and wrong ones under tests/marking/answers.
"""

import contextlib
import gc
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from answering import define, stored_answers
from onequestion import check
from onequestion.exercises import lessons


def milliseconds(id: str, answer: object) -> tuple[float, bool]:
    gc.collect()  # of what earlier answers left behind
    start = time.process_time()
    verdict = check(id, answer)
    verdict._repr_html_()
    return 1000 * (time.process_time() - start), "endless_loop" in verdict.mistakes


def main() -> None:
    answers = defaultdict(list)
    for id, entry in stored_answers():
        answers[id].append((define(id, entry["code"]), "names" not in entry))
    print(f"{'exercise':34}{'answers':>8}{'median':>8}{'slowest right':>15}{'slowest wrong':>15}")
    for lesson in lessons().values():
        for id in (problem.id for problem in lesson.problems if problem.id in answers):
            times = defaultdict(list)
            for answer, right in answers[id]:
                taken, endless = milliseconds(id, answer)
                if not endless:
                    times[right].append(taken)
            both = times[True] + times[False]
            print(
                f"{lesson.name[:2]} {id:31}{len(both):8}{statistics.median(both):8.1f}"
                f"{max(times[True], default=0):15.1f}{max(times[False], default=0):15.1f}"
            )
    print("Milliseconds of processor time; each answer is checked once, with nothing warmed up.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        (
            Path(folder) / "00_start_here.ipynb"
        ).touch()  # so that progress is saved, as for a student
        main()
