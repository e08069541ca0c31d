"""What a real kernel says to a student who uses lesson 1 carelessly."""

import json
import os
import shutil

import pytest
from jupyter_client.manager import start_new_kernel

from onequestion.exercises import find, lessons
from onequestion.notebook import document
from onequestion.notebook.names import defines
from onequestion.paths import CONTENTS_PAGE, COURSE

LESSON = "01_how_mixed.ipynb"
RELEASED = {cell.id: cell.source for cell in document.read(COURSE / LESSON).cells}
COUNTS = """\
def gini_from_counts(counts):
    return sum(counts) and 1 - sum((count / sum(counts)) ** 2 for count in counts)"""


class Student:
    def __init__(self, client, file):
        self.client, self.file = client, file
        self.name = file.name
        self.screen = {}  # the cells by id, where the front end sends them

    def run(self, id, code=None):
        """Run a cell, as released or with other code, and return all that it shows."""
        if id in self.screen:
            code = self.screen[id]["source"] = code or self.screen[id]["source"]
        sent = {"name": self.name, "cells": list(self.screen.values())}
        request = self.client.session.msg(
            "execute_request",
            {"code": RELEASED[id] if code is None else code, "silent": False},
            metadata={"cellId": id, "onequestion_screen": self.screen and sent},
        )
        self.client.shell_channel.send(request)
        shown = []
        while True:
            message = self.client.get_iopub_msg(timeout=120)
            content = message["content"]
            if message["parent_header"].get("msg_id") != request["msg_id"]:
                continue
            if content.get("execution_state") == "idle":
                return "\n".join(map(str, shown)).replace("<code>", "`").replace("</code>", "`")
            shown += content.get("traceback", []) + list(content.get("data", {}).values())

    def answer(self, id, code):
        self.run(id, code)
        return self.run(f"{id}-check")

    def look(self):
        """From here on, send the cells with each request, as JupyterLab does."""
        cells = json.loads(self.file.read_bytes())["cells"]
        self.screen = {cell["id"]: cell | {"source": "".join(cell["source"])} for cell in cells}
        return self

    def add(self, id, source, like="imports"):
        self.screen[id] = self.screen[like] | {"id": id, "source": source}

    def save(self, id, **fields):
        notebook = json.loads(self.file.read_bytes())
        next(cell for cell in notebook["cells"] if cell["id"] == id).update(fields)
        self.file.write_text(json.dumps(notebook))


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    shutil.copy(COURSE / CONTENTS_PAGE, folder)
    env = os.environ | {"JPY_SESSION_NAME": str(folder / LESSON)}
    manager, client = start_new_kernel(cwd=folder, env=env)
    yield Student(client, folder / LESSON)
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def reopened(kernel):
    kernel.screen, kernel.name = {}, LESSON
    shutil.copy(COURSE / LESSON, kernel.file)
    kernel.file.with_name("progress.jsonl").unlink(missing_ok=True)
    kernel.run("", "import onequestion.notebook.runs as runs; runs.history.clear()\n%reset -f")
    return kernel


@pytest.fixture
def student(reopened):
    for cell in document.read(COURSE / LESSON).code:
        if cell.id == "imports" or cell.flags.get("solution"):
            reopened.run(cell.id)
    return reopened


@pytest.mark.parametrize("cell", ["gini_from_counts", "a pasted copy", ""])
@pytest.mark.parametrize(
    ("slip", "said"),
    [
        (COUNTS.replace("(counts):", "(counts)"), "did not run: it stopped with `SyntaxError"),
        (f"1 / 0\n{COUNTS}", "did not run: it stopped with `ZeroDivisionError"),
        (COUNTS.replace("from_counts", "from_count"), "defines `gini_from_count`, but"),
        (COUNTS.replace("gini", "Gini"), "defines `Gini_from_counts`, but"),
    ],
)
def test_a_check_says_when_the_answer_was_never_defined(student, cell, slip, said):
    student.run(cell, slip)
    assert said in student.run("gini_from_counts-check")
    student.run(cell, COUNTS)
    assert "Right." in student.run("gini_from_counts-check")


