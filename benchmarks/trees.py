"""Time best_question, DecisionTree and Forest beside scikit-learn, one thread each.

    python benchmarks/trees.py [question] [tree] [forest] [--most-rows N]

Both libraries get the same float64 array, and the time includes reading and checking it.
"""

import argparse
import time
from collections.abc import Callable
from itertools import product

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from onequestion import datasets
from onequestion.forest import Forest
from onequestion.splits import best_question
from onequestion.tree import DecisionTree

COLUMNS = 20
ROWS = {
    "question": [500, 5_000, 100_000, 1_000_000],
    "tree": [500, 30_000, 200_000, 1_000_000],
    "forest": [500, 5_000, 100_000],
}


def table(rows: int, classes: int, few: bool, noise: float) -> tuple[np.ndarray, np.ndarray]:
    """Labels that depend on three columns, a share of them then replaced at random."""
    random = np.random.default_rng(0)
    X = random.random((rows, COLUMNS))
    if few:
        X = np.floor(X * 10) / 10
    signal = X[:, 0] + X[:, 1] * X[:, 2]
    y = np.searchsorted(np.quantile(signal, np.arange(1, classes) / classes), signal)
    return X, np.where(random.random(rows) < noise, random.integers(classes, size=rows), y)


def contenders(task: str, rows: int) -> tuple[Callable, Callable]:
    if task == "question":
        return best_question, DecisionTreeClassifier(max_depth=1).fit
    if task == "tree":
        return DecisionTree().fit, DecisionTreeClassifier().fit
    trees = 100 if rows <= 5_000 else 10
    return Forest(trees, random_state=0).fit, RandomForestClassifier(trees, random_state=0).fit


def seconds(fits: tuple[Callable, ...], X: np.ndarray, y: np.ndarray) -> list[float]:
    """The least CPU time of each, taking turns for at least two thirds of a second."""
    times: list[list[float]] = [[] for _ in fits]
    while sum(map(sum, times)) < 2 / 3:
        for fit, taken in zip(fits, times):
            start = time.process_time()
            fit(X, y)
            taken.append(time.process_time() - start)
    return [min(taken) for taken in times]


def compare(task: str, shape: str, X: np.ndarray, y: np.ndarray) -> None:
    ours, theirs = seconds(contenders(task, len(X)), X, y)
    figures = f"{ours * 1000:12.2f}{theirs * 1000:14.2f}{theirs / ours:8.1f}"
    print(f"{task:9}{len(X):>10,}  {shape:38}{figures}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tasks", nargs="*", help=f"any of {', '.join(ROWS)}; all by default")
    parser.add_argument("--most-rows", type=int, default=1_000_000)
    arguments = parser.parse_args()
    if unknown := set(arguments.tasks) - set(ROWS):
        parser.error(f"no such task: {min(unknown)}")

    loans = datasets.loans()
    print(f"{'':9}{'rows':>10}  {'shape':38}{'ours, ms':>12}{'scikit-learn':>14}{'ratio':>8}")
    for task in arguments.tasks or ROWS:
        for rows in (rows for rows in ROWS[task] if rows <= arguments.most_rows):
            # scikit-learn takes minutes over a million noisy rows.
            noises = [0.0, 0.2] if task == "tree" and rows < 1_000_000 else [0.2 * (task != "tree")]
            for classes, few, noise in product([2, 10], [False, True], noises):
                shape = f"{classes} classes, {'10' if few else 'many'} values, {noise:.0%} noise"
                compare(task, shape, *table(rows, classes, few, noise))
        if arguments.most_rows >= 30_000:
            coins = np.random.default_rng(0).integers(2, size=(30_000, COLUMNS + 1))
            compare(task, "2 classes, 2 values, all noise", coins[:, 1:].astype(float), coins[:, 0])
        numeric = loans.select_dtypes("number").to_numpy()
        compare(task, "the loans' numeric columns", numeric, (loans.Status == "good").to_numpy())


if __name__ == "__main__":
    main()
