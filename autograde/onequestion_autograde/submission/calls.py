"""What a cell hands to `check` or `mark`. The call is only read, so redefining it gains nothing."""

import ast
import builtins
from collections.abc import Iterator
from dataclasses import dataclass

BUILTINS = frozenset([*dir(builtins), "display", "get_ipython"])
PARAMETERS = ("id", "answer", "name")
# A call inside one of these tries many answers, or none, and commits to no one of them.
_REPEATED = (ast.For, ast.While, ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_NO_ALIASES = BUILTINS | {"problem"}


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
    assigned: dict[str, ast.expr] = {}
    waiting: list[ast.AST] = [tree]
    while waiting:
        node = waiting.pop()
        match node:
            case ast.Assign([ast.Name(variable)], value):
                assigned[variable] = value
        if isinstance(node, ast.Call) and (call := _read(node, assigned)):
            yield call
        elif not isinstance(node, _REPEATED) and not hasattr(node, "generators"):
            waiting += reversed(list(ast.iter_child_nodes(node)))


def _read(node: ast.Call, assigned: dict[str, ast.expr]) -> Call | None:
    """`check` may go by any name, so a call is known by the problem's id that it is given."""
    match node.func:
        case ast.Attribute(attr="check" | "mark"):
            pass
        case ast.Name(function) if function not in _NO_ALIASES:
            pass
        case _:
            return None
    given = dict(zip(PARAMETERS, node.args)) | {str(k.arg): k.value for k in node.keywords}
    id = given.get("id")
    match assigned.get(id.id) if isinstance(id, ast.Name) else id:
        case ast.Constant(str(problem)) if "answer" in given:
            name = ast.unparse(given["name"]) if "name" in given else "my_name"
            return Call(problem, ast.unparse(given["answer"]), name, node.lineno)
    return None
