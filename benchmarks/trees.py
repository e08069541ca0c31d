"""Time best_question, DecisionTree, Forest and prediction beside scikit-learn, one thread each.

    python benchmarks/trees.py [question] [tree] [forest] [predict] [--most-rows N]

Both libraries get the same table, and the time includes reading and checking it. A ratio above 1
means that this library is the faster. The shapes include ones on which it falls short. It ends
with the range of ratios for each task and size, and takes about two minutes of one core.
"""

import argparse
import time
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from onequestion import DecisionTree, Forest, best_question, datasets


class Shape(NamedTuple):
    rows: int
    columns: int = 20
    classes: int = 2
    values: int | None = None  # distinct ones in each column; None if every row differs
    noise: float = 0.2
    form: str = "array"

    def table(self) -> tuple[Any, Any]:
        """Labels that depend on three columns, a share of them then replaced at random."""
        random = np.random.default_rng(0)
        X = random.random((self.rows, self.columns))
        if self.values:  # 0 and 1, or fractions: small whole numbers would flatter this library
            X = np.floor(X * self.values) / (self.values - 1)
        signal = X[:, 0] + X[:, 1] * X[:, 2 % self.columns]
        y = np.searchsorted(np.quantile(signal, np.arange(1, self.classes) / self.classes), signal)
        noisy = random.random(self.rows) < self.noise
        y = np.where(noisy, random.integers(self.classes, size=self.rows), y)
        if self.form == "lists":
            return X.tolist(), y.tolist()
        if self.form == "DataFrame, text labels":
            return pd.DataFrame(X).add_prefix("x"), pd.Series(y).map("class {}".format)
        return X.astype(np.float32 if self.form == "float32" else float, copy=False), y

    def __str__(self) -> str:
        values = self.values or "many"
        return f"{self.classes} classes, {values} values, {self.noise:.0%} noise, {self.form}"


def usual(rows: int) -> list[Shape]:
    """Two and ten classes with many and few values, and random labels on binary columns."""
    shapes = [Shape(rows, classes=c, values=v) for c in (2, 10) for v in (None, 10)]
    return [*shapes, Shape(rows, values=2, noise=1)]


def unusual(rows: int) -> list[Shape]:
    return [
        Shape(rows, columns=2),
        Shape(rows, columns=5, classes=3, values=10),
        Shape(rows, columns=10, classes=10, values=5, noise=1),
        Shape(rows, columns=100, values=2),
        Shape(rows, values=4, noise=1, form="float32"),
        Shape(rows, values=10, form="DataFrame, text labels"),
    ]


SIZES = 1, 500, 3_000, 30_000, 200_000  # rows at which each range of the summary starts
TINY, WIDE = Shape(12, columns=3, form="lists"), Shape(50, columns=5_000, values=2)
SHAPES = {
    "question": [
        TINY,
        WIDE,
        *usual(500),
        *usual(5_000),
        *unusual(5_000),
        *usual(100_000),
        *usual(1_000_000)[::3],
    ],
    "tree": [
        TINY,
        WIDE,
        *usual(500),
        *usual(30_000),
        *unusual(30_000),
        Shape(3_000, columns=12, classes=200, values=3, noise=1),
        Shape(200_000, classes=10, values=10),
        Shape(200_000, values=2, noise=1),
        # scikit-learn takes minutes over a million noisy rows with many values.
        Shape(1_000_000, columns=5, noise=0),
        Shape(1_000_000, classes=10, values=10, noise=0),
    ],
    "forest": [*usual(500), *usual(5_000), *unusual(5_000), *usual(30_000)],
    "predict": [Shape(500), Shape(5_000, classes=10, values=10), Shape(30_000, columns=5)],
}


def tables(task: str, most_rows: int) -> Iterator[tuple[str, Any, Any]]:
    for shape in SHAPES[task]:
        if shape.rows <= most_rows:
            yield str(shape), *shape.table()
    yield "breast cancer", *load_breast_cancer(return_X_y=True)
    loans = datasets.loans()
    numeric = loans.select_dtypes("number")
    yield "numeric loans, array", numeric.to_numpy(), (loans.Status == "good").to_numpy()
    yield "numeric loans, DataFrame, text labels", numeric, loans.Status
    yield "loans through pd.get_dummies", pd.get_dummies(loans.drop(columns="Status")), loans.Status
    if most_rows >= 2_000:
        yield "4 classes, 14 columns of 4 values among continuous ones", *mixed()
    if most_rows >= 8_000:
        yield "2 classes, 2 values, 95% zeros", *mostly_zeros()
    if most_rows >= 30_000:
        yield "numeric loans, resampled and mixed", *enlarged(numeric.to_numpy(), loans.Status)


