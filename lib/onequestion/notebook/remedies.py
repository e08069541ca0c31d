"""What to do about a NameError, which in a lesson is seldom about Python."""

import difflib
import os
import re
import sys
from types import FrameType, ModuleType

from onequestion.lessons.lesson import CHECK
from onequestion.notebook import runs, screen
from onequestion.notebook.document import Document
from onequestion.notebook.names import defines

_MENU, RESTART = (
    ("Runtime > Run before", "Runtime > Restart session and run all")
    if "google.colab" in sys.modules
    else ("Run > Run All Above Selected Cell", "Kernel > Restart Kernel and Run All Cells")
)


def run_above(notebook: Document | None) -> str:
    """JupyterLab does not scroll to the error that stops Run All, so this says where it is."""
    steps = f"click this cell, choose {_MENU} from the menus, and then run this cell again."
    cells = notebook.runnable if notebook else []
    run = runs.stopped([cell.id for cell in cells if cell.source.strip()])
    if not (notebook and run):
        return f"To catch up, {steps} If a cell on the way stops with an error, mend that first."
    mend = "Mend that line, or delete it if it was only a trial."
    if CHECK.search(run.source):
        mend = "That cell is a check, so run it and do what it says about its answer."
    return (
        f'A cell under "{notebook.heading_over(run.cell)}" stopped with `{run.error}`, and a run '
        f"of all the cells goes no further than an error. {mend} After that, {steps}"
    )


def for_name(name: str, line: str, frame: FrameType, notebook: Document | None) -> str:
    """The remedy when `line`, running in `frame`, reads a `name` that has no value."""
    takes_it = re.search(rf"^def (\w+)\([^)]*\b{name}\b", runs.under_way.source, re.MULTILINE)
    at_top = frame.f_locals is frame.f_globals
    if takes_it and at_top:
        return (
            f"`{name}` exists only inside `{takes_it[1]}`, and this line is outside it. If the "
            "line is part of the function, start it with four spaces. If it is to try the "
            f"function, put a value of your own in place of `{name}`."
        )
    if re.match(rf"{name}\s*==", line):
        return f"`==` compares two values. To give `{name}` a value, write one `=`."
    if trouble := screen.trouble(name, notebook):
        return trouble
    in_lesson = notebook is not None and any(defines(c.source, name) for c in notebook.code)
    assigned = re.fullmatch(rf"(\w+)\s*=\s*\(?{name}\)?\s*(#.*)?", line)
    if assigned and (len(name) == 1 or not in_lesson):
        return (
            f"Without quotes, Python takes `{name}` for the name of a variable. If you mean the "
            f'text, write `{assigned[1]} = "{name}"` and run this cell again.'
        )
    if in_lesson:
        return (
            f"The cell that defines `{name}` has not run yet. It was skipped, or Python has "
            f"started afresh, as it does when you come back to a notebook.\n\n{run_above(notebook)}"
        )
    if (
        notebook
        and at_top
        and (lost := screen.lost(f"defines `{name}`", lambda code: defines(code, name), notebook))
    ):
        return lost
    if notebook is None and not os.environ.get("NBGRADER_EXECUTION"):  # which runs every cell
        doubt = f"Is `{name}` spelt right? If so, the cell that defines it has not run."
        return f"{doubt}\n\n{run_above(None)}"
    if runs.is_problem(name) and name in CHECK.findall(line):
        return (
            f"No cell gives `{name}` a value. Start its answer with `{runs.opening(name)}`, run "
            "that cell, and try again."
        )
    guess = _guess(name, frame)
    return f"No cell gives `{name}` a value. Check its spelling, capitals included. {guess}"


def _guess(name: str, frame: FrameType) -> str:
    known = {**frame.f_builtins, **frame.f_globals, **frame.f_locals}
    inside = [
        f"{module}.{name}"
        for module, value in known.items()
        if isinstance(value, ModuleType) and name in vars(value)
    ]
    alike = [other for other in known if other[0].lower() == name[0].lower()]
    near = inside or difflib.get_close_matches(name, alike, 1, runs.NEAR)
    return f"Did you mean `{near[0]}`?" if near else "If it is meant as text, put it in quotes."
