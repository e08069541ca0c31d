"""Add up the trees' corrections."""

from collections.abc import Iterator
from random import Random

from onequestion import boosting
from onequestion.authoring import Exercise, Kind
from onequestion.plain import Row, Tree, predict


def stump(chance: Random) -> Tree:
    no, yes = ({"label": label} for label in chance.sample(range(-6, 9), 2))
    return {"column": chance.randrange(2), "threshold": chance.randrange(5), "no": no, "yes": yes}


def inputs(chance: Random) -> Iterator[tuple[float, list[Tree], float, Row]]:
    yield 10, [], 0.5, [1]
    yield 10, [{"label": 4}], 0.5, [1]
    yield 10, [{"label": 4}, {"label": -2}], 0.25, [1]
    yield 0, [{"label": 0.125}, {"label": 0.125}], 0.1, [1]
    yield 10 / 3, [{"label": 2 / 7}, {"label": -5 / 9}], 1 / 3, [1]  # rounding any of them shows
    for count in [1, 2, 2, 3, 5] * 4:
        trees, row = [stump(chance) for _ in range(count)], chance.choices(range(6), k=2)
        yield chance.randrange(-5, 30), trees, chance.choice([0.1, 0.25, 0.5, 1]), list(row)


boosted_predict = Exercise(
    "boosted_predict",
    "Add up the corrections",
    1,
    reference=boosting.boosted_predict,
    inputs=inputs,
    kinds=[
        Kind("no_trees", "With no trees, the prediction is the start.", lambda *a: not a[1], True)
    ],
    hints=["Begin with `start`. For each tree, add `rate` times what it predicts for the row."],
)


@boosted_predict.mistake(
    "That averages the trees, as a forest does. Here each tree holds only a correction to those "
    "before it, so they are added."
)
def averaged(start: float, trees: list[Tree], rate: float, row: Row) -> float:
    return boosting.boosted_predict(start, trees, rate / max(len(trees), 1), row)


@boosted_predict.mistake("That takes each correction whole. Only the share `rate` of it is taken.")
def rate_unused(start: float, trees: list[Tree], rate: float, row: Row) -> float:
    return boosting.boosted_predict(start, trees, 1, row)


@boosted_predict.mistake("That is the corrections alone. They are corrections to `start`.")
def start_forgotten(start: float, trees: list[Tree], rate: float, row: Row) -> float:
    return boosting.boosted_predict(0, trees, rate, row)


@boosted_predict.mistake("The start is shrunk too. The rate applies only to the trees.")
def start_shrunk(start: float, trees: list[Tree], rate: float, row: Row) -> float:
    return boosting.boosted_predict(rate * start, trees, rate, row)


@boosted_predict.mistake("Only the last tree counts. Each correction stays in the total.")
def last_tree_only(start: float, trees: list[Tree], rate: float, row: Row) -> float:
    return start + rate * predict(trees[-1], row) if trees else start
