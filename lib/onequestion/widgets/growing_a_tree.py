"""Lesson 6: cut a scatter plot by hand, against the greedy search."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from onequestion import datasets, splits
from onequestion.engine.nodes import Node
from onequestion.impurity import gini_from_counts
from onequestion.plots.cards import Card, Diagram
from onequestion.plots.classes import Classes
from onequestion.plots.lettering import write
from onequestion.plots.marks import (
    DASHED,
    boxes,
    classes,
    dots,
    key,
    line,
    padded,
    ruler,
    set_limits,
)
from onequestion.plots.panel import POINTERS
from onequestion.plots.phrases import counted, number
from onequestion.plots.sheet import bare_panel, page
from onequestion.plots.style import FAINT, INK, PAPER, look, tint
from onequestion.tree import DecisionTree
from onequestion.widgets.controls import WHOLE, button, choice, stops, switch
from onequestion.widgets.picture import Picture

MOST_CUTS = 5
GREEDY = "Show the greedy tree"


class Region:
    """A rectangle of the plot and the rows inside it, cut in two or not."""

    def __init__(
        self, points: np.ndarray, kinds: np.ndarray, bounds: np.ndarray, size: int
    ) -> None:
        self.points, self.kinds, self.bounds = points, kinds, bounds
        self.counts: list[int] = np.bincount(kinds, minlength=size).tolist()
        most = max(self.counts)
        self.majority = self.counts.index(most) if self.counts.count(most) == 1 else None
        self.question = (0, 0.0)
        self.sides: list[Region] = []

    def halves(self, column: int, threshold: float) -> list["Region"]:
        yes, sides = self.points[:, column] > threshold, []
        for answer in (False, True):
            rows, bounds = yes == answer, self.bounds.copy()
            bounds[column, 1 - answer] = threshold
            sides.append(Region(self.points[rows], self.kinds[rows], bounds, len(self.counts)))
        return sides

    def cut(self, column: int, threshold: float) -> None:
        self.question, self.sides = (column, threshold), self.halves(column, threshold)

    def follow(self, node: Node) -> "Region":
        """Cut as a fitted tree does."""
        if question := node.question:
            self.cut(int(str(question.column)), question.threshold)
            for side, child in zip(self.sides, node.children):
                side.follow(child)
        return self

    def leaves(self) -> Iterator["Region"]:
        if not self.sides:
            yield self
        for side in self.sides:
            yield from side.leaves()

    def impurity(self) -> float:
        return weighted_impurity(self.leaves())


def weighted_impurity(regions: Iterable[Region]) -> float:
    counts = [region.counts for region in regions]
    return sum(sum(each) * gini_from_counts(each) for each in counts) / sum(map(sum, counts))


class Board:
    """Two columns, the student's cuts, and the greedy tree for each number of cuts."""

    def __init__(self, points: np.ndarray, labels: Any, names: tuple[str, str], unit: str) -> None:
        self.names, self.unit, self.classes = names, unit, Classes(labels)
        kinds, bounds = self.classes.kinds(labels), np.array([padded(axis) for axis in points.T])
        self.root, *regions = (
            Region(points, kinds, bounds, len(self.classes.labels)) for _ in range(MOST_CUTS + 1)
        )
        self.greedy = [
            region.follow(DecisionTree(max_leaf_nodes=cuts + 1).fit(points, kinds).root_)
            for cuts, region in enumerate(regions, 1)
        ]
        self.history: list[Region] = []


def _penguins() -> Board:
    columns = ["bill_length_mm", "flipper_length_mm"]
    table = datasets.penguins().dropna(subset=columns)
    return Board(table[columns].to_numpy(), table["species"], ("bill", "flipper"), " length (mm)")


def _xor() -> Board:
    """One quarter mirrored into all four, so that every first cut gains exactly nothing."""
    quarter = np.random.default_rng(3).integers(1, 10, (14, 2))
    points = np.vstack([quarter * signs for signs in ((1, 1), (1, -1), (-1, 1), (-1, -1))])
    labels = np.where(points.prod(axis=1) > 0, "same sign", "opposite signs")
    return Board(points.astype(float), labels, ("x", "y"), "")


