"""Lesson 1: a basket of fruit, and its impurity as an area."""

from fractions import Fraction
from typing import Any

from matplotlib.figure import Figure

from onequestion import working
from onequestion.plots.fruit import FRUIT, contents, draw_basket, draw_fruit, fill_basket
from onequestion.plots.lettering import write
from onequestion.plots.marks import DASHED, boxes, line, rings, yours_key
from onequestion.plots.phrases import counted
from onequestion.plots.sheet import bare_panel, page, panel
from onequestion.plots.style import GREY, INK, MUTED, tint
from onequestion.widgets.controls import slider
from onequestion.widgets.picture import Picture
from onequestion.widgets.yours import Trial, Yours

BASKET = (10, 84, 230, 180)


def fruit_sliders(*counts: int) -> list[Any]:
    return [slider(f"{fruit.name.title()}s", count, 12) for fruit, count in zip(FRUIT, counts)]


class Basket(Picture):
    """Fill a basket and watch its impurity. Pass your `gini_from_counts` to see it as a ring."""

    height, folds = 296, (256, 516)

    def __init__(self, gini_from_counts: Any = None) -> None:
        self.theirs = Yours("gini_from_counts", gini_from_counts)
        super().__init__(*fruit_sliders(4, 4, 4, 0), yours=(self.theirs,))

    def lay_out(self, figure: Figure) -> None:
        self.page = page(figure)
        draw_basket(self.page, BASKET)
        self.square = bare_panel(figure, (272, 36, 228, 228))
        self.gauge = panel(figure, (562, 36, 50, 228), xticks=[], yticks=[0, 0.25, 0.5, 0.75, 1])
        write(self.page, 125, 16, "The basket", bold=True)
        write(self.page, 386, 16, "1, less each share squared", bold=True)
        write(self.page, 612, 16, "Impurity", bold=True)
        if self.theirs.given:
            yours_key(self.page, 556, 281, self.theirs.name)

    def paint(self) -> str:
        counts = [control.value for control in self.controls.values()]
        total, kinds = sum(counts), sum(count > 0 for count in counts)
        worked = working.gini_from_counts([count for count in counts if count])
        impurity = float(worked.value)
        fill_basket(self.page, BASKET, counts)
        held = f"{total} in all, of {counted(kinds, 'kind')}" if total else "empty"
        write(self.page, 125, 281, held, colour=MUTED)
        rings(self.gauge, 0.5, self.theirs.values([Trial((counts,), str(counts), impurity)]))
        self._paint_gauge(impurity, kinds)
        if not total:
            boxes(self.square, (0, 0, 1, 1), None, GREY)
            return "The basket is empty. Nothing in it is mixed, so G = 0."
        self._paint_squares(counts)
        write(self.page, 386, 281, f"grey area left over: {worked.value}", colour=MUTED)
        return f"The basket holds {contents(counts)}.\nG = {worked}."

    def _paint_squares(self, counts: list[int]) -> None:
        boxes(self.square, (0, 0, 1, 1), GREY)
        start, total = 0.0, sum(counts)
        for kind, count in enumerate(counts):
            if not count:
                continue
            side, colour = count / total, FRUIT[kind].colour
            x, y = start + side / 2, 1 - start - side / 2
            boxes(self.square, (start, 1 - start - side, side, side), tint(colour), colour, 1.5)
            roomy = side >= 0.24
            draw_fruit(self.square, x, y + 0.04 * roomy, kind, min(24, side * 170))
            if roomy:
                write(self.square, x, y, f"({count}/{total})²", size=11.5, up=-14)
            start += side

    def _paint_gauge(self, impurity: float, kinds: int) -> None:
        boxes(self.gauge, (0.1, 0, 0.8, impurity), GREY)
        line(self.gauge, [0.1, 0.9], [impurity] * 2, INK, 2)
        lift = -9 if impurity > 0.1 else 9
        write(self.gauge, 1, impurity, f"G = {impurity:.3f}", "left", bold=True, right=2, up=lift)
        if kinds > 1:
            ceiling = 1 - Fraction(1, kinds)
            line(self.gauge, [0, 3.1], [float(ceiling)] * 2, MUTED, 1, DASHED)
            text = f"ceiling 1 − 1/{kinds}"
            write(self.gauge, 1, float(ceiling), text, "left", colour=MUTED, right=2, up=10)
