"""What a cell hands to `check` or `mark`. The call is only read, so redefining it gains nothing."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

PARAMETERS = ("id", "answer", "name")
# A call inside one of these tries many answers, or none, and commits to no one of them.
_REPEATED = (ast.For, ast.While, ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


@dataclass(frozen=True)
class Call:
    problem: str
    answer: str  # this and `name` are Python expressions
    name: str
    line: int

    @property
    def usual(self) -> bool:
        """Whether it asks what the lesson's own check cell does."""
        return (self.answer, self.name) == (self.problem, "my_name")


def calls_in(tree: ast.Module) -> Iterator[Call]:
    """In the order of the page."""
    waiting: list[ast.AST] = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Call) and (call := _read(node)):
            yield call
        elif not isinstance(node, _REPEATED) and not hasattr(node, "generators"):
            waiting += reversed(list(ast.iter_child_nodes(node)))


def _read(node: ast.Call) -> Call | None:
    if getattr(node.func, "id", getattr(node.func, "attr", "")) not in ("check", "mark"):
        return None
    given = dict(zip(PARAMETERS, node.args)) | {str(k.arg): k.value for k in node.keywords}
    match given:
        case {"id": ast.Constant(str(problem)), "answer": answer}:
            name = ast.unparse(given["name"]) if "name" in given else "my_name"
            return Call(problem, ast.unparse(answer), name, node.lineno)
    return None
