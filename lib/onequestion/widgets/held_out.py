"""The real loans, divided into rows to learn from and rows to be judged on."""

from math import ceil
from typing import Any, NamedTuple

import numpy as np

from onequestion import datasets


class Part(NamedTuple):
    X: Any
    y: np.ndarray


def divided_loans() -> tuple[Part, Part]:
    """The complete rows, as `train_test_split(test_size=0.3, random_state=0)` divides them."""
    table = datasets.loans().dropna()
    shuffled = table.iloc[np.random.RandomState(0).permutation(len(table))]
    X, y = shuffled.drop(columns="Status"), shuffled["Status"].to_numpy(dtype=str)
    held = ceil(0.3 * len(table))
    return Part(X.iloc[held:], y[held:]), Part(X.iloc[:held], y[:held])
