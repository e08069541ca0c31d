"""What stands in a student's notebook where a model answer was."""

import ast
import re

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions
from nbgrader.utils import is_solution
from traitlets import default


class ClearAnswers(ClearSolutions):
    """Leaves stubs that run without error, where nbgrader's own would raise."""

    @default("text_stub")
    def _text_stub(self) -> str:
        return "*Double-click here and write your answer.*"

    def preprocess_cell(
        self, cell: NotebookNode, resources: dict, cell_index: int
    ) -> tuple[NotebookNode, dict]:
        if cell.cell_type != "code" or not is_solution(cell):
            return super().preprocess_cell(cell, resources, cell_index)
        name = cell.metadata.nbgrader.grade_id
        begin, end = self.begin_solution_delimeter, self.end_solution_delimeter
        region = rf"^([ \t]*)#.*{re.escape(begin)}.*\n((?:.*\n)*?).*{re.escape(end)}.*"
        cell.source, regions = re.subn(
            region, lambda match: _stub(name, *match.groups()), cell.source, flags=re.MULTILINE
        )
        if not regions or begin in cell.source or end in cell.source:
            raise RuntimeError(f"answer cell {name} needs matching ### {begin} and ### {end} lines")
        return cell, resources


def _stub(answer_name: str, indent: str, solution: str) -> str:
    if answer_name == "my_name":
        return 'my_name = ""  # type your name between the quotes'
    names = [] if indent else _assigned(solution)
    if answer_name in names:  # any other names are the model answer's working
        names = [answer_name]
    lines = [f"{name} = ...  # your answer here" for name in names]
    return "\n".join(lines) or f"{indent}...  # your code here"


def _assigned(code: str) -> list[str]:
    names = (
        node.id
        for statement in ast.parse(code).body
        if isinstance(statement, ast.Assign)
        for target in statement.targets
        for node in ast.walk(target)
        if isinstance(node, ast.Name)
    )
    return list(dict.fromkeys(names))
