"""Let a fitted tree draw itself in a notebook, without the reference knowing of pictures."""

import sys
from typing import Any


def register() -> None:
    """Tell IPython how to show a tree, if IPython is running. Nothing is imported to do so."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None:
        formatter = shell.display_formatter.mimebundle_formatter
        formatter.for_type_by_name("onequestion.tree", "DecisionTree", _bundle)


def _bundle(tree: Any) -> Any:
    if not hasattr(tree, "root_"):
        return None  # not fitted yet, so its repr says all there is to say
    from onequestion.plots.trees import draw_tree

    return draw_tree(tree)._repr_mimebundle_()
