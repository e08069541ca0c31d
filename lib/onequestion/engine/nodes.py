"""Where a fitted tree is kept, and the view of one node that people use.

The nodes sit side by side in arrays, parents before children, rather than inside one another.
That lets many rows descend at once, and lets a tree of any depth be copied or pickled.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from onequestion.engine.criteria import Criterion
from onequestion.engine.question import QUESTION, Question, readable
from onequestion.engine.routes import Routes
from onequestion.tables.ranks import Ranked
from onequestion.tables.reading import Layout


@dataclass(frozen=True, eq=False)
class Nodes:
    """The nodes of one tree. The last index of each array is the node."""

    layout: Layout
    classes: np.ndarray
    criterion: Criterion
    counts: np.ndarray  # [class, node]
    depth: np.ndarray
    questions: np.ndarray  # [the best or the runner-up, node]
    children: np.ndarray  # [no or yes, node]; 0 at a leaf, since a root is nobody's child

    @property
    def asks(self) -> np.ndarray:
        return self.children[0] > 0

    @property
    def shares(self) -> np.ndarray:
        """Each node's share of the root's rows."""
        sizes = self.counts.sum(axis=0)
        return sizes / sizes[0]

    @property
    def decreases(self) -> np.ndarray:
        """How much each node's question lowers the impurity of the whole tree."""
        return np.where(self.asks, self.questions[0]["gain"], 0) * self.shares

    @cached_property
    def impurity(self) -> np.ndarray:
        return self.criterion.impurity(self.counts.astype(np.int64))

    @cached_property
    def routes(self) -> Routes:
        return Routes(self.questions[0], self.children, self.depth[-1])

    def only(self, kept: np.ndarray) -> "Nodes":
        """The nodes at these ascending positions. One whose children go becomes a leaf."""
        position = np.zeros(len(self.depth), np.int32)
        position[kept] = np.arange(len(kept))
        arrays = self.counts, self.depth, self.questions
        counts, depth, questions = (array.take(kept, axis=-1) for array in arrays)
        children = position.take(self.children.take(kept, axis=1))
        return Nodes(self.layout, self.classes, self.criterion, counts, depth, questions, children)


def assemble(
    data: Ranked, criterion: Criterion, levels: Sequence[tuple[np.ndarray, ...]], last: np.ndarray
) -> list[Nodes]:
    """The trees that grew together, from each level's counts, asking nodes and their questions.

    `last` has the counts of the last level, where no node asks.
    """
    widths = [*(len(asking) for _, asking, _ in levels), last.shape[1]]
    counts = np.concatenate([*(counts for counts, _, _ in levels), last], axis=1, dtype=np.int32)
    questions = np.zeros((2, sum(widths)), QUESTION)
    children = np.zeros(questions.shape, np.int32)
    tree = np.arange(sum(widths), dtype=np.int32)
    start = 0
    for _, asking, asked in levels:
        parents = start + asking.nonzero()[0]
        start += len(asking)
        both = np.concatenate([parents, parents + len(tree)])  # flat positions in the two lines
        born = np.arange(start, start + both.size)
        questions.put(both, asked)
        children.put(both, born)
        tree.put(born, tree.take(parents))  # `put` repeats its values: the no sides, then the yes
    depth = np.arange(len(widths), dtype=np.int32).repeat(widths)
    together = Nodes(data.layout, data.classes, criterion, counts, depth, questions, children)
    if widths[0] == 1:
        return [together]
    return [together.only(np.flatnonzero(tree == root)) for root in range(widths[0])]


@dataclass(frozen=True)
class Node:
    """A group of training rows, and the question that divides it unless it is a leaf."""

    _nodes: Nodes = field(repr=False)
    id: int

    @property
    def depth(self) -> int:
        """How many questions lead here."""
        return int(self._nodes.depth[self.id])

    @property
    def counts(self) -> dict[Hashable, int]:
        """How many of its training rows have each label."""
        return dict(zip(self._nodes.classes.tolist(), self._nodes.counts[:, self.id].tolist()))

    @property
    def rows(self) -> int:
        """How many training rows reach it."""
        return sum(self.counts.values())

    @property
    def impurity(self) -> float:
        return float(self._nodes.impurity[self.id])

    @property
    def prediction(self) -> Any:
        """The commonest label; of several, the first in sorted order."""
        counts = self.counts
        return max(counts, key=counts.__getitem__)

    @property
    def is_leaf(self) -> bool:
        return not self._nodes.children[0, self.id]

    @property
    def question(self) -> Question | None:
        return self._question(0)

    @property
    def runner_up(self) -> Question | None:
        """The best question on any other column that this node was offered."""
        return self._question(1)

    @property
    def children(self) -> tuple["Node", ...]:
        """The no side and the yes side, or nothing at a leaf."""
        return tuple(Node(self._nodes, i) for i in self._nodes.children[:, self.id].tolist() if i)

    @property
    def no(self) -> "Node | None":
        return None if self.is_leaf else self.children[0]

    @property
    def yes(self) -> "Node | None":
        return None if self.is_leaf else self.children[1]

    def walk(self, max_depth: int | None = None) -> Iterator["Node"]:
        """This node and those below it, down to a depth: parents first, and no before yes."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            if max_depth is None or node.depth < max_depth:
                waiting += reversed(node.children)

    def __repr__(self) -> str:
        counts = ", ".join(f"{label}: {count}" for label, count in self.counts.items() if count)
        action = f"predict {self.prediction}" if self.is_leaf else f"{self.question}?"
        return f"{action} ({counts})"

    def _question(self, place: int) -> Question | None:
        if self.is_leaf:
            return None
        return readable(self._nodes.questions[place, self.id], self._nodes.layout)
