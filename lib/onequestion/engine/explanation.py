"""A tree in words: one prediction as the questions asked, or the whole tree as an outline."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from onequestion.engine.nodes import Node, Nodes
from onequestion.engine.question import Question, shown
from onequestion.tables.columns import cells
from onequestion.tables.reading import one_row

OUTLINE_DEPTH = 10


class Asked(NamedTuple):
    """A question, the row's value in that column, and the answer."""

    question: Question
    value: Any
    answer: bool


@dataclass(frozen=True, repr=False)
class Explanation:
    """The way from the root to one row's leaf."""

    steps: list[Asked]
    leaf: Node

    @property
    def prediction(self) -> Any:
        return self.leaf.prediction

    def __repr__(self) -> str:
        lines = [
            f"{question}? {'Yes' if answer else 'No'} (it is {shown(value)})."
            for question, value, answer in self.steps
        ]
        agree, rows = self.leaf.counts[self.prediction], self.leaf.rows
        some = "all" if agree == rows else f"{agree} of the"
        evidence = f"{some} {rows} training rows" if rows > 1 else "the one training row"
        return "\n".join(
            [*lines, f"Predict {self.prediction}, the label of {evidence} in this leaf."]
        )


def explain(nodes: Nodes, row: Any) -> Explanation:
    table = one_row(row)
    numbers, values = nodes.layout.numbers(table)[:, 0], nodes.layout.select(table)
    node, steps = Node(nodes, 0), []
    while question := node.question:
        column = nodes.routes.column[node.id]
        child = Node(nodes, int(nodes.routes.step(node.id, numbers[column])))
        steps.append(Asked(question, cells(values[column])[0], child == node.yes))
        node = child
    return Explanation(steps, node)


def outline(root: Node) -> str:
    """One line for each node, indented by its depth."""
    lines, answers = [], {root: ""}
    for node in root.walk(OUTLINE_DEPTH):
        answers.update(zip(node.children, ["no: ", "yes: "]))
        more = " …" if node.depth == OUTLINE_DEPTH and not node.is_leaf else ""
        lines.append(f"{'    ' * node.depth}{answers[node]}{node!r}{more}")
    return "\n".join(lines)
