"""Splits a cell into top-level statements, and finds the names that each binds and uses."""

import __future__

import ast
import hashlib
import marshal
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from .calls import Call, calls_in

STATEMENTS = 5000
MAGIC_WORK = 10**6  # IPython reads the whole cell again for each magic in it

# Calls that only show something. Running them would cost time and change no mark.
DISPLAYS = {"check", "hint", "problem"}
PICTURES = {"widgets", "plots", "plt"}
DEFINING_MAGICS = {"run", "writefile", "file", "pylab"}
_WRAPPING_MAGIC = re.compile(
    r"\A(\s*)%%(?:time|capture|prun)\b.*|^([ \t]*+(?:[\w, ]++= *+)?)%time +", re.MULTILINE
)
_MAGIC = re.compile(r"^[ \t]*+[%!?]|= *+[%!]|\?$", re.MULTILINE)
_SEEMS_TO_BIND = re.compile(r"^[ \t]*(?:def|class) +(\w+)|^[ \t]?(\w+) *=", re.MULTILINE)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True, eq=False)
class Statement:
    line: int
    code: bytes
    binds: frozenset[str]
    changes: frozenset[str]  # in place, as `x[0] = 1` or `x.append(1)` do
    uses: frozenset[str]
    uses_later: frozenset[str]  # when a function that it defines is called
    imports: frozenset[str]
    conditional: bool  # its names may keep their old values
    opaque: bool  # it may bind anything, as `import *` and `%run` do
    stub: str  # its shape if it holds a placeholder, to compare with the released one


@dataclass(frozen=True)
class Parsed:
    filename: str
    statements: tuple[Statement, ...]
    binds: frozenset[str]  # or was meant to, if it has an error
    error: str = ""
    calls: tuple[Call, ...] = ()
    has_result: bool = False  # it ends in a value for Jupyter to show


@lru_cache(maxsize=512)
def parse(source: str, lazy_annotations: bool = False, keep_as: str = "") -> Parsed:
    """`lazy_annotations` is for a notebook that imports them from `__future__` in any cell.

    `keep_as` is a name to which to bind the cell's result.
    """
    filename = f"<cell-{hashlib.sha256(source.encode()).hexdigest()[:16]}>"
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    if lazy_annotations:
        flags |= __future__.annotations.compiler_flag
    statements: list[Statement] = []
    lines = source.split("\n")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = _tree(source)
            result = _result(tree)
            if result and keep_as:
                target = ast.copy_location(ast.Name(keep_as, ast.Store()), result)
                tree.body[-1] = ast.copy_location(ast.Assign([target], result), result)
            for node in islice(_split(tree), STATEMENTS + 1):  # enough to be refused
                statements.append(_statement(node, filename, flags, lines))
            calls = tuple(calls_in(tree))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        # As in IPython, a stray `return` is only found once the statements above it have run.
        meant = frozenset(name for match in _SEEMS_TO_BIND.findall(source) for name in match)
        return Parsed(filename, tuple(statements), meant, _describe(error, source))
    bound = frozenset(name for statement in statements for name in statement.binds)
    return Parsed(filename, tuple(statements), bound, "", calls, bool(result))


def quote(source: str, line: int) -> str:
    """Such as "line 3, `return p`", for a reason."""
    text = "".join(source.split("\n")[line - 1 : line]).strip().replace("`", "'")
    return f"line {line}, `{text[:120]}`" if text else f"line {line}"


def _describe(error: Exception, source: str) -> str:
    if isinstance(error, SyntaxError) and error.lineno:
        return f"a syntax error at {quote(source, error.lineno)} ({error.msg[:200]})"
    if isinstance(error, SyntaxError | ValueError):
        return f"a syntax error ({str(error)[:200]})"
    return "code that is nested too deeply for Python"


def _tree(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:
        if len(_MAGIC.findall(source)) * len(source) > MAGIC_WORK:
            raise
        from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

        text = _WRAPPING_MAGIC.sub(lambda match: match[1] or match[2] or "", source)
        blank_lines = text[: len(text) - len(text.lstrip())].count("\n")  # IPython drops them
        try:
            python = TransformerManager().transform_cell(text)
        except RuntimeError as error:
            raise SyntaxError(error) from None
        return ast.parse("\n" * blank_lines + python)


def _result(tree: ast.Module) -> ast.expr | None:
    match tree.body:
        case [*_, ast.Expr(value)] if _base(value) not in ("print", "display"):
            return value
    return None


def _split(tree: ast.Module) -> Iterator[ast.stmt]:
    """One import at a time, so that a cell's slow ones can be left out."""
    for node in tree.body:
        if isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([alias]), node) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node)
        elif not _only_shows(node):
            yield node