def mixed(rows: int = 2_000) -> tuple[np.ndarray, np.ndarray]:
    """Few-valued columns between continuous ones, as in a survey."""
    random = np.random.default_rng(5)
    exact, answers = random.normal(size=(rows, 3)), random.integers(4, size=(rows, 14))
    X = np.hstack([exact, answers, random.normal(size=(rows, 3)).round(1)])
    return X, (X[:, 0] + X[:, 4] + random.normal(size=rows)).clip(0, 3).astype(int)


def mostly_zeros(rows: int = 8_000) -> tuple[np.ndarray, np.ndarray]:
    """Each question sets only a few rows apart, so the trees are deep and lopsided."""
    random = np.random.default_rng(5)
    X = (random.random((rows, 60)) < 0.05).astype(float)
    return X, X[:, :9].sum(axis=1) + 2 * random.random(rows) > 1.5


def enlarged(X: np.ndarray, y: pd.Series, rows: int = 30_000) -> tuple[np.ndarray, np.ndarray]:
    """Real columns, some few-valued and some with gaps. Two cells in five come from other rows."""
    random = np.random.default_rng(0)
    own = random.integers(len(X), size=(rows, 1))
    others = random.integers(len(X), size=(rows, X.shape[1]))
    sources = np.where(random.random(others.shape) < 0.4, others, own)
    return np.take_along_axis(X, sources, axis=0), (y == "good").to_numpy()[own[:, 0]]


def contests(task: str, X: Any, y: Any) -> Iterator[tuple[str, list[Callable]]]:
    """What is timed: its name, then this library's call and scikit-learn's."""
    size = 100 if len(X) < 1_000 else 30 if len(X) <= 5_000 else 10
    models = {
        "tree": [DecisionTree(), DecisionTreeClassifier()],
        f"{size} trees": [kind(size, random_state=0) for kind in (Forest, RandomForestClassifier)],
    }
    if task == "question":
        stump = DecisionTreeClassifier(max_depth=1)
        yield task, [partial(best_question, X, y), partial(stump.fit, X, y)]
    for (name, pair), fitted_in in zip(models.items(), ["tree", "forest"]):
        if task == fitted_in:
            yield name, [partial(model.fit, X, y) for model in pair]
        elif task == "predict":
            yield f"predict, {name}", [partial(model.fit(X, y).predict, X) for model in pair]


def seconds(calls: list[Callable]) -> list[float]:
    """The least CPU time of each, taking turns: thrice if that is quick, and for 0.1 s at least."""
    times: list[list[float]] = [[] for _ in calls]
    while sum(map(sum, times)) < (1 if len(times[0]) < 3 else 0.1):
        for call, taken in zip(calls, times):
            start = time.process_time()
            call()
            taken.append(time.process_time() - start)
    return [min(taken) for taken in times]


def goal(task: str, rows: int) -> int:
    """Twice as fast for a question from 500 rows or a large tree, and no slower for a forest."""
    if task in ("question", "tree"):
        return 2 if rows >= (500 if task == "question" else 30_000) else 0
    return int(task == "forest")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tasks", nargs="*", help=f"any of {', '.join(SHAPES)}; all by default")
    parser.add_argument("--most-rows", type=int, default=1_000_000)
    arguments = parser.parse_args()
    if unknown := set(arguments.tasks) - set(SHAPES):
        parser.error(f"no such task: {min(unknown)}")

    line = "{:19}{:>10}{:>8}  {:57}{:>10}{:>14}{:>7}  {}".format
    print(line("", "rows", "columns", "shape", "ours, ms", "scikit-learn", "ratio", ""))
    ratios = defaultdict(list)
    for task in arguments.tasks or SHAPES:
        for shape, X, y in tables(task, arguments.most_rows):
            rows, columns = np.shape(X)
            for name, calls in contests(task, X, y):
                ours, theirs = seconds(calls)
                figures = f"{ours * 1000:.2f}", f"{theirs * 1000:.2f}", f"{theirs / ours:.2f}"
                short = f"below {goal(task, rows)}" if theirs / ours < goal(task, rows) else ""
                print(line(name, f"{rows:,}", columns, shape, *figures, short), flush=True)
                ratios[task, bisect(SIZES, rows)].append(theirs / ours)
    print()
    for (task, size), found in sorted(ratios.items()):
        print(f"{task:10}from {SIZES[size - 1]:>7,} rows: {min(found):.1f} to {max(found):.1f}")
    print(f"{time.process_time():.0f} s of processor time")


if __name__ == "__main__":
    main()
