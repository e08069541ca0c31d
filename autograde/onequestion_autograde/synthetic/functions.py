"""Wrong versions of a lesson's model functions, and right ones in other words."""

import ast
import linecache
import random
import re
from collections.abc import Iterator
from typing import Any

from onequestion import mark

# Slips of the hand, as a pattern and its replacement. Each is tried wherever it fits.
SLIPS = [
    (r"\b1 - ", ""),
    (r"(?m)^ +if .*:\n +return .*\n", ""),
    (r" \*\* 2", " * 2"),
    (r" \*\* 2", ""),
    (r"\((\w+ / \w+)\) \*\* 2", r"\1 ** 2"),
    (r" / ", " // "),
    (r" / \w+\b(?![(.\[])", ""),
    (r" / (len\(\w+\)|\w+\b(?![(.\[]))", " / 2"),
    (r"\b2 \* ", ""),
    (r" - ", " + "),
    (r" > ", " >= "),
    (r" != ", " == "),
    (r"\bmax\(", "min("),
    (r"\blog2\(", "log("),
    (r"\bsorted\(", "list("),
    (r"\bset\(", "list("),
    (r"\.values\(\)", ""),
    (r"list\(Counter\((\w+)\)\.values\(\)\)", r"[\1.count(label) for label in \1]"),
    (r"(?m)^    return (.+)\Z", r"    return round(\1, 2)"),
    (r"(?m)^    return (.+)\Z", r"    print(\1)"),
]
PREFIXES = ("", "", "the_", "my_", "this_")


def load(source: str, namespace: dict[str, Any]) -> dict[str, Any]:
    """Run a cell where marking can find its text, as it can in a notebook."""
    filename = f"<synthetic cell {hash(source)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    exec(compile(source, filename, "exec"), namespace)
    return namespace


def wrong_versions(id: str, source: str, namespace: dict[str, Any]) -> dict[str, tuple[str, float]]:
    """By mistake: the model answer with one slip that marking names so, and its score."""
    found: dict[str, tuple[str, float]] = {}
    for edited in _edits(source):
        try:
            verdict = mark(id, load(edited, dict(namespace))[id])
        except SyntaxError:
            continue
        if len(verdict.mistakes) == 1 and not verdict.passed:
            found.setdefault(verdict.mistakes[0], (edited, verdict.score))
    return found


def _edits(source: str) -> Iterator[str]:
    body = source.rfind('"""') + 1  # docstrings stay as they are
    for pattern, replacement in SLIPS:
        for match in re.compile(pattern).finditer(source, body):
            yield source[: match.start()] + match.expand(replacement) + source[match.end() :]


def reworded(source: str, rng: random.Random) -> str:
    """The same function with other names for its local variables."""
    tree = ast.parse(source)
    if not all(isinstance(statement, ast.FunctionDef) for statement in tree.body):
        return source
    nodes = list(ast.walk(tree))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    local = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    local -= {node.arg for node in nodes if isinstance(node, ast.arg)}
    local -= {name for node in nodes if isinstance(node, ast.Nonlocal) for name in node.names}
    prefixes = {name: rng.choice(PREFIXES).encode() for name in sorted(local)}
    lines = source.encode().split(b"\n")  # the parser counts columns in bytes
    for node in sorted(names, key=lambda node: -node.col_offset):
        line, column = lines[node.lineno - 1], node.col_offset
        lines[node.lineno - 1] = line[:column] + prefixes.get(node.id, b"") + line[column:]
    return b"\n".join(lines).decode()
