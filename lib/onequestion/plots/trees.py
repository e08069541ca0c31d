"""A fitted tree: each node's rows, its question and the runner-up."""

from dataclasses import replace
from itertools import islice
from math import ceil

from onequestion.engine.gaps import TIE
from onequestion.engine.nodes import Node
from onequestion.engine.question import Question
from onequestion.plots.cards import NOTE, TITLE, Card, Diagram
from onequestion.plots.classes import Classes
from onequestion.plots.lettering import shorten
from onequestion.plots.marks import key
from onequestion.plots.phrases import counted
from onequestion.plots.sheet import new_canvas, page
from onequestion.plots.still import Still
from onequestion.tree import DecisionTree

MOST_DEPTH, MOST_NODES = 12, 127
WIDEST = 190  # pixels of words on a card
NARROWEST = 420  # pixels of picture, which leaves room for the key


def phrase(question: Question) -> str:
    """The question, without the digits that a midpoint of two measurements does not need."""
    cut = question.threshold
    if isinstance(cut, float) and abs(cut) < 1e4:
        question = replace(question, threshold=float(f"{cut:.6g}"))
    return str(question)


def card_of(node: Node, classes: Classes, max_depth: int, runner_up: bool = True) -> Card:
    tally = node.counts
    counts, rows = [tally.get(label, 0) for label in classes.labels], counted(node.rows, "row")
    question = node.question
    if question is None:
        kind = classes.labels.index(node.prediction)
        name = classes.names[kind]
        title = f"predict {name}" if name in ("yes", "no") or name[:1].isdigit() else name
        return Card(shorten(title, 110, TITLE, bold=True), counts, [rows], kind=kind)
    if node.depth >= max_depth:
        leaves = sum(below.is_leaf for below in node.walk())
        return Card("…", counts, [rows, f"{leaves:,} leaves"])
    second = node.runner_up if runner_up else None
    lead = question.gain - (second.gain if second else 0)
    digits = 4 if TIE < lead < 0.001 else 3
    notes = [f"{rows}, gain {question.gain:.{digits}f}"]
    if second:
        how_close = f"gain {second.gain:.{digits}f}" if lead > TIE else "tied"
        notes += [f"runner-up, {how_close}:", shorten(phrase(second), WIDEST, NOTE)]
    children = [card_of(child, classes, max_depth, runner_up) for child in node.children]
    return Card(shorten(f"{phrase(question)}?", WIDEST, TITLE, bold=True), counts, notes, children)


def describe(tree: DecisionTree, max_depth: int) -> str:
    root = tree.root_
    if root.question is None:
        return f"A tree of one leaf, which predicts {root.prediction} for every row."
    words = (
        f"A tree of depth {tree.get_depth()} with {tree.get_n_leaves():,} leaves, "
        f"grown on {root.rows:,} rows. It first asks whether {phrase(root.question)}."
    )
    for answer, child in zip(("no", "yes"), root.children):
        asks = child.question
        action = f"asks whether {phrase(asks)}" if asks else f"predicts {child.prediction}"
        words += f" If the first answer is {answer}, it {action}."
    if tree.get_depth() > max_depth:
        words += f" It is drawn to depth {max_depth}; a card marked … stands for the leaves below."
    return words


def draw_tree(tree: DecisionTree, max_depth: int = 3) -> Still:
    """A fitted tree, down to a depth. The runner-up is the best question on another column."""
    if not isinstance(tree, DecisionTree):
        kind = f"{type(tree).__module__}.{type(tree).__name__}"
        raise TypeError(f"draw_tree draws onequestion's DecisionTree, not a {kind}.")
    depth = tree.get_depth() if max_depth is None else min(tree.get_depth(), max_depth)
    if not 0 <= depth <= MOST_DEPTH or any(islice(tree.root_.walk(depth), MOST_NODES, None)):
        raise ValueError(
            f"A drawing holds at most {MOST_NODES} nodes, to a depth from 0 to {MOST_DEPTH}. "
            "Give another max_depth, or use print(tree) for an outline."
        )
    classes = Classes(tree.classes_)
    diagram = Diagram(card_of(tree.root_, classes, depth))
    width = max(NARROWEST, ceil(diagram.width) + 8)
    canvas = new_canvas(ceil(diagram.height) + 38, width)
    ax = page(canvas.figure)
    key(ax, 6, 12, classes.names, width - 30)
    diagram.draw(ax, 4, 32, width - 8)
    # A tree cannot be folded, and its lettering is small: a wide one scrolls rather than shrinks.
    return replace(Still.of(canvas, describe(tree, depth)), least_scale=0.9)