def test_the_previous_answer_is_not_judged_in_place_of_a_broken_one(student):
    assert "Right." in student.answer("least_mixed", 'least_mixed = "b"')
    said = student.answer("least_mixed", "least_mixed = 1 - (8/23)^2")
    assert "did not run" in said and "x ** 2" in said and 'data-score="0"' in said
    assert "no longer defines `least_mixed`" in student.answer("least_mixed", 'answer = "a"')


@pytest.mark.parametrize(
    ("cell", "code"),
    [
        ("gini_from_counts", f"{COUNTS}\ngini_from_counts(3)"),
        ("scratch", "def gini_from_count(counts): return 0"),
        ("scratch", "gini_from_counts([1, 2]"),
        ("gini", "def gini(labels)\n    gini_from_counts = 1"),
    ],
)
def test_slips_elsewhere_do_not_fail_a_right_answer(student, cell, code):
    student.run("gini_from_counts", COUNTS)
    student.run(cell, code)
    assert "Right." in student.run("gini_from_counts-check")


def test_a_mended_answer_may_hold_its_own_check(student):
    student.run("least_mixed", "least_mixed = b")
    assert "Right." in student.run(
        "least_mixed", f'least_mixed = "b"\n{RELEASED["least_mixed-check"]}'
    )


def test_a_misspelling_after_a_right_answer_is_seen_without_cell_ids(student):
    student.run("", f"# Answer\n{COUNTS}")
    student.run("", "# Answer\ngini_from_count = 1\nleast_mixed = 2")
    assert "Right." in student.run("gini_from_counts-check")
    student.run("", "# Answer\ndef gini_from_count(counts): return 0")
    assert "defines `gini_from_count`" in student.run("gini_from_counts-check")


def test_checking_again_without_running_the_answer_is_pointed_out(student):
    assert "last time" not in student.answer("least_mixed", 'least_mixed = "a"')
    assert "last time" in student.run("least_mixed-check")
    assert "last time" not in student.answer("least_mixed", 'least_mixed = "c"')


def test_an_answer_cell_turned_into_text_is_pointed_out(student):
    student.save("gini", cell_type="markdown")
    assert "choose Code" in student.run("gini-check")
    student.run("scratch", "del gini")
    assert "choose Code" in student.run("gini-check")
    assert "choose Code" in student.run("summary")


def test_a_stray_name_is_named_and_a_constant_is_not(student):
    student.run("three-baskets-worked")
    student.run("gini_from_counts", COUNTS)
    slip = "def gini(labels):\n    count = list(Counter(labels).values())\n"
    said = student.answer("gini", f"{slip}    return gini_from_counts(counts)")
    assert "`counts` is not an argument of `gini`" in said and "Did you mean `count`?" in said
    said = student.answer(
        "gini", f"factor = 100\n{slip}    return factor * gini_from_counts(count)"
    )
    assert "Not yet." in said and "not an argument" not in said


def test_a_change_of_name_is_named(student):
    right = find("basket_impurity").solution
    student.run("my_name", 'my_name = "Ada"')
    student.run("basket_impurity-numbers")
    student.run("my_name", 'my_name = "Ada Lovelace"')
    assert "figures on screen" in student.answer("basket_impurity", "basket_impurity = 0.001")
    said = student.answer("basket_impurity", f"basket_impurity = {right('Ada')}")
    assert "right for the figures" in said and "has changed" in said and "0 of 1" in said
    assert "Right." in student.answer(
        "basket_impurity", f"basket_impurity = {right('Ada Lovelace')}"
    )


def test_an_answer_to_figures_that_were_never_shown_is_sent_to_them(student):
    student.run("my_name")
    student.run("basket_impurity-numbers")
    student.run("my_name", 'my_name = "Ada"')
    assert "not on screen yet" in student.answer("basket_impurity", "basket_impurity = 0.001")
    student.run("basket_impurity-numbers")
    assert "not on screen yet" not in student.run("basket_impurity-check")


def test_a_sum_that_python_cut_at_the_end_of_a_line_is_named(student):
    student.run("my_name", 'my_name = "Ada"')
    student.run("basket_impurity-numbers")
    assert "on one line" in student.answer("basket_impurity", "basket_impurity = 1\n- 0.999")
    said = student.answer("basket_impurity", "basket_impurity = (1\n- 0.999)")
    assert "Not yet." in said and "on one line" not in said


