"""What runs in a student's JupyterLab is graded as it ran there."""

import textwrap

import nbformat
import pytest

from editing import release
from notebooks import HELPER, RIGHT, USES_HELPER, WRONG, Notebook, grade_all
from onequestion.exercises import find
from onequestion.marking.variants import seed_name
from teaching import LESSON, Class

STUB = Notebook(blank=["gini"]).text("gini")
PLAIN = [c["id"] for c in Notebook().cells if c["cell_type"] == "code" and not c["metadata"]]
IMPORTS, DEMONSTRATION = PLAIN[0], PLAIN[-1]
WITH_NUMPY = """\
def gini(labels):
    counts = np.unique(labels, return_counts=True)[1]
    return 1 - np.sum((counts / counts.sum()) ** 2) if labels else 0
"""
WITH_PANDAS = """\
import pandas as pd, scipy.stats
from sklearn.metrics import accuracy_score
assert accuracy_score([1], [1]) == 1 and scipy.stats.entropy([1]) == 0
def gini(labels):
    return 1 - (pd.Series(labels).value_counts(normalize=True) ** 2).sum() if labels else 0
"""
PLOT = """\
import matplotlib.pyplot as plt
figure, axes = plt.subplots()
axes.plot([1, 2], label="$p^2$"); axes.legend(); figure.savefig("plot.png")
plt.show()
"""
TWO_NAMES = f'my_name = "Ada"\nimpurity_ceiling = {find("impurity_ceiling").solution("Ada")}'


def after(before):
    """An answer that is only defined if the code above it works."""
    return Notebook(gini="if True:\n" + textwrap.indent(f"{before}\n{RIGHT}", "    "))


