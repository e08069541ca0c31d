"""How a decision tree chooses a question: the reference library and the checks."""

import sys

from onequestion.engine import display
from onequestion.forest import Forest
from onequestion.impurity import (
    binary_gini,
    entropy,
    gini,
    gini_from_counts,
    gini_gain,
    majority_error,
    split_impurity,
)
from onequestion.marking.verdict import Verdict
from onequestion.notebook import kernel
from onequestion.notebook.checks import check, hint, mark, problem
from onequestion.splits import best_question, best_threshold, candidate_thresholds
from onequestion.tree import DecisionTree

__all__ = [
    "DecisionTree",
    "Forest",
    "Verdict",
    "best_question",
    "best_threshold",
    "binary_gini",
    "candidate_thresholds",
    "check",
    "entropy",
    "gini",
    "gini_from_counts",
    "gini_gain",
    "hint",
    "majority_error",
    "mark",
    "problem",
    "split_impurity",
]

display.register()
if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    kernel.load_ipython_extension(_shell)
