"""CSV files as people save them: any separator or encoding, a title, blank rows."""

import csv
import io
import re
import statistics
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pandas import DataFrame

Row = tuple[int, list[str]]  # the line it ends on, and its cells

# Excel's hint, a Markdown fence, or a ruled line. A blank row is a ruled line too.
NOT_DATA = re.compile(r"sep=.?$|```|~~~|[\s:=_*+-]*$")
# Three digits after the mark prove nothing: 1,250 and 1.250 can each be read both ways.
DECIMAL = re.compile(r"-?\d+(?:[.,\s]\d{3})*(?P<mark>[.,])(\d\d?|\d{4,})")
WITH_DECIMAL_COMMA = re.compile(r"-?(\d+|[1-9]\d{0,2}([.\s]\d{3})+)(,\d+)?")


def from_csv(path: str | Path) -> "DataFrame":
    """A table as a spreadsheet saves it, with any title above the names of the columns left out."""
    import pandas

    try:
        rows = csv_rows(Path(path))
    except ValueError as error:
        raise ValueError(f"Cannot read {path}: {error}") from None
    filled = [sum(map(bool, map(str.strip, cells))) for _, cells in rows]
    # A title fills one cell or a few; the names fill about as many as the rows beneath do.
    enough = max(statistics.median(filled) // 2 + 1, min(2, max(filled)))
    (top, names), *body = rows[next(i for i, count in enumerate(filled) if count >= enough) :]
    for line, cells in body:
        if "".join(cells[len(names) :]).strip():
            raise ValueError(f"Line {line} of {path} has more cells than line {top} has names.")
    kept = [names, *(cells[: len(names)] for _, cells in body if cells != names)]
    tidy = io.StringIO()
    csv.writer(tidy).writerows(_with_points([[cell.strip() for cell in row] for row in kept]))
    tidy.seek(0)
    # A class may be called "None", which pandas would take for a missing value.
    table = pandas.read_csv(tidy, keep_default_na=False, na_values=["", "NA", "N/A", "n/a", "NaN"])
    return table.dropna(how="all", axis=1)


def _with_points(rows: list[list[str]]) -> list[list[str]]:
    """1.250,5 becomes 1250.5, if all the table's plain decimals are written with a comma."""
    marks = {match["mark"] for row in rows for match in map(DECIMAL.fullmatch, row) if match}
    if marks != {","}:
        return rows
    return [
        [
            re.sub(r"[.\s]", "", cell).replace(",", ".")
            if WITH_DECIMAL_COMMA.fullmatch(cell)
            else cell
            for cell in row
        ]
        for row in rows
    ]


def csv_rows(path: Path) -> list[Row]:
    """The rows that hold something, whatever the separator and the encoding."""
    from bs4 import UnicodeDammit  # slow to import

    content = path.read_bytes()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError("it is a workbook or a zip. Save it as CSV.")
    text = content and UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup
    # The comma comes last, so it loses a tie: names and decimals hold commas too.
    rows = max((_split(text or "", separator) for separator in "\t;|,"), key=_fit)
    if not rows:
        raise ValueError("it is empty.")
    margin = min(next(i for i, cell in enumerate(cells) if cell.strip()) for _, cells in rows)
    return [(line, cells[margin:]) for line, cells in rows]


def _split(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        return [(reader.line_num, cells) for cells in reader if not NOT_DATA.match("".join(cells))]
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num}: {error}. Is a quote missing?") from error


def _fit(rows: list[Row]) -> int:
    """The true separator divides the longest unbroken run of rows, the header's included."""
    runs = groupby(rows, key=lambda row: len(row[1]) > 1)
    return max((len(list(run)) for divided, run in runs if divided), default=0)
