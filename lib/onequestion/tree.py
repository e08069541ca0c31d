"""A decision tree for any table. `grow_tree` in plain.py is the same idea, written to be read."""

from copy import copy
from typing import Any, Self

import numpy as np

from onequestion.engine.estimator import Classifier
from onequestion.engine.explanation import Explanation, explain, outline
from onequestion.engine.growing import grow
from onequestion.engine.level import Level
from onequestion.engine.nodes import Node, Nodes
from onequestion.engine.pruning import pruning_path
from onequestion.inputs import Labels
from onequestion.tables.ids import point_out_ids
from onequestion.tables.ranks import Ranked


class DecisionTree(Classifier):
    """A classification tree, with scikit-learn's parameter names and conventions."""

    def fit(self, X: Any, y: Labels) -> Self:
        """Grow the tree on a table and its labels."""
        data = Ranked(X, y)
        point_out_ids(data)
        [nodes] = grow(Level.root(data), self._rules(data))
        return self._adopt(data, nodes)

    def apply(self, X: Any) -> np.ndarray:
        """For each row, the id of the leaf that it reaches."""
        numbers = self._layout.numbers(X)
        return self._nodes.routes.descend(numbers)

    def explain(self, row: Any) -> Explanation:
        """One row's prediction, as the questions asked on the way to it."""
        self._require_fit()
        return explain(self._nodes, row)

    def cut_at(self, depth: int) -> Self:
        """A copy without the nodes below this depth: far quicker than fitting again."""
        self._require_fit()
        if depth < 0:
            raise ValueError(f"The depth must be at least 0, not {depth}.")
        shallower = copy(self).set_params(max_depth=min(depth, self.get_depth()))
        shallower._nodes = self._nodes.only(np.flatnonzero(self._nodes.depth <= depth))
        shallower.root_ = Node(shallower._nodes, 0)
        return shallower

    def cost_complexity_pruning_path(self, X: Any, y: Labels) -> Any:
        """The values of `ccp_alpha` at which a tree grown on these rows would shrink."""
        from sklearn.utils import Bunch  # slow to import

        whole = copy(self).set_params(ccp_alpha=0.0).fit(X, y)
        alphas, impurities = pruning_path(whole._nodes)
        return Bunch(ccp_alphas=alphas, impurities=impurities)

    def get_depth(self) -> int:
        """The most questions that any row is asked."""
        self._require_fit()
        return int(self._nodes.depth.max())

    def get_n_leaves(self) -> int:
        self._require_fit()
        return int((~self._nodes.asks).sum())

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's share of all the impurity that the tree's questions remove."""
        self._require_fit()
        columns = self._nodes.questions[0]["column"]
        removed = np.bincount(columns, self._nodes.decreases, self.n_features_in_)
        return removed / (removed.sum() or 1)

    def __str__(self) -> str:
        return outline(self.root_) if hasattr(self, "root_") else repr(self)

    def _shares(self, numbers: np.ndarray) -> np.ndarray:
        counts = self._nodes.counts.take(self._nodes.routes.descend(numbers), axis=1)
        return (counts / counts.sum(axis=0)).T

    def _adopt(self, data: Ranked, nodes: Nodes) -> Self:
        self._remember(data)
        self._nodes, self.root_ = nodes, Node(nodes, 0)
        return self
