"""A committee of trees, each grown on its own draw of the rows and offered random columns."""

from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, Self

import numpy as np

from onequestion.engine.estimator import Classifier
from onequestion.engine.growing import grow
from onequestion.engine.level import Level
from onequestion.inputs import Labels
from onequestion.tables.ids import point_out_ids
from onequestion.tables.ranks import Ranked
from onequestion.tree import DecisionTree

ROWS_AT_ONCE = 2**17  # small trees grow together, which shares out the cost of each NumPy call


@dataclass(eq=False, repr=False)
class Forest(Classifier):
    """A random forest, with scikit-learn's parameter names and conventions."""

    n_estimators: int = 100
    _: KW_ONLY
    max_features: int | float | str | None = "sqrt"
    bootstrap: bool = True
    oob_score: bool = False

    def fit(self, X: Any, y: Labels) -> Self:
        """Grow the trees on a table and its labels."""
        if self.oob_score and not self.bootstrap:
            raise ValueError("oob_score needs bootstrap=True: otherwise no row is left out.")
        data = Ranked(X, y)
        point_out_ids(data)
        rules = self._rules(data)
        seeds = rules.random.integers(2**63, size=self._whole("n_estimators", 1))
        settings = {setting.name: getattr(self, setting.name) for setting in fields(DecisionTree)}

        trees = []
        at_once = max(1, ROWS_AT_ONCE // data.n_rows)
        for start in range(0, len(seeds), at_once):
            draws = [draw(data.n_rows, s, self.bootstrap) for s in seeds[start : start + at_once]]
            for nodes in grow(Level.roots(data, np.array(draws, np.int8)), rules):
                trees.append(DecisionTree(**settings)._adopt(data, nodes))

        self._remember(data)
        self.estimators_ = trees
        self._draws = [(data.n_rows, seed, self.bootstrap) for seed in seeds]
        if self.oob_score:
            self._score_out_of_bag(data)
        return self

    @property
    def estimators_samples_(self) -> list[np.ndarray]:
        """For each tree, the positions of the rows that it drew, with repeats."""
        self._require_fit()
        return [np.arange(how[0]).repeat(draw(*how)) for how in self._draws]

    @property
    def feature_importances_(self) -> np.ndarray:
        """The trees' importances, averaged."""
        self._require_fit()
        total = np.sum([tree.feature_importances_ for tree in self.estimators_], axis=0)
        return total / (total.sum() or 1)

    def _shares(self, numbers: np.ndarray) -> np.ndarray:
        """The vote. A tree whose leaf is mixed divides its vote in the same shares."""
        votes = np.zeros((numbers.shape[1], len(self.classes_)))
        for tree in self.estimators_:
            votes += tree._shares(numbers)
        return votes / len(self.estimators_)

    def _score_out_of_bag(self, data: Ranked) -> None:
        """Let each row be judged only by the trees that never drew it."""
        votes = np.zeros((data.n_rows, len(data.classes)))
        for tree, how in zip(self.estimators_, self._draws):
            left_out = draw(*how) == 0
            votes[left_out] += tree._shares(data.numbers.compress(left_out, axis=1))
        voters = votes.sum(axis=1, keepdims=True)
        judged = voters[:, 0] > 0
        right = votes.argmax(axis=1) == data.labels
        self.oob_decision_function_ = votes / np.where(voters > 0, voters, np.nan)
        self.oob_score_ = float(right[judged].mean()) if judged.any() else np.nan


def draw(rows: int, seed: int, bootstrap: bool) -> np.ndarray:
    """How often a bootstrap sample has each row: it draws as many rows, with replacement."""
    if not bootstrap:
        return np.ones(rows, int)
    return np.bincount(np.random.default_rng(seed).integers(rows, size=rows), minlength=rows)
