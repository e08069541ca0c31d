"""A tree of cards, packed as closely as their words allow. No is on the left."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from math import nan

from onequestion.plots.lettering import text_width, write
from onequestion.plots.marks import boxes, line
from onequestion.plots.panel import Panel
from onequestion.plots.style import FAINT, GLYPHS, GREY, INK, MUTED, PAPER, look, tint

GAP, DROP, PAD, LINE = 6, 26, 5, 14  # between cards, between levels, inside a card, a note
TITLE, NOTE = 11.5, 10.5  # font sizes
MOST_TALLIES = 3


@dataclass
class Card:
    title: str
    counts: Sequence[int]
    notes: Sequence[str] = ()
    children: Sequence["Card"] = ()
    kind: int | None = None  # the class that a leaf predicts
    tallied: bool = True
    chosen: bool = False

    @cached_property
    def tallies(self) -> list[tuple[int, str]]:
        """Each class that is present, and its count; with too many, the bar has to do."""
        present = [(kind, f"{count:,}") for kind, count in enumerate(self.counts) if count]
        return present if self.tallied and len(present) <= MOST_TALLIES else []

    @cached_property
    def tally_widths(self) -> list[float]:
        return [18 + text_width(text, NOTE) for _, text in self.tallies]

    @cached_property
    def width(self) -> float:
        notes = [text_width(note, NOTE) for note in self.notes]
        title = text_width(self.title, TITLE, bold=True)
        return max(title, sum(self.tally_widths) - 8, *notes) + 2 * PAD

    @property
    def height(self) -> float:
        return 31 + LINE * (len(self.notes) + bool(self.tallies))

    @cached_property
    def reach(self) -> float:
        """How far to either side of it the children stand."""
        no, yes = (child.outline for child in self.children)
        return (max(right - left for (_, right), (left, _) in zip(no, yes)) + GAP) / 2

    @cached_property
    def outline(self) -> list[tuple[float, float]]:
        """The left and right edges of each level from here down, measured from its middle."""
        levels: dict[int, list[float]] = defaultdict(list)
        for side, child in zip((-1, 1), self.children):
            for depth, edges in enumerate(child.outline):
                levels[depth] += [edge + side * self.reach for edge in edges]
        return [(-self.width / 2, self.width / 2), *((min(e), max(e)) for e in levels.values())]

    def walk(self, x: float = 0, depth: int = 0) -> Iterator[tuple["Card", float, int]]:
        yield self, x, depth
        for side, child in zip((-1, 1), self.children):
            yield from child.walk(x + side * self.reach, depth + 1)


class Diagram:
    def __init__(self, root: Card) -> None:
        self.cards = list(root.walk())
        lefts, rights = zip(*root.outline)
        self.left, self.width = min(lefts), max(rights) - min(lefts)
        heights = [0.0] * len(root.outline)
        for card, _, depth in self.cards:
            heights[depth] = max(heights[depth], card.height)
        self.tops = [0, *accumulate(height + DROP for height in heights)]
        self.height = self.tops[-1] - DROP

    def draw(self, page: Panel, left: float, top: float, room: float) -> None:
        stretch = min(max(room / self.width, 1), 1.35)  # spread out, where there is room
        start = left + room / 2 - (self.left + self.width / 2) * stretch
        frames, bars, links = defaultdict(list), defaultdict(list), []
        for card, x, depth in self.cards:
            x, y = start + x * stretch, top + self.tops[depth]
            fill = PAPER if card.children else FAINT
            if card.kind is not None:
                fill = tint(look(card.kind)[0], 0.16)
            frames[fill, card.chosen].append((x - card.width / 2, y, card.width, card.height))
            inner = card.width - 2 * PAD
            edge, per_row = x - inner / 2, inner / sum(card.counts)
            for kind, count in enumerate(card.counts):
                if count:
                    bars[look(kind)[0]].append((edge, y + 21, count * per_row, 5))
                    edge += count * per_row
            _write_card(page, card, x, y)
            below = top + self.tops[depth + 1]
            for side, answer, _ in zip((-1, 1), ("no", "yes"), card.children):
                end, fork = x + side * card.reach * stretch, below - DROP + 9
                links += [(x, y + card.height), (x, fork), (end, fork), (end, below), (nan,) * 2]
                write(page, end + 3, below - 9, answer, "left", size=NOTE, colour=MUTED)
        if links:
            across, down = zip(*links)
            line(page, across, down, MUTED, 1)
        for (fill, chosen), places in frames.items():
            boxes(page, places, fill, INK if chosen else GREY, 2 if chosen else 1)
        for colour, pieces in bars.items():
            boxes(page, pieces, colour)


def _write_card(page: Panel, card: Card, x: float, y: float) -> None:
    write(page, x, y + 11, card.title, size=TITLE, bold=True)
    start = x - (sum(card.tally_widths) - 8) / 2
    for (kind, text), width in zip(card.tallies, card.tally_widths):
        colour, marker = look(kind)
        write(page, start, y + 34, GLYPHS[marker], "left", size=NOTE, colour=colour)
        write(page, start + 10, y + 35, text, "left", size=NOTE)
        start += width
    for place, note in enumerate(card.notes, bool(card.tallies)):
        write(page, x, y + 35 + LINE * place, note, size=NOTE, colour=MUTED)