def _only_shows(node: ast.stmt) -> bool:
    if not (isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call)):
        return False
    if _base(call) == "get_ipython":
        first = call.args[0] if call.args else None
        return not (isinstance(first, ast.Constant) and first.value in DEFINING_MAGICS)
    return _base(call) in (DISPLAYS if isinstance(call.func, ast.Name) else PICTURES)


def _base(node: ast.AST) -> str:
    """The `x` of `x.y[0].z()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _statement(node: ast.stmt, filename: str, flags: int, lines: list[str]) -> Statement:
    code = compile(ast.Module([node], []), filename, "exec", flags, dont_inherit=True)
    scope = _Scope([node])
    text = "".join(lines[node.lineno - 1 : node.end_lineno])
    placeholder = "..." in text or 'my_name = ""' in text
    return Statement(
        line=node.lineno,
        code=marshal.dumps(code),
        binds=frozenset(scope.binds | scope.globals),
        changes=frozenset(scope.changes),
        uses=frozenset(scope.uses),
        uses_later=frozenset(scope.uses_later),
        imports=frozenset(scope.imports),
        conditional=not isinstance(node, ast.Assign | ast.ImportFrom | ast.FunctionDef)
        or bool(scope.globals),
        opaque="*" in scope.binds
        or "sys" in scope.changes
        or not scope.uses.isdisjoint(("get_ipython", "exec", "globals")),
        stub=ast.dump(node) if placeholder else "",
    )


class _Scope:
    """The names in one scope. Where Python's rules are subtle, it errs towards using a name."""

    def __init__(self, nodes: list[ast.AST]) -> None:
        self.binds: set[str] = set()
        self.changes: set[str] = set()
        self.uses: set[str] = set()
        self.uses_later: set[str] = set()
        self.globals: set[str] = set()
        self.imports: set[str] = set()
        while nodes:
            nodes += self._visit(nodes.pop())

    def _visit(self, node: ast.AST) -> list[ast.AST]:
        match node:
            case ast.Name(name, context):
                (self.uses if isinstance(context, ast.Load) else self.binds).add(name)
                return []
            case ast.Constant():
                return []
            case ast.AugAssign(ast.Name(name)):
                self.uses.add(name)
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                self.changes.add(_base(node))
            case ast.Expr(ast.Call(ast.Attribute() as method)):
                self.changes.add(_base(method))
            case ast.Global(names):
                self.globals.update(names)
            case ast.Import(aliases):
                self.binds.update(a.asname or a.name.partition(".")[0] for a in aliases)
                self.imports.update(alias.name for alias in aliases)
            case ast.ImportFrom(module, aliases):
                self.binds.update(alias.asname or alias.name for alias in aliases)
                self.imports.update([module or "", *(f"{module}.{a.name}" for a in aliases)])
            case ast.ClassDef(name):
                self.binds.add(name)
                self._enclose(_Scope(list(ast.iter_child_nodes(node))), set(), self.uses)
                return []
            case _ if isinstance(node, _COMPREHENSIONS):
                inner = _Scope(list(ast.iter_child_nodes(node)))
                outer = _Scope([node.generators[0].iter])
                self._enclose(inner, inner.binds - outer.uses, self.uses)
                return []
            case _ if isinstance(node, _FUNCTIONS):
                return self._function(node)
        return list(ast.iter_child_nodes(node))

    def _function(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> list[ast.AST]:
        parameters = {a.arg for a in ast.iter_child_nodes(node.args) if isinstance(a, ast.arg)}
        inner = _Scope([node.body] if isinstance(node, ast.Lambda) else [*node.body])
        self._enclose(inner, (inner.binds | parameters) - inner.globals, self.uses_later)
        if isinstance(node, ast.Lambda):
            return [node.args]
        self.binds.add(node.name)
        return [node.args, *node.decorator_list, *filter(None, [node.returns])]

    def _enclose(self, inner: "_Scope", local: set[str], uses: set[str]) -> None:
        uses |= inner.uses - local
        self.uses_later |= inner.uses_later - local
        self.globals |= inner.globals
        self.imports |= inner.imports
