"""Lesson 5: the hunt for the best threshold."""

from math import ceil
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from onequestion import datasets
from onequestion.plots.lettering import write
from onequestion.plots.marks import (
    DASHED,
    DOTTED,
    dots,
    key,
    line,
    rings,
    ruler,
    set_limits,
    yours_key,
)
from onequestion.plots.phrases import counted, number
from onequestion.plots.rows import Rows
from onequestion.plots.sheet import bare_panel, page
from onequestion.plots.style import INK, MUTED, PIECE
from onequestion.widgets.controls import WHOLE, choice, stops, switch
from onequestion.widgets.picture import Picture
from onequestion.widgets.yours import Trial, Unusable, Yours, as_number


class Hunt:
    """One column and the thresholds tried so far."""

    def __init__(self, values: Any, labels: Any, step: float) -> None:
        self.rows = Rows(values, labels)
        self.arguments = self.rows.values.tolist(), labels.tolist()
        stops = np.arange(values.min() + step / 2, values.max(), step).tolist()
        self.stops = [(number(stop), stop) for stop in stops]
        self.tried: dict[float, float] = {}


class YourThreshold(Yours):
    """A function that returns a threshold and a gain. Any threshold that gains most is right."""

    rows: Rows

    def read(self, result: Any) -> Any:
        if np.shape(result) != (2,):
            raise Unusable("a pair: (threshold, gain)")
        return tuple(map(as_number, result))

    def fault(self, trial: Trial, value: Any) -> str:
        threshold, gain = value
        real = self.rows.gain(threshold)
        start = f"Your {self.name} chooses {number(threshold)}"
        if abs(real - gain) > trial.tolerance:
            return f"{start} and reports a gain of {gain:.6g}, but the gain there is {real:.6g}."
        if trial.expected - real > trial.tolerance:
            return f"{start}, which gains {real:.3f}. Another threshold gains more."
        return ""


class ThresholdHunt(Picture):
    """Find the best threshold by hand. Pass your `best_threshold` to see its choice as a ring."""

    width, height = PIECE, 392

    def __init__(self, best_threshold: Any = None) -> None:
        self.theirs = YourThreshold("best_threshold", best_threshold)
        real, twelve = datasets.loans().dropna().iloc[1400:1440], datasets.twelve_loans()
        self.hunts = {
            "40 real loans: income": Hunt(real["Income"], real["Status"], 1),
            "40 real loans: seniority": Hunt(real["Seniority"], real["Status"], 0.5),
            "Twelve loans: income": Hunt(twelve["income"], twelve["repaid"], 1),
            "Twelve loans: debt": Hunt(twelve["debt"], twelve["repaid"], 0.5),
        }
        super().__init__(
            choice("Rows", self.hunts, width=WHOLE),
            stops("Threshold", [0], width=WHOLE),
            switch("Reveal the gain curve", False),
            yours=(self.theirs,),
            start="Rows",
        )

    def react(self, label: str) -> None:
        if label == "Rows":
            options = self.hunts[self["Rows"]].stops
            self.offer("Threshold", options, len(options) * 2 // 3)
            self.controls["Reveal the gain curve"].value = False

    def lay_out(self, figure: Figure) -> None:
        self.page = page(figure)
        self.line = bare_panel(figure, (46, 42, 406, 76))
        self.plot = bare_panel(figure, (46, 170, 406, 174))
        if self.theirs.given:
            yours_key(self.page, 376, 380, self.theirs.name)

    def paint(self) -> str:
        hunt, threshold = self.hunts[self["Rows"]], self["Threshold"]
        gain = hunt.tried[threshold] = hunt.rows.gain(threshold)
        peak, most = hunt.rows.best
        top = ceil(most * 25 + 0.5) / 20
        hunt.rows.draw(self.line, threshold)
        key(self.page, 30, 380, hunt.rows.classes.names)
        set_limits(self.plot, hunt.rows.limits, (0, top))
        ruler(self.plot, "threshold")
        ruler(self.plot, "gain", upright=True)
        dots(self.plot, list(hunt.tried), list(hunt.tried.values()), MUTED, "o", 5.5)
        line(self.plot, [threshold] * 2, [0, top], INK, 1, DOTTED)
        dots(self.plot, threshold, gain, INK, "D", 10)
        self._paint_theirs(hunt)

        words = f"{hunt.rows.describe(threshold)}\nThe gain is {gain:.3f}. "
        if self["Reveal the gain curve"]:
            hunt.rows.draw_gains(self.plot)
            gaps = counted(len(hunt.rows.gains[0]), "gap")
            return f"{words}The best of the {gaps} gains {most:.3f}, at {number(peak)}."
        place, best = max(hunt.tried.items(), key=lambda tried: tried[1])
        line(self.plot, hunt.rows.limits, [best, best], MUTED, 1, DASHED)
        write(self.plot, hunt.rows.limits[1], best, "your best", "left", colour=MUTED, right=5)
        return f"{words}Your best so far is {best:.3f}, at {number(place)}."

    def _paint_theirs(self, hunt: Hunt) -> None:
        self.theirs.rows = hunt.rows
        trial = Trial(hunt.arguments, self["Rows"], hunt.rows.best[1])
        (choice,) = self.theirs.values([trial])
        if np.ndim(choice):
            rings(self.plot, np.clip(choice[0], *hunt.rows.limits), choice[1], 22)
