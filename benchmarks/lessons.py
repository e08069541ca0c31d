"""Run each solved lesson in a real kernel on one core, and time how each command starts. Linux."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from onequestion.exercises import lessons
from onequestion.paths import SOLUTIONS

PEAK = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)"
BIN = Path(sys.executable).parent
STARTS = {
    "import onequestion": [sys.executable, "-c", "import onequestion"],
    "onequestion --help": [BIN / "onequestion", "--help"],
    "onequestion-teach --help": [BIN / "onequestion-teach", "--help"],
    "onequestion-teach init": [BIN / "onequestion-teach", "init", "class"],
    "onequestion-teach demo": [BIN / "onequestion-teach", "demo"],
}


def run(name: str, folder: str) -> None:
    notebook = nbformat.read(SOLUTIONS / f"{name}.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
    client, seconds = NotebookClient(notebook, resources={"metadata": {"path": folder}}), {}
    with client.setup_kernel(stderr=subprocess.DEVNULL):
        for index, cell in enumerate(notebook.cells):
            if cell.cell_type == "code":
                start = time.perf_counter()
                client.execute_cell(cell, index)
                seconds[cell.id] = time.perf_counter() - start
    first, slowest = next(iter(seconds.values())), max(seconds.values())
    check = max(taken for id, taken in seconds.items() if id.endswith("-check"))
    megabytes = int(notebook.cells[-1].outputs[0].text)
    print(
        f"{name:24}{sum(seconds.values()):8.1f}{first:12.2f}{slowest:14.2f}{check:15.3f}"
        f"{megabytes:6}"
    )


with tempfile.TemporaryDirectory() as folder:
    for label, command in STARTS.items():
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        print(f"{label:28}{time.perf_counter() - start:6.2f} s")
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    print(f"\n{'seconds':24}{'in all':>8}  first cell  slowest cell  slowest check    MB")
    for name in lessons():
        run(name, folder)