def test_work_that_failed_under_the_dots_is_not_called_unattempted(student):
    said = student.answer("gini", f"{RELEASED['gini']}\nsize = len(labels)")
    assert "stopped with `NameError" in said and "Not attempted" not in said


def test_the_error_that_stopped_a_run_of_all_cells_is_found(reopened):
    reopened.run("gini-check")  # an error that running the cells above would cure
    for cell in document.read(COURSE / LESSON).code:
        if cell.id == "gini_from_counts":
            break
        reopened.run(cell.id)
    assert "A cell under" not in reopened.run("summary")
    reopened.run("gini_from_counts", f"{COUNTS}\nmax([])")
    for id in "summary", "gini-check":
        said = reopened.run(id)
        assert 'A cell under "Problem 3' in said and "stopped with `ValueError" in said
    reopened.run("gini_from_counts", COUNTS)
    assert "A cell under" not in reopened.run("summary")


def test_an_answer_cell_that_run_all_passes_over_is_found_without_saving(reopened):
    for cell in document.read(COURSE / LESSON).code:
        if cell.id == "least_mixed":
            break
        reopened.run(cell.id)
    reopened.look().screen["least_mixed"]["cell_type"] = "raw"
    assert "choose Code" in reopened.run("least_mixed-check")


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"source": COUNTS.replace("1 -", "2 -")}, "has changed since it last ran"),
        ({"source": COUNTS.replace("1 -", "2 -"), "id": "pasted"}, "has changed since it last ran"),
        ({"cell_type": "markdown"}, "choose Code"),
    ],
)
def test_nothing_judges_an_answer_that_is_not_the_one_on_screen(student, change, said):
    assert "Right." in student.look().answer("gini_from_counts", COUNTS)
    student.screen["gini_from_counts"] |= change
    for id in "gini_from_counts-check", "basket-widget-yours", "summary":
        assert said in student.run(id)


def test_a_comment_a_move_or_a_spare_stub_does_not_fail_a_right_answer(student):
    student.look().run("gini_from_counts", COUNTS)
    student.screen["gini_from_counts"] |= {"source": f"# mine\n{COUNTS}\n", "id": "pasted"}
    student.add("spare", RELEASED["gini_from_counts"], like="gini_from_counts")
    said = student.run("gini_from_counts-check")
    assert "Right." in said and "More than one cell" not in said
    student.add("old", COUNTS.replace("1 -", "2 -"), like="gini_from_counts")
    said = student.run("gini_from_counts-check")
    assert "Right." in said and "More than one cell" in said


def test_an_answer_in_another_cell_stands_while_that_cell_does(student):
    student.look().add("new", 'least_mixed = "b"')
    assert "Move your answer" in student.run("least_mixed-check")
    student.run("new")
    assert "Right." in student.run("least_mixed-check")
    del student.screen["new"]
    assert "no longer in the notebook" in student.run("least_mixed-check")


def test_a_name_that_was_typed_and_not_run_is_pointed_out(student):
    student.look().screen["my_name"]["source"] = 'my_name = "Ada"'
    for id in "basket_impurity-numbers", "basket_impurity-check":
        assert "`my_name` has changed since" in student.run(id)


def test_a_lost_cell_of_the_lesson_is_given_back(reopened):
    reopened.look().screen["imports"]["cell_type"] = "markdown"
    assert "choose Code" in reopened.run("basket-widget")
    del reopened.screen["imports"]
    assert "from collections import Counter" in reopened.run("basket-widget")
    reopened.run("basket_impurity-numbers", RELEASED["imports"])
    reopened.run("my_name")
    assert 'problem("basket_impurity", my_name)' in reopened.answer(
        "basket_impurity", "basket_impurity = 0.001"
    ).replace("&quot;", '"')


def test_a_renamed_lesson_keeps_its_summary(student):
    student.look().name = "mine.ipynb"
    renamed = student.file.rename(student.file.with_name(student.name))
    said = student.run("summary")
    renamed.unlink()
    assert "0 of 11 points" in said and "not written" in said


