"""Use an installed copy from an empty folder: open the course, mark a lesson, run the demo.

Usage: PYTHONPATH=tests python .ci/try_install.py ENVIRONMENT/bin
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from browser import jupyter_server
from onequestion.paths import COURSE, SOLUTIONS

LESSON = "01_how_mixed.ipynb"
commands = Path(sys.argv[1]).resolve()

with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch, "my-course")
    with jupyter_server([commands / "onequestion"], scratch) as server:
        for notebook in COURSE.glob("*.ipynb"):
            assert (folder / notebook.name).read_bytes() == notebook.read_bytes(), notebook.name
        assert "@jupyter/nbgrader:formgrader" in server.fetch("lab"), "instructor tabs are on"

        untouched = json.loads(server.fetch("assignments/validate", {"path": LESSON}))
        assert untouched["success"] and untouched["value"]["failed"], untouched
        shutil.copy(SOLUTIONS / LESSON, folder)
        answered = json.loads(server.fetch("assignments/validate", {"path": LESSON}))
        assert answered == {"success": True, "value": {}}, answered

    subprocess.run([commands / "onequestion-teach", "demo", "demo"], cwd=scratch, check=True)
    assert list(Path(scratch).glob("demo/**/report.html")), "the demo wrote no report"

print(f"{commands} opens the course, marks a lesson and runs the demo.")