class Cuts(Picture):
    """Grow a tree by hand, and see whether you can match the greedy search."""

    height, folds = 418, (332,)

    def __init__(self) -> None:
        self.boards = {"Penguins": _penguins(), "XOR": _xor()}
        controls = [
            choice("Data", self.boards),
            switch(GREEDY, False),
            choice("Leaf", [1]),
            choice("Column", [("", 0)]),
            stops("Threshold", [0], width=WHOLE),
            button("Cut"),
            button("Undo"),
        ]
        super().__init__(*controls, start="Data")

    @property
    def board(self) -> Board:
        return self.boards[self["Data"]]

    @property
    def leaf(self) -> Region:
        return list(self.board.root.leaves())[self["Leaf"] - 1]

    def react(self, label: str) -> None:
        board = self.board
        if label != GREEDY:
            self.controls[GREEDY].value = False
        if label == "Cut" and not self.controls["Cut"].disabled:
            board.history.append(self.leaf)
            self.leaf.cut(self["Column"], self["Threshold"])
        if label == "Undo" and board.history:
            board.history.pop().sides = []
        if label == "Data":
            self.offer("Column", list(zip(board.names, (0, 1))))
        if label in ("Data", "Cut", "Undo"):
            mixed = [leaf.impurity() * len(leaf.kinds) for leaf in board.root.leaves()]
            self.offer("Leaf", list(range(1, len(mixed) + 1)), int(np.argmax(mixed)))
        if label not in ("Threshold", GREEDY):
            cuts = splits.candidate_thresholds(self.leaf.points[:, self["Column"]])
            options = [(number(cut), cut) for cut in cuts] or [("none", np.inf)]
            self.offer("Threshold", options, len(options) // 4)
        spent = len(board.history) == MOST_CUTS
        self.controls["Column"].disabled = spent
        for name in "Threshold", "Cut":
            self.controls[name].disabled = spent or self["Threshold"] == np.inf
        self.controls["Undo"].disabled = not board.history

    def lay_out(self, figure: Figure) -> None:
        self.plot = bare_panel(figure, (42, 52, 280, 320))
        self.page = page(figure)

    def paint(self) -> str:
        board, cuts = self.board, len(self.board.history)
        greedy = board.greedy[max(cuts, 1) - 1]
        root, chosen = (greedy, None) if self[GREEDY] else (board.root, self.leaf)
        leaves = list(root.leaves())
        self._paint_regions(root, leaves, chosen)
        write(self.page, 528, 12, "The greedy tree" if self[GREEDY] else "Your tree", bold=True)
        diagram = Diagram(self._card(root, leaves, chosen))
        diagram.draw(self.page, 338, 28, 380)

        words = f"After {counted(cuts, 'cut')}, your weighted impurity is "
        words += f"{board.root.impurity():.3f}."
        if cuts or self[GREEDY]:
            their_cuts = counted(max(cuts, 1), "cut")
            words += f" With {their_cuts}, the greedy search reaches {greedy.impurity():.3f}."
        if chosen is None:
            return words
        if cuts == MOST_CUTS:
            return f"{words} There are no cuts left: undo one to try another."
        column, threshold = self["Column"], self["Threshold"]
        if threshold == np.inf:
            return f"{words} Every row of leaf {self['Leaf']} has the same {board.names[column]}."
        ends = chosen.bounds.copy()
        ends[column] = threshold
        line(self.plot, ends[0], ends[1], INK, 2, DASHED, POINTERS)
        others = [leaf for leaf in leaves if leaf is not chosen]
        after = weighted_impurity(others + chosen.halves(column, threshold))
        asked = f"{board.names[column]} > {number(threshold)}"
        return f"{words}\nThe dashed cut, {asked} in leaf {self['Leaf']}, would leave {after:.3f}."

    def _paint_regions(self, root: Region, leaves: list[Region], chosen: Region | None) -> None:
        board = self.board
        set_limits(self.plot, *root.bounds)
        ruler(self.plot, board.names[0] + board.unit)
        ruler(self.plot, board.names[1] + board.unit, upright=True)
        key(self.page, 6, 12, board.classes.names)
        across, down = (0.04 * (high - low) for low, high in root.bounds.tolist())
        for leaf in sorted(leaves, key=lambda leaf: leaf is chosen):
            (left, right), (bottom, top) = leaf.bounds.tolist()
            fill = FAINT if leaf.majority is None else tint(look(leaf.majority)[0], 0.16)
            width = 2 if leaf is chosen and len(leaves) > 1 else 0.8
            boxes(self.plot, (left, bottom, right - left, top - bottom), fill, INK, width)
            # Its number sits in its top left corner, or in its middle if it is a sliver.
            x, y = min(left + across, (left + right) / 2), max(top - down, (bottom + top) / 2)
            dots(self.plot, x, y, PAPER, "o", 16, (INK, 0.8), POINTERS)
            write(self.plot, x, y, str(leaves.index(leaf) + 1), size=11, bold=True)
        classes(self.plot, root.points[:, 0], root.points[:, 1], root.kinds, 7)

    def _card(self, region: Region, leaves: list[Region], chosen: Region | None) -> Card:
        counts = region.counts
        if region.sides:
            column, threshold = region.question
            children = [self._card(side, leaves, chosen) for side in region.sides]
            title = f"{self.board.names[column]} > {number(threshold)}?"
            return Card(title, counts, children=children, tallied=False)
        return Card(
            f"leaf {leaves.index(region) + 1}",
            counts,
            [counted(sum(counts), "row")],
            kind=region.majority,
            tallied=False,
            chosen=region is chosen,
        )
