"""The traces that missing code leaves in the code around it."""

import ast
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import Any

from onequestion.marking.edits import bound

STARTS = {"None", "0", "0.0", "-1", "-1.0", "[]", "{}", "set()", "Counter()", "-math.inf"}


def surest(
    functions: Sequence[Any], filled: Container[str], *, gives_none: bool
) -> tuple[str, Sequence[ast.AST]] | None:
    """The surest sort of loose end in an answer and its helpers, and where it is."""
    body = functions[0].body
    found = {
        "open_end": _open_end(body) if gives_none and isinstance(body, list) else [],
        "unused_value": [node for function in functions for node in _unused(function)],
        "never_changed": [node for function in functions for node in _unchanged(function, filled)],
    }
    return next(((sort, nodes) for sort, nodes in found.items() if nodes), None)


def unread(function: ast.AST) -> list[ast.Name | ast.arg]:
    """Where each variable is last given a value, if nothing but its own update reads it."""
    nodes = [node for node in ast.walk(function) if isinstance(node, ast.Name | ast.arg)]
    updates = {
        part
        for target, value in _assignments(function)
        for part in ast.walk(value)
        if getattr(part, "id", "") == target.id
    }
    read = {n.id for n in nodes if isinstance(n, ast.Name) and not bound(n) and n not in updates}
    last = {bound(node): node for node in sorted(nodes, key=lambda node: node.lineno)}
    return [node for id, node in last.items() if id and id not in read and id[0] != "_"]


def spare(function: ast.AST) -> list[ast.Name]:
    """The unread variables, but for parameters and those that only count the turns of a loop."""
    loops = (node for node in ast.walk(function) if isinstance(node, ast.For | ast.comprehension))
    counters = [loop.target for loop in loops if "range(" in ast.unparse(loop.iter)]
    return [n for n in unread(function) if isinstance(n, ast.Name) and n not in counters]


def bare_tests(function: ast.AST) -> Iterator[ast.expr]:
    """Variables and items that stand as a condition, with nothing that they are compared to."""
    for node in ast.walk(function):
        tests = [getattr(node, "test", None), *getattr(node, "ifs", [])]
        tests += node.values if isinstance(node, ast.BoolOp) else []
        yield from (test for test in tests if isinstance(test, ast.Name | ast.Subscript))


def _unused(function: ast.AST) -> list[ast.Name]:
    """The spare variables, but for any that may be there only to fill its place in unpacking."""
    found = spare(function)
    groups = [set(n.elts) & set(found) for n in ast.walk(function) if isinstance(n, ast.Tuple)]
    return [node for node in found if {node} not in groups]


def _unchanged(function: ast.AST, filled: Container[str]) -> list[ast.Name]:
    """Variables that are given a starting value and no other, and were not seen to be `filled`."""
    nodes = list(ast.walk(function))
    stores = Counter(map(bound, nodes))
    stores.update(_altered(node) for node in nodes)
    return [
        target
        for target, value in _assignments(function)
        if stores[target.id] == 1 and target.id not in filled and ast.unparse(value) in STARTS
    ]


def _altered(node: ast.AST) -> str:
    match node:
        case ast.Attribute(ast.Name(id)) | ast.Subscript(ast.Name(id), _, ast.Store()):
            return id
    return ""


def _assignments(function: ast.AST) -> Iterator[tuple[Any, ast.expr]]:
    for node in (node for node in ast.walk(function) if isinstance(node, ast.Assign)):
        for target in node.targets:
            pairs = zip(getattr(target, "elts", []), getattr(node.value, "elts", []))
            yield from (p for p in [(target, node.value), *pairs] if isinstance(p[0], ast.Name))


def _open_end(block: list[ast.stmt]) -> Sequence[ast.AST]:
    """The last statement, if the code can run on past it."""
    match last := block[-1]:
        case ast.If(_, body, [_, *_] as otherwise):
            return _open_end(otherwise) or _open_end(body)
        case ast.Return() | ast.Raise() | ast.Try() | ast.Match() | ast.While(ast.Constant()):
            return []
    return [max((n for n in ast.walk(last) if isinstance(n, ast.stmt)), key=lambda n: n.lineno)]
