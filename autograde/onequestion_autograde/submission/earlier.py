"""Text that the course once had. A student who still holds it did not write it."""

import json
import zlib
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from onequestion.lessons.lesson import text_of

FILE = Path(__file__).with_name("earlier.txt")  # the sign of each such cell and line


@lru_cache(maxsize=1024)  # most of a notebook is the same for everyone
def sign(text: str) -> str:
    """Short, and blind to the differences of spacing that editors make."""
    return f"{zlib.crc32(' '.join(text.split()).encode(errors='replace')):08x}"


def signs_in(cells: Iterable[Mapping[str, Any]]) -> tuple[set[str], set[str]]:
    """Those of whole cells, and those of their lines."""
    texts = [text_of(cell) for cell in cells]
    return set(map(sign, texts)), {sign(line) for text in texts for line in text.split("\n")}


@cache
def earlier() -> tuple[set[str], set[str]]:
    entries = FILE.read_text(encoding="ascii").split()
    cells, lines = ({entry[1:] for entry in entries if entry[0] == kind} for kind in "CL")
    return cells, lines


def remember(old: str, new: str) -> None:
    """Add what a notebook of the course loses as its JSON goes from `old` to `new`."""
    before, after = (signs_in(json.loads(text)["cells"]) for text in (old, new))
    entries = set(FILE.read_text(encoding="ascii").split())
    entries |= {kind + each for kind, was, now in zip("CL", before, after) for each in was - now}
    FILE.write_text("\n".join(sorted(entries)) + "\n", encoding="ascii", newline="\n")
