"""Gives `_`, `__`, `_12` and `Out[12]` their values, by working out again the cells they meant."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from .repair import Placed, Repair
from .statements import Statement, parse

_RECALL = re.compile(r"(?<![\w.])(?:_{1,3}(?!\w)|_(\d{1,9})\b|Out\[ *(\d{1,9}) *\])")
MOST_RECALLS = 200


def with_history(repair: Repair) -> dict[Placed, tuple[Statement, ...]]:
    """Each code cell's statements, with those that keep a cell's result and that recall it."""
    preludes: dict[Placed, str] = {}
    kept: dict[Placed, str] = {}
    for placed, name, number in islice(_recalls(repair), MOST_RECALLS):
        if source := _meant(repair, placed, number, back=1 if number else len(name)):
            kept.setdefault(source, f"_result_{len(kept)}")
            preludes[placed] = preludes.get(placed, "Out = {}") + f"\n{name} = {kept[source]}"
    code = (placed for placed in repair.cells if placed.cell.kind == "code")
    statements = {placed: repair.parsed(placed, kept.get(placed, "")).statements for placed in code}
    for placed, prelude in preludes.items():
        first = (replace(statement, line=1) for statement in parse(prelude).statements)
        statements[placed] = (*first, *statements[placed])
    return statements


def _recalls(repair: Repair) -> Iterator[tuple[Placed, str, int]]:
    """A cell, a name for a result that it uses, and the execution count in that name, or 0."""
    own: set[str] = set()  # IPython leaves alone a `_` that the student has bound
    for placed in repair.edited_code:
        parsed = repair.parsed(placed)
        own |= parsed.binds
        found = {m[0]: m[1] or m[2] for m in _RECALL.finditer(placed.cell.source)}
        used = {name for statement in parsed.statements for name in statement.uses}
        used.update(w for call in parsed.calls for w in re.findall(r"\w+", call.answer))
        used -= own
        for name, number in found.items():
            if name.partition("[")[0] in used:
                yield placed, name, int(number or 0)


def _meant(repair: Repair, placed: Placed, number: int, back: int) -> Placed | None:
    """The cell of that number, or so many results back: as they ran, or else up the page."""
    at = repair.cells.index(placed)
    above, below = repair.cells[:at], repair.cells[at + 1 :]
    # A restarted kernel uses its numbers again, and the nearest cell above is the likeliest.
    by_count = {p.cell.count: p for p in [*reversed(below), *above] if p.cell.count}
    if number in by_count:
        return by_count[number]
    results, count = [], 0 if number else placed.cell.count or 0
    while earlier := by_count.get(count := count - 1):
        if earlier.cell.has_result:
            results.append(earlier)
    if len(results) < back:
        # A gap in the counts means that a cell was run again, most likely one of the student's.
        likely = (p for p in reversed(above) if p.edited or not placed.cell.count)
        results = [p for p in likely if _has_result(repair, p)]
    return results[back - 1] if len(results) >= back else None


def _has_result(repair: Repair, placed: Placed) -> bool:
    if placed.cell.kind != "code" or placed.cell.count:
        return placed.cell.has_result
    return repair.parsed(placed).has_result