RIGHT_ANSWERS = {
    "prints-and-warns": Notebook(
        gini=RIGHT.replace(":\n", ":\n    print(labels); warnings.warn('x')\n", 1)
        + "import sys, warnings\nprint('x', file=sys.stderr)"
    ),
    "magics": Notebook(
        gini=f"%matplotlib inline\n%load_ext nonesuch\n{RIGHT}%timeit gini([1])\ngini?"
    ),
    "installs": Notebook(gini=f"!pip install numpy\n%pip install pandas\n{RIGHT}"),
    "shell-in-a-block": after("listing = !ls\nif not listing:\n    !echo nothing"),
    "timed-cell": Notebook(gini=f"\n%%time\n{RIGHT}"),
    "captured-cell": Notebook(gini=f"%%capture output\n{RIGHT}"),
    "timed-line": Notebook(gini=f"{HELPER}%time gini = impurity"),
    "pasted-with-indent": Notebook(gini="".join(f"  {line}\n" for line in RIGHT.splitlines())),
    "await": after("import asyncio\nawait asyncio.sleep(0)"),
    "display": after("display(1)\nfrom IPython.display import HTML, display\ndisplay(HTML('x'))"),
    "plot": after(PLOT),
    "widget": after("import ipywidgets\nslider = ipywidgets.IntSlider()"),
    "data": after("from onequestion import datasets\nassert len(datasets.loans()) == 4454"),
    "threads": after(
        "from concurrent.futures import ThreadPoolExecutor\n"
        "assert list(ThreadPoolExecutor(2).map(abs, [-1])) == [1]"
    ),
    "dataclass": after(
        "import dataclasses\n@dataclasses.dataclass\nclass Basket:\n    size: 'int'"
    ),
    "own-files": after("import tempfile\ntempfile.TemporaryFile()\nopen('a.txt', 'w').write('a')"),
    "own-folders": after(
        "import os, tempfile\nos.makedirs('a/b')\nwith tempfile.TemporaryDirectory() as folder:\n"
        "    open(folder + '/c', 'w').close()\n    os.rename(folder + '/c', 'a/b/c')"
    ),
    "database": after(
        "import sqlite3\nwith sqlite3.connect('a.db') as db:\n"
        "    db.execute('create table t(x)')\n    db.execute('insert into t values (1)')"
    ),
    "closes-descriptors": after(
        "import ctypes\nassert ctypes.CDLL(None).syscall(436, 900, 999, 0) == 0  # close_range"
    ),
    "libraries": Notebook(gini=WITH_PANDAS),
    "future-import": Notebook(gini=RIGHT.replace("labels):", "labels: Labels):", 1)).add(
        "from __future__ import annotations", "my_name"
    ),
    "fails-afterwards": Notebook(gini=f"{RIGHT}1 / 0"),
    "file-left-at-home": Notebook(gini=f"rows = open('/home/ada/rows.csv')\n{RIGHT}"),
    "worked-for-the-student": Notebook(gini=f"files = !ls\nfiles[0]\n{RIGHT}").edit(
        "gini", execution_count=4
    ),
    "pylab": Notebook(gini=f"%pylab inline\n{WITH_NUMPY}"),
    "asks-for-input": Notebook(gini=f"labels = input()\n{RIGHT}"),
    "other-cells-fail": Notebook().add("def (", "my_name").add("raise SystemExit", "my_name"),
    "helper-below": Notebook(gini=USES_HELPER).add(HELPER),
    "helper-mended-below": Notebook(gini=f"impurity = len\n{USES_HELPER}").add(HELPER),
    "value-from-below": Notebook(least_mixed="least_mixed = picks[0]").add(
        f"picks = []\npicks.append({find('least_mixed').right!r})"
    ),
    "name-reused": Notebook().add("gini = gini([1, 2])\nleast_mixed = 3"),
    "helper-name-reused": Notebook(gini=HELPER + USES_HELPER).add("impurity = 0.5"),
    "retyped-then-reused": Notebook(gini=WRONG).add(RIGHT).add("gini = 0.5"),
    "import-cell-edited": Notebook(gini=WITH_NUMPY, **{IMPORTS: "import numpy as np"}),
    "star-import": Notebook(
        gini=f"assert sqrt(4) == 2\n{RIGHT}", **{IMPORTS: "from math import *"}
    ),
    "answer-in-demonstration": Notebook(gini=STUB, **{DEMONSTRATION: RIGHT}),
    "slow-demonstration": Notebook(gini=RIGHT, **{IMPORTS: "while True: pass"}),
    "helper-file": Notebook(gini="from mine import gini").beside("mine.py", RIGHT),
    "helper-package": Notebook(
        gini="import sys\nsys.path.append('code')\nfrom a.b import *"
    ).beside("code/a/b.py", RIGHT),
    "run-file": Notebook(gini="%run mine.py").beside("mine.py", RIGHT),
    "written-file": Notebook(gini="from mine import gini").add(
        f"%%writefile mine.py\n{RIGHT}", "my_name"
    ),
    "name-changed-at-the-end": Notebook().add("my_name = 'Somebody Else'"),
    "name-changed-half-way": Notebook(impurity_ceiling=TWO_NAMES),
}
REASONS = {
    "syntax": (
        Notebook(gini="\n%time x = 1\ndef gini(labels)\n    pass"),
        "line 3, `def gini(labels)`",
    ),
    "syntax-in-retyped": (Notebook(gini=STUB).add("def gini(labels:\n    pass"), "syntax error"),
    "syntax-in-helper": (Notebook(gini=USES_HELPER).add("def impurity(labels)"), "did not run"),
    "null-byte": (Notebook(gini=RIGHT + "\0"), "null bytes"),
    "too-deep": (Notebook(gini="gini = " + "1 + " * 50_000 + "1"), "nested too deeply"),
    "fails-first": (Notebook(gini=f"x = 1 / 0\n{RIGHT}"), "ZeroDivisionError"),
    "fails-inside": (Notebook(gini="def gini(labels):\n    return labels / 2"), "labels / 2"),
    "misnamed": (Notebook(gini=HELPER), "does not define `gini`"),
    "wrong-with-try": (
        Notebook(gini="def gini(labels):\n    try:\n        return 1 / len(labels)\n    except: 0"),
        "should return",
    ),
}
AT_HOME = {
    "variable": "import os\nONE = int(os.environ.get('ONE', 2))",
    "package": "try:\n    from at_home import ONE\nexcept ImportError:\n    pass",
    "file": "ONE = 2\ntry:\n    ONE = int(open('/home/ada/one').read())\nexcept OSError:\n    pass",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = Class(tmp_path_factory.mktemp("running") / "class")
    # The instructor has added a demonstration, of which one student makes use.
    path = course.root / "source" / LESSON / f"{LESSON}.ipynb"
    source = nbformat.read(path, 4)
    shown = "import fractions\nsizes = []\nfor n in (1, 2):\n    sizes.append(n)"
    source.cells.insert(1, nbformat.v4.new_code_cell(shown, id="shown"))
    nbformat.write(source, path)
    course.configure("c.CheckLessons.run_answers = False")
    release(course.root)
    uses = RIGHT.replace("1 - ", "fractions.Fraction(sizes[0]) - ")
    submissions = {
        **RIGHT_ANSWERS,
        **{student: work for student, (work, _) in REASONS.items()},
        **{
            student: Notebook(gini=f"{code}\n{RIGHT.replace('1 - ', 'ONE - ')}")
            for student, code in AT_HOME.items()
        },
        "uses-demonstration": Notebook(gini=uses).add(shown, IMPORTS, id="shown"),
        "demonstration-deleted": Notebook(gini=uses),
        "friends-numbers": Notebook(my_name="my_name = 'Somebody Else'"),
    }
    return grade_all(course, submissions)


@pytest.mark.parametrize("student", [*RIGHT_ANSWERS, "uses-demonstration", "demonstration-deleted"])
def test_a_right_answer_earns_every_point(graded, student):
    assert not graded[student].lost, graded[student].reasons["gini"]


@pytest.mark.parametrize("student", REASONS)
def test_a_broken_cell_costs_its_own_problem_and_is_named(graded, student):
    assert graded[student].lost == {"gini"} and not graded[student].held
    assert REASONS[student][1] in graded[student].reasons["gini"]


@pytest.mark.parametrize("student", AT_HOME)
def test_an_answer_that_may_have_worked_at_home_goes_to_a_person(graded, student):
    assert graded[student].lost == graded[student].held == {"gini"}


def test_a_demonstration_that_nothing_needs_is_not_run(graded):
    assert graded["slow-demonstration"].notes == ""


def test_numbers_are_marked_for_the_name_in_the_notebook(graded):
    assert graded["friends-numbers"].seed_name == seed_name("Somebody Else")
    assert "basket_impurity" in graded["friends-numbers"].lost
    assert "my_name changes" in graded["name-changed-half-way"].notes
