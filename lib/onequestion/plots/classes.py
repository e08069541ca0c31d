"""Which class gets which colour and shape, the same in every picture."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from onequestion.inputs import Labels, class_counts, label_list

# A loan that went well is a blue circle, whatever its table calls it or holds beside it.
OUTCOMES = (["yes", "no"], ["good", "bad"], ["repaid", "not repaid"])


class Classes:
    """The distinct labels in drawing order, and their names for a key."""

    def __init__(self, labels: Labels, column: object = None) -> None:
        column = column or getattr(labels, "name", None)
        labels = label_list(labels)
        class_counts(labels, allow_empty=False)  # refuses missing labels, and says where
        present: set[Any] = set(labels)
        outcomes = (pair for pair in OUTCOMES if present <= set(pair))
        self.labels: list[Any] = next(
            outcomes, sorted(present, key=lambda x: (isinstance(x, str), x))
        )
        self.names = [str(label) for label in self.labels]
        if column and self.labels == ["yes", "no"]:  # which would be taken for the answers
            self.names = [f"{'not ' * (label == 'no')}{column}" for label in self.labels]

    def kinds(self, labels: Iterable[Any]) -> np.ndarray:
        """The number of each label's class."""
        numbers = {label: kind for kind, label in enumerate(self.labels)}
        try:
            return np.array([numbers[label] for label in labels], dtype=int)
        except KeyError as error:
            raise ValueError(f"{error} is not one of the labels {self.labels}.") from None