def test_a_split_answer_is_told_to_merge(student):
    student.look().add("upper", "def gini(labels):\n    n = 1", like="gini")
    student.add("lower", "", like="gini")
    assert "Merge Cell Above" in student.run("lower", "    return n")


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (COUNTS.replace("gini_from_counts", "mine"), "no longer defines gini_from_counts"),
        (f"{COUNTS}\ngini_from_counts = gini_from_counts([1])", "with def gini_from_counts again"),
        ("def gini_from_counts(counts):\n    return input()", "nobody to ask. Run its check"),
    ],
)
def test_a_picture_says_what_is_amiss_with_its_function(student, code, said):
    student.run("gini_from_counts", COUNTS)
    student.run("gini_from_counts", code)
    assert said in student.run("basket-widget-yours")


def test_a_comparison_in_place_of_an_answer_is_named(reopened):
    reopened.run("imports")
    assert "write one `=`" in reopened.run("least_mixed", 'least_mixed == "b"')


def test_a_reopened_lesson_gives_the_remedy_and_keeps_its_picture(reopened):
    still = {"image/png": "aGVsbG8=", "text/plain": "Four apples", "text/html": "<script>"}
    reopened.save("basket-widget", outputs=[{"output_type": "display_data", "data": still}])
    said = reopened.run("basket-widget")
    assert "Run All Above" in said and "aGVsbG8=" in said and "<script>" not in said
    for id in "gini-check", "summary":
        said = reopened.run(id)
        assert "Run All Above" in said and "Traceback" not in said


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("least_mixed = b", 'write `least_mixed = "b"`'),
        ("my_name = Ada  # mine", 'write `my_name = "Ada"`'),
        ("print(frut)", "Check its spelling"),
        ("hint(gini)", "Hint 1 of"),
        ('check("ginni", gini)', 'Did you mean "gini"?'),
        ("check(gini, gini)", "in quotes"),
        ('problem("gini", my_name)', "the same for everyone"),
        ("from onequestion import practice; practice.start(99)", "Choose from"),
    ],
)
def test_no_message_of_ours_has_a_traceback(student, code, said):
    shown = student.run("scratch", code)
    assert said in shown and "Traceback" not in shown and ".py" not in shown


def test_the_students_own_errors_keep_their_traceback(student):
    said = student.run("scratch", "[][0]")
    assert "Traceback" in said and "a position that the list does not have" in said


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("my_name = Ada Lovelace", "between two straight quotes"),
        ("least_mixed = \u201cb\u201d", "pasted text"),
        ('least_mixed = ..."b"', "Delete the three dots"),
        ("least_mixed = 0.5 ...  # your answer here", "Delete the three dots"),
        ('least_mixed = "b', "a quote at each end"),
        ("least_mixed = 62.5%", "no percentages"),
        ("least_mixed = 5\\8", "To divide"),
        ("least_mixed = 2p", "To multiply"),
        ("least_mixed = (1/2)^2", "x ** 2"),
        ("least_mixed = [3 3]", "colon, comma, bracket or quote"),
        ("for each in range of counts:\n    pass", "colon, comma, bracket or quote"),
        ("def gini(labels)\n    pass", "ends with a colon"),
        ("def gini(labels):\n    n = 1\n  return n", "four spaces further in"),
        ("def gini(labels):\n    n = 1\nreturn n", "must be inside the function"),
        ("def gini(labels):\n    ...\nn = len(labels)", "exists only inside `gini`"),
        ("One piece of fruit is pure, so it's 0 (always).", "choose Markdown"),
        ("counter([1])", "Did you mean `Counter`?"),
        ("import math\nleast_mixed = 2 * log2(2)", "Did you mean `math.log2`?"),
        ("gini([yes, no])", "put it in quotes"),
        ("least_mixed = (1/2)abs(1/2)", "put `*` between"),
        ("least_mixed = [20%, 80%]", "no percentages"),
        ("if least_mixed = 0:\n    pass", "write `==`"),
        ("least_mixed = ...[3, 2]", "Delete the three dots"),
        ("least_mixed = 1/2 x (1 - 1/2)", "in place of `x`"),
        ("least_mixed = 1.5 bits", "the number alone"),
        ("least_mixed = [020, 5]", "Delete the 0"),
        ("least_mixed = (1/2)  # :)\n + 1/4", "on one line"),
        ("least_mixed = (1/2\n + 1/4 1)", "colon, comma, bracket or quote"),
    ],
)
def test_a_slip_has_its_next_step_under_its_own_cell(student, code, said):
    assert said in student.run("scratch", code)


