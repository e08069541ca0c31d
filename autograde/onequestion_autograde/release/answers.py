"""Taking the model answers out of a notebook, with any picture that belongs to them."""

import re
from urllib.parse import unquote

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions, NbGraderPreprocessor
from nbgrader.utils import is_solution, is_task

from onequestion.lessons.lesson import text_of

from ..classroom.stubs import stub
from .text import declared_answers


class ClearAnswers(ClearSolutions):
    """Gives our problems stubs that run without error. Other cells get nbgrader's own."""

    def preprocess(self, nb: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        self._ours = declared_answers(nb)
        return super().preprocess(nb, resources)

    def preprocess_cell(
        self, cell: NotebookNode, resources: dict, cell_index: int
    ) -> tuple[NotebookNode, dict]:
        if not is_solution(cell) or cell.metadata.nbgrader.grade_id not in self._ours:
            return super().preprocess_cell(cell, resources, cell_index)
        cell.source = stub(cell.source, cell.cell_type, cell.metadata.nbgrader.grade_id)
        return cell, resources


class ClearPictures(NbGraderPreprocessor):
    """Removes what only a model answer or a mark scheme showed, once their text has gone."""

    def preprocess(self, nb: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        nb.metadata.pop("widgets", None)  # the saved state of the model answers' output
        for cell in filter(lambda cell: is_solution(cell) or is_task(cell), nb.cells):
            text = unquote(text_of(cell))
            shown = {
                name: picture
                for name, picture in cell.pop("attachments", {}).items()
                if re.search(rf"attachment:{re.escape(name)}(?![\w.-])", text)
            }
            if shown:
                cell.attachments = shown
        return nb, resources
