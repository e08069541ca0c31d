"""Lesson 4: gain as the gap between a curve and its chord."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from onequestion import impurity
from onequestion.engine.gaps import TIE
from onequestion.plots.lettering import write
from onequestion.plots.marks import dots, line, rings, yours_key
from onequestion.plots.panel import Panel
from onequestion.plots.phrases import listed
from onequestion.plots.sheet import page, panel
from onequestion.plots.style import BLUE, INK, MUTED, PAPER, RED
from onequestion.widgets.controls import slider
from onequestion.widgets.picture import Picture
from onequestion.widgets.yours import Trial, Yours

Measure = Callable[[list[str]], float]
MEASURES: dict[str, Measure] = {
    "error rate": impurity.majority_error,
    "Gini": impurity.gini,
    "entropy": impurity.entropy,
}
START = {"Yes: repaid": 300, "Yes: not repaid": 100, "No: repaid": 100, "No: not repaid": 300}
STEP = 10


def group(repaid: int, not_repaid: int) -> list[str]:
    return ["repaid"] * repaid + ["not repaid"] * not_repaid


def _label_ways(yes: float, no: float) -> list[int]:
    """Left (−1) or right (1): outside the curve, unless the two labels would then meet."""
    if abs(yes - no) < 0.2:
        return [1, -1] if yes >= no else [-1, 1]
    return [1 if share >= 0.5 else -1 for share in (yes, no)]


class Curves(Picture):
    """One question under three measures. Pass your functions to see them over the curves."""

    height, folds = 330, (240, 480)

    def __init__(self, majority_error: Any = None, entropy: Any = None) -> None:
        self.theirs = {
            "error rate": Yours("majority_error", majority_error),
            "entropy": Yours("entropy", entropy),
        }
        sliders = [slider(label, count, 400, step=STEP) for label, count in START.items()]
        super().__init__(*sliders, yours=tuple(self.theirs.values()))

    def lay_out(self, figure: Figure) -> None:
        self.page = page(figure)
        self.panels = {}
        for place, (name, measure) in enumerate(MEASURES.items()):
            top = measure(group(1, 1))
            left = 40 + 240 * place
            ax = panel(figure, (left, 48, 196, 192), xlim=(-0.17, 1.17), ylim=(0, top * 1.08))
            ax.set(xticks=[0, 0.5, 1], yticks=[0, top / 2, top], xlabel="share repaid")
            heights = [measure(group(count, 200 - count)) for count in range(201)]
            line(ax, np.linspace(0, 1, 201), heights, MUTED, 2)
            write(self.page, left + 98, 12, name.capitalize(), bold=True)
            self.panels[name] = ax
            theirs = self.theirs.get(name)
            if theirs and theirs.given:
                self._draw_theirs(ax, theirs, measure)
                yours_key(self.page, left + 72 - 3.2 * len(theirs.name), 292, theirs.name)
        dots(self.page, 40, 318, BLUE, "s")
        write(self.page, 50, 318, "the sides, and their chord", "left")
        dots(self.page, 300, 318, PAPER, "D", 8, (INK, 1.6))
        write(self.page, 312, 318, "before the question", "left")
        line(self.page, [520, 520], [310, 326], RED, 4)
        write(self.page, 530, 318, "gain: the drop to the chord", "left")

    def _draw_theirs(self, ax: Panel, theirs: Yours, measure: Measure) -> None:
        groups = [group(count, 20 - count) for count in range(21)]
        trials = (
            Trial((labels,), f"{count} repaid and {20 - count} not", measure(labels))
            for count, labels in enumerate(groups)
        )
        rings(ax, np.linspace(0, 1, 21), theirs.values(trials), 8)

    def paint(self) -> str:
        # Only shares matter, so one label can stand for a whole step of a slider.
        counts = [self[label] // STEP for label in START]
        sides = {"yes": group(*counts[:2]), "no": group(*counts[2:])}
        if not all(sides.values()):
            return "One side is empty, so the question separates nothing and gains nothing."
        parent = sides["yes"] + sides["no"]
        shares = [side.count("repaid") / len(side) for side in sides.values()]
        share = parent.count("repaid") / len(parent)
        findings = []
        for name, measure in MEASURES.items():
            ax, heights = self.panels[name], [measure(side) for side in sides.values()]
            before = measure(parent)
            after = float(np.average(heights, weights=[len(side) for side in sides.values()]))
            gain = max(before - after, 0)
            slight = TIE < gain < 0.001  # which rounding would pass off as no gain at all
            gained = "gain under 0.001" if slight else f"gain {gain:.3f}"
            line(ax, shares, heights, BLUE, 1.8)
            line(ax, [share, share], [after, before], RED, 4)
            dots(ax, shares, heights, BLUE, "s")
            dots(ax, share, before, PAPER, "D", 8, (INK, 1.6))
            for side, x, y, way in zip(sides, shares, heights, _label_ways(*shares)):
                write(ax, x, y, side, colour=BLUE, right=15 * way, up=11)
            write(ax, 0.5, ax.get_ylim()[1], gained, bold=True, colour=RED, up=16)
            findings.append(f"{name} from {before:.3f} to {after:.3f}" + f" ({gained})" * slight)
        return (
            f"The yes side is {shares[0]:.0%} repaid and the no side {shares[1]:.0%}. "
            f"The question takes {listed(findings)}."
        )
