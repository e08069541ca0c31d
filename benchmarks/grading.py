"""Time `onequestion-teach grade` beside stock nbgrader, on the same synthetic submissions.

    python benchmarks/grading.py [--sizes 200 2000] [--stock 200] [--lesson 03_one_question]

Ours goes from a Canvas zip and roster to feedback, report and upload files. Stock nbgrader runs
`autograde` and `generate_feedback` with default settings. Both are timed as whole commands.
A machine's speed drifts over the minutes that stock takes, so ours is timed before and after it.
`--lesson ps1` is an ordinary nbgrader assignment, with `assert` cells in two notebooks.
"""

import argparse
import csv
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import psutil
from nbgrader.api import Gradebook

from onequestion_autograde.classroom.folder import init
from onequestion_autograde.synthetic import synthetic_class

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from slips import slips

import plain_assignment

TEACH = [sys.executable, "-c", "from onequestion_autograde.cli import main; main()"]
NBGRADER = [sys.executable, "-m", "nbgrader"]


def megabytes(process):
    """The memory of a process and its descendants, with shared pages counted once."""
    total = 0
    for each in [process, *process.children(recursive=True)]:
        try:
            memory = each.memory_full_info()
        except psutil.Error:
            continue
        total += getattr(memory, "pss", memory.rss)
    return total / 2**20


def measure(commands, cwd, memory=False):
    """Wall-clock seconds, processor seconds and peak megabytes. Reading `memory` takes a core."""
    start, before, peak = time.perf_counter(), os.times(), 0
    for command in commands:
        with tempfile.TemporaryFile() as log:
            process = psutil.Popen(command, cwd=cwd, stdout=log, stderr=log)
            while process.returncode is None:
                try:
                    subprocess.Popen.wait(process, 0.5 if memory else None)
                except subprocess.TimeoutExpired:
                    peak = max(peak, megabytes(process))
            if process.returncode:
                log.seek(0)
                sys.exit(log.read().decode())
    after = os.times()
    return time.perf_counter() - start, sum(after[2:4]) - sum(before[2:4]), peak


def with_a_slip(work):
    """Students who are wrong are so in their own ways: each also has one mechanical slip."""
    chance = random.Random(work.name)
    functions = [
        c for c in work.notebook["cells"] if c["id"] in work.points and "def " in c["source"]
    ]
    if work.planted:
        cell = chance.choice(functions)
        cell["source"] = chance.choice(list(slips(cell["source"]))).code
    return work


def ordinary(root, lesson, count):
    init(root / "class", ["01_how_mixed"])
    plain_assignment.write_source(root / "class")
    measure([[*NBGRADER, "generate_assignment", lesson]], root / "class")
    plain_assignment.hand_in_class(root / "class", count)
    return [*TEACH, "grade", "class", lesson]


def handed_in(root, lesson, count):
    """Make a class and its submissions, and return the command that grades them."""
    if lesson == plain_assignment.NAME:
        return ordinary(root, lesson, count)
    init(root / "class", [lesson])
    with zipfile.ZipFile(root / "in.zip", "w") as download, (root / "in.csv").open("w") as file:
        roster = csv.writer(file)
        roster.writerow(
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{lesson} (7)"]
        )
        roster.writerow(["Points Possible", "", "", "", "", 10])
        for number, work in enumerate(map(with_a_slip, synthetic_class(lesson, count)), 1000):
            name = f"synthetic_{number}_{number + 50000}_{lesson}.ipynb"
            download.writestr(name, json.dumps(work.notebook))
            roster.writerow([work.name, number, "", "", "A", ""])
    return [*TEACH, "grade", "class", lesson, "--from", "in.zip", "--roster", "in.csv"]


def ours(root, command, memory=False):
    """Grade a new copy of the class, and then again with nothing changed."""
    copy = shutil.copytree(root / "ungraded", Path(tempfile.mkdtemp(dir=root), "copy"))
    timings = measure([command], copy, memory), measure([command], copy)
    uploads = ["canvas-grades.csv", "feedback.zip"] if "--from" in command else []
    for name in "report.html", *uploads:
        assert next((copy / "class" / "results").glob(f"*/{name}")).stat().st_size
    return copy / "class", *timings


def stock(root, graded, lesson, count):
    shutil.copytree(graded / "source", root / "source")
    for student in sorted((graded / "submitted").iterdir())[:count]:
        folder = shutil.copytree(student / lesson, root / "submitted" / student.name / lesson)
        if lesson != plain_assignment.NAME:
            next(folder.glob("*.ipynb")).rename(folder / f"{lesson}.ipynb")
    measure([[*NBGRADER, "generate_assignment", lesson]], root)
    steps = [[*NBGRADER, step, lesson] for step in ("autograde", "generate_feedback")]
    return measure(steps, root, memory=True)  # it leaves a core free


def scores(root, lesson):
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as book:
        return {
            (work.student_id, notebook.name, grade.name): grade.score
            for work in book.assignment_submissions(lesson)
            for notebook in work.notebooks
            for grade in notebook.grades
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 2000])
    parser.add_argument("--stock", type=int, help="time stock on this many of the first size")
    parser.add_argument("--lesson", default="03_one_question")
    parser.add_argument("--runs", type=int, default=3, help="of ours, on each side of stock")
    args = parser.parse_args()
    lesson, first = args.lesson, args.sizes[0]
    sample = min(args.stock or first, first)
    with tempfile.TemporaryDirectory() as scratch:
        roots = {size: Path(scratch, str(size)) for size in args.sizes}
        peaks, runs = {}, {size: [] for size in args.sizes}
        for size in reversed(args.sizes):
            command = handed_in(roots[size] / "ungraded", lesson, size)
            graded, (*_, peaks[size]), _ = ours(roots[size], command, memory=True)
        runs[first] += [ours(roots[first], command) for _ in range(args.runs)]
        wall, processor, peak = stock(Path(scratch, "stock"), graded, lesson, sample)
        for size in args.sizes:
            runs[size] += [ours(roots[size], command) for _ in range(args.runs)]
        theirs, mine = scores(Path(scratch, "stock"), lesson), scores(graded, lesson)

    def row(label, count, timings, megabytes=""):
        seconds = statistics.median(each[0] for each in timings)
        cores = statistics.median(each[1] / each[0] for each in timings)
        speeds = [wall / sample * count / each[0] for each in timings]
        print(
            f"{label:24}{count:10}{seconds:9.1f}{seconds / count * 1000:9.1f}{cores:7.1f}"
            f"{megabytes:>6}{statistics.median(speeds):7.0f}x"
            + (f"  ({min(speeds):.0f} to {max(speeds):.0f})" if speeds[1:] else "")
        )

    print(f"{lesson}, on a machine with {os.cpu_count()} cores; medians, and the range of speeds")
    print(f"{'':24}{'notebooks':>10}{'seconds':>9}{'ms each':>9}{'cores':>7}{'MB':>6}{'speed':>8}")
    row("stock nbgrader", sample, [(wall, processor)], round(peak))
    for size in args.sizes:
        _, fresh, again = zip(*runs[size])
        row("grade", size, fresh, round(peaks[size]))
        row("grade, nothing changed", size, again)
    differing = sorted({key[0] for key in theirs if theirs[key] != mine[key]})
    print(f"Every score is the same for {sample - len(differing)} of {sample} students.")
    sys.exit(f"Different scores: {differing}" if differing else 0)


if __name__ == "__main__":
    main()
