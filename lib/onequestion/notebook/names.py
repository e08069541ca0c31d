"""Which names a cell's code gives a value to, even when Python cannot read all of it."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

_OPENING = re.compile(r" {0,3}(?:def\s+(\w+)|(\w+)\s*=(?!=))")
_OWN_SCOPE = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class Definition:
    name: str
    lines: range
    is_function: bool = False
    is_stub: bool = False  # it holds only the dots that the lesson came with
    is_import: bool = False


def parsed(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(textwrap.dedent(source))  # as IPython reads a cell
    except (SyntaxError, ValueError, RecursionError):
        return None


def code_of(source: str) -> str:
    """The same for two texts that differ only in comments and spacing."""
    return ast.dump(module) if (module := parsed(source)) else source.strip()


def definitions(source: str) -> list[Definition]:
    if not (module := parsed(source)):
        openings = enumerate(map(_OPENING.match, source.splitlines()), 1)
        return [Definition(m[1] or m[2], range(n, n + 1), bool(m[1])) for n, m in openings if m]
    return [
        Definition(
            name,
            range(node.lineno, (node.end_lineno or 0) + 1),
            is_function=isinstance(node, ast.FunctionDef),
            is_stub=_is_stub(node),
            is_import=isinstance(node, ast.Import | ast.ImportFrom),
        )
        for node in module.body
        for name in _names(node)
    ]


def defines(source: str, name: str) -> bool:
    return any(definition.name == name for definition in definitions(source))


def answers(source: str, name: str) -> bool:
    """Whether the code gives `name` something more than the dots."""
    return any(d.name == name and not d.is_stub for d in definitions(source))


def _names(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Name(name, ast.Store()):
            yield name
        case ast.alias(name, asname):
            yield asname or name.partition(".")[0]
        case _ if not isinstance(node, _OWN_SCOPE):
            for child in ast.iter_child_nodes(node):
                yield from _names(child)


def _is_stub(node: ast.stmt) -> bool:
    match node:
        case ast.Assign(value=ast.Constant(value)):
            return value is ...
        case ast.FunctionDef(body=body):
            return all(isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant) for s in body)
    return False
