"""How long a student waits for the launcher, for practice and for the progress table."""

import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from onequestion import mark, practice
from onequestion.exercises import lessons
from onequestion.lessons import progress
from onequestion.overview import progress_table


def milliseconds(action, *args):
    start = time.perf_counter()
    action(*args)
    return 1000 * (time.perf_counter() - start)


def wait_for_address(server):
    next(line for line in server.stderr if b"token=" in line)


def show(what, taken):
    print(f"{what:<58}{taken:8.1f} ms")


with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    command = [sys.executable, "-m", "onequestion.launch", ".", "--no-browser", "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as server:
        show("onequestion, until it prints the address", milliseconds(wait_for_address, server))
        server.terminate()

    problem = next(iter(lessons().values())).problems[0]
    progress.record(problem.id, mark(problem.id, "wrong"))
    file = Path(progress.FILE_NAME)
    line = file.read_text()
    for attempts in (100, 2_000, 20_000):
        file.write_text(line * attempts)
        button = practice.start("all", seed=0).buttons["Next problem"]
        slowest = max(milliseconds(button.click) for _ in range(40))
        show(f"next practice problem, slowest of 40, {attempts:,} attempts saved", slowest)
        table = milliseconds(lambda: progress_table()._repr_html_())
        show(f"progress table, {attempts:,} attempts saved", table)
