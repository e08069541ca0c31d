"""Whether what Python holds under a name is what the student sees in the notebook."""

import textwrap
from collections.abc import Callable
from itertools import pairwise

from onequestion.lessons.lesson import CHECK
from onequestion.marking.verdict import INDENT
from onequestion.notebook import document, runs
from onequestion.notebook.document import Document
from onequestion.notebook.names import answers, code_of, defines, parsed


def trouble(name: str, notebook: Document | None) -> str:
    """Why `name` does not hold the answer that is on screen, and what to do. Empty if it does."""
    if name in runs.under_way.meant:  # an answer and its check may share a cell
        return ""
    if notebook is None:
        return runs.trouble(name)
    if not notebook.on_screen:  # the file may be older than the runs, so its code says nothing
        return runs.trouble(name) or ("" if runs.answered(name) else _text(name, notebook))
    return (
        _text(name, notebook)
        or _edited(name, notebook)
        or runs.trouble(name)
        or _elsewhere(name, notebook)
    )


def rivals(name: str, notebook: Document | None) -> str:
    """A warning, if several cells on screen answer a problem in different ways."""
    cells = notebook.runnable if notebook and notebook.on_screen else []
    if len({code_of(cell.source) for cell in cells if answers(cell.source, name)}) < 2:
        return ""
    return (
        f"More than one cell gives `{name}` a value, and this is the verdict on the one that ran "
        "last. Keep your answer in one cell, and take it out of the others."
    )


def split(notebook: Document | None) -> str:
    """The remedy, if the running cell is the lower half of one that was split inside a block."""
    cells, run = notebook.code if notebook else [], runs.under_way
    halves = any(b.id == run.cell and a.label == b.label for a, b in pairwise(cells))
    if not (halves and run.source.startswith(" ")):
        return ""
    return (
        "The answer has been split into two cells. Click the lower one and choose "
        "Edit > Merge Cell Above."
    )


def lost(job: str, does_it: Callable[[str], bool], notebook: Document) -> str:
    """The remedy, if one of the lesson's own cells did this job and no cell does it now."""
    if any(does_it(cell.source) for cell in notebook.runnable):
        return ""
    ids = [id for cell in notebook.code for id in CHECK.findall(cell.source)]
    for cell in (cell for clean in document.released(ids) for cell in clean.code):
        if does_it(cell.source) and not cell.flags.get("solution"):
            code = textwrap.indent(cell.source, INDENT, lambda _: True)
            return (
                f"The lesson's cell that {job} has been deleted or changed. Add a cell above "
                f"this one with the toolbar's +, copy this into it, and run it.\n\n{code}"
            )
    return ""


def _text(name: str, notebook: Document) -> str:
    cells = [
        cell
        for cell in notebook.cells
        if cell.label == name or (defines(cell.source, name) and parsed(cell.source))
    ]
    if not cells or any(cell.kind == "code" for cell in cells):
        return ""
    when = "has" if notebook.on_screen else "had, when the notebook was last saved,"
    return (
        f'The {runs.cell_for(name)}, under "{notebook.heading_over(cells[0].id)}", {when} been '
        "turned into text, which Python does not run. Click that cell, choose Code from the "
        "toolbar's menu, run it, and try again."
    )


def _edited(name: str, notebook: Document) -> str:
    holder = runs.holder(name)
    last_run = {run.cell: run.source for run in runs.history}
    # A cell that was pasted or split has a new id, and stands in for code that is no longer there.
    moved = holder.source if holder and not _shows(holder, notebook) else ""
    for cell in notebook.runnable:
        if cell.label != name and not (holder and holder.cell == cell.id):
            continue
        ran = last_run.get(cell.id, moved if answers(cell.source, name) else "")
        if ran and code_of(ran) != code_of(cell.source):
            return (
                f"The {runs.cell_for(name)} has changed since it last ran, so Python still has "
                "the old version. Click that cell, press Shift+Enter to run it, and try again."
            )
    return ""


def _shows(run: runs.Run, notebook: Document) -> bool:
    return code_of(run.source) in (code_of(cell.source) for cell in notebook.runnable)


def _elsewhere(name: str, notebook: Document) -> str:
    """A value from a line that has gone, or the dots in place of an answer in another cell."""
    holder = runs.holder(name)
    given = [cell for cell in notebook.runnable if answers(cell.source, name)]
    if holder and holder.meant[name].is_stub and given:
        return (
            f'You have given `{name}` a value in another cell, under "'
            f'{notebook.heading_over(given[0].id)}", but Python has the dots from its answer '
            "cell. Move your answer there in their place, run that cell, and try again."
        )
    if holder and runs.answered(name) and not _shows(holder, notebook):
        return (
            f"Python has `{name}` from a line that is no longer in the notebook. See that your "
            f"answer is in the {runs.cell_for(name)}, run that cell, and try again."
        )
    return ""
