"""Two columns as a scatter plot, over the regions that a model gives to each class."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgb

from onequestion.inputs import Labels, label_list
from onequestion.plots.classes import Classes
from onequestion.plots.marks import classes, key, padded, ruler
from onequestion.plots.phrases import counted, listed
from onequestion.plots.sheet import bare_panel, new_canvas, page
from onequestion.plots.still import Still
from onequestion.plots.style import PIECE, look, tint

GRID = (240, 140)  # points at which the model is asked, across and up


def _predictions(model: Any, grid: np.ndarray, columns: list[Any] | None) -> list[Any]:
    if hasattr(model, "predict"):
        return label_list(model.predict(pd.DataFrame(grid, columns=columns) if columns else grid))
    return [model(row) for row in grid.tolist()]


def partition(X: Any, y: Labels, model: Any = None) -> Still:
    """Rows of two numeric columns. `model` has `.predict`, or is a function of one row."""
    table, title, y = pd.DataFrame(X), getattr(y, "name", None), label_list(y)
    kinds_of = Classes(y, title)
    if table.shape[1] != 2 or len(table) != len(y):
        raise ValueError(
            f"A partition needs two columns and a label for each row, but there are "
            f"{counted(table.shape[1], 'column')}, {len(table)} rows and {len(y)} labels."
        )
    named = list(table.columns) != [0, 1]
    names = [str(name) if named else f"column {name}" for name in table.columns]
    try:
        points = table.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{listed(names)} must both hold numbers: {error}") from None
    known = np.isfinite(points).all(axis=1)
    if not known.any():
        raise ValueError(f"No row has both {listed(names)}.")
    across, up = points[known].T

    canvas = new_canvas(372, PIECE)
    key(page(canvas.figure), 62, 12, kinds_of.names, 440)
    ax = bare_panel(canvas.figure, (62, 50, 436, 274), xlim=padded(across), ylim=padded(up))
    ruler(ax, names[0])
    ruler(ax, names[1], upright=True)
    classes(ax, across, up, kinds_of.kinds(y)[known], 8 if len(up) <= 500 else 4)
    words = f"{counted(len(up), 'row')} by {listed(names)}, marked as {listed(kinds_of.names)}."
    if model is None:
        return Still.of(canvas, words)

    extent = (*ax.get_xlim(), *ax.get_ylim())
    steps = [np.linspace(*ends, 2 * n + 1)[1::2] for ends, n in zip((extent[:2], extent[2:]), GRID)]
    grid = np.column_stack([axis.ravel() for axis in np.meshgrid(*steps)])
    predicted = _predictions(model, grid, list(table.columns) if named else None)
    if all(label is None for label in predicted):
        return Still.of(canvas, f"{words} The model predicts nothing yet, so nothing is shaded.")
    shades = np.array([to_rgb(tint(look(kind)[0])) for kind in range(len(kinds_of.labels))])
    regions = shades[kinds_of.kinds(predicted).reshape(GRID[::-1])]
    ax.imshow(regions, extent=extent, origin="lower", aspect="auto", interpolation="nearest")
    return Still.of(canvas, f"{words} Each region is shaded as the class predicted there.")