def test_a_librarys_error_is_cut_to_the_students_line(student):
    said = student.run("scratch", 'import pandas\npandas.DataFrame({"debt": [1]})["Debt"]')
    assert "At line 2" in said and "nothing of that name" in said and ".py" not in said


@pytest.mark.parametrize(
    ("name", "use"),
    [
        ("sum", "sum([1])"),
        ("check", RELEASED["gini-check"]),
        ("working", RELEASED["three-baskets-worked"]),
        ("gini", "gini([1])"),
    ],
)
def test_a_name_taken_by_a_variable_is_named_after_its_line_has_gone(student, name, use):
    student.run("scratch", f"{name} = 0.5")
    student.run("scratch", "share = 0.5")
    said = student.run("another", use)
    assert f"`{name}` was already in use" in said
    assert ("`def gini` again" if name == "gini" else "Restart Kernel") in said


def test_a_taken_name_is_blamed_only_where_it_is_the_cause(student):
    student.run("scratch", "sum = 3\nmax = [1]")
    assert "`sum` was already in use" in student.answer("gini_from_counts", COUNTS)
    assert "already in use" not in student.run("scratch", "max.index(sum)")
    student.run("scratch", "del sum\ngini_from_counts = 0.5")
    said = student.answer("gini", "def gini(labels):\n    return gini_from_counts([len(labels)])")
    assert "Not yet." in said and "not an argument" not in said
    assert "no longer holds a function" in said


@pytest.mark.parametrize(
    ("offset", "kind", "text", "found"),
    [
        (1, "markdown", "Shares matter.", True),
        (0, "raw", "Shares matter.", True),
        (1, "code", "Gini looks at the shares, and it's right to.", True),
        (1, "code", "# Gini looks at the shares of the kinds", True),
        (1, "code", "[share for share in shares if share]", False),
        (1, "markdown", "", False),
        (1, "markdown", "## A section that the instructor added", False),
        (2, "markdown", "A note under the next section.", False),
    ],
)
def test_words_in_a_new_cell_beside_the_answer_count(student, offset, kind, text, found):
    notebook = json.loads(student.file.read_bytes())
    cell = {"id": "new", "cell_type": kind, "source": text, "metadata": {}}
    notebook["cells"].insert(list(RELEASED).index("explain_squares") + offset, cell)
    student.file.write_text(json.dumps(notebook))
    assert ("is there" in student.run("summary")) == found


def test_the_progress_table_agrees_with_the_summary(student):
    student.answer("least_mixed", 'least_mixed = "a"')
    student.run("least_mixed", 'least_mixed = "b"')
    student.save("least_mixed", source='least_mixed = "b"')
    assert "1 of 11 points" in student.run("summary")
    table = student.run("", "from onequestion.overview import progress_table\nprogress_table()")
    assert "01_how_mixed: 1 of 11 points" in table


def test_hints_are_folded_into_every_verdict_short_of_right(student):
    assert student.run("gini_from_counts-check").count("<details") >= len(find("gini").hints) > 0
    assert "Hint" not in student.answer("gini_from_counts", COUNTS)


def test_the_summary_follows_the_answers_and_opens_the_rubric_last(student):
    student.run("gini_from_counts", COUNTS)
    student.run("doubled_basket", 'doubled_basket = "a"')
    said = student.run("summary")
    assert "2 of 11 points" in said and "Problem 3" not in said
    assert "Problem 4 (A bigger basket): not yet" in said
    assert "not written" in said and "marker looks for" not in said

    student.save("explain_squares", source=RELEASED["explain_squares"] + " Shares matter.")
    student.run("gini_from_counts")
    said = student.run("summary")
    assert "0 of 11 points" in said and "is there" in said and "marker looks for" in said

    student.save("explain_squares", metadata={"nbgrader": {"grade_id": "explain_squares"}})
    assert "marker looks for" not in student.run("summary")


@pytest.mark.parametrize("lesson", lessons(COURSE).values(), ids=lambda lesson: lesson.name)
def test_each_lesson_ends_with_a_summary_of_answers_that_nothing_has_replaced(lesson):
    cells = document.read(lesson.notebooks[0]).code
    assert cells[-1].source.endswith(f'lesson_summary("{lesson.name}")')
    for name in ["my_name", *(cell.id for cell in lesson.cells if cell.checked)]:
        assert [cell.label for cell in cells if defines(cell.source, name)][-1] == name
