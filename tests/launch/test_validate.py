"""Validate, through the address that its button calls."""

import json

import pytest

from browser import LAUNCHER, jupyter_server
from notebooks import WRONG, Notebook


@pytest.fixture(scope="module")
def validate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    with jupyter_server([*LAUNCHER, folder], folder) as server:

        def validate(notebook):
            (folder / "mine.ipynb").write_text(str(notebook))
            reply = json.loads(server.fetch("assignments/validate", {"path": "mine.ipynb"}))
            assert (folder / "mine.ipynb").read_text() == str(notebook)
            assert not list(folder.glob(".validating*"))
            return reply["value"]

        yield validate


def test_it_forgives_what_grading_forgives(validate):
    notebook = Notebook()
    notebook.add(notebook.text("gini"), after="gini", like="gini")
    notebook.add("least_mixed = ...\ntried = 1", after="least_mixed", like="least_mixed")
    notebook.add(notebook.text("gini-check"), after="title", like="gini-check")
    notebook.add("", like="explain_squares")
    notebook.edit("doubled_basket", cell_type="raw").edit("explain_squares", cell_type="raw")
    notebook.edit("least_mixed-check", source="print('mine')").delete("basket_impurity-check")
    notebook.move("impurity_ceiling-check", 0).delete("imports")
    notebook.edit("explain_squares", source="").add("check = True")
    notebook.add("Shares matter.", after="explain_squares", cell_type="markdown")
    assert validate(notebook) == {}


def test_it_gives_the_reason_for_each_problem_that_falls_short(validate):
    notebook = Notebook(
        gini=WRONG,
        least_mixed="least_mixed = (",
        doubled_basket='answer = "b"',
        explain_squares="*Double-click here and write your answer.*",
    )
    broken, unnamed, wrong, blank = validate(notebook.delete("gini-check"))["failed"]
    assert "Start its answer with `doubled_basket =`" in " ".join(unnamed["raw_error"].split())
    assert "did not run" in broken["raw_error"] and "Traceback" not in broken["raw_error"]
    assert wrong["raw_error"].startswith("Not yet. `gini(")
    assert wrong["source"].startswith("Problem 7: Impurity from labels")
    assert "<code>gini(" in wrong["error"] and "`" not in wrong["error"]
    assert wrong["source"].endswith("3 of 4 to mend; scroll down for more")
    assert blank["source"].startswith("Problem 8") and "written answer is missing" in blank["error"]
