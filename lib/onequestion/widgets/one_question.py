"""Lesson 3: the twelve applications sorted into two sides."""

from typing import Any

from matplotlib.figure import Figure

from onequestion import datasets, impurity, splits, working
from onequestion.plots.lettering import write
from onequestion.plots.marks import DASHED, DOTTED, boxes, key, line, rings, yours_key
from onequestion.plots.phrases import counted, number
from onequestion.plots.rows import Rows
from onequestion.plots.sheet import bare_panel, page, panel
from onequestion.plots.style import GREY, INK, MUTED, PAPER, PIECE, RED
from onequestion.widgets.controls import WHOLE, choice, stops, switch
from onequestion.widgets.picture import Picture
from onequestion.widgets.yours import Trial, Yours

COLUMNS = ("income", "years_in_job", "debt")


class Question(Picture):
    """Ask one question of twelve loans. Pass your `split_impurity` to see it as a ring."""

    width, height = PIECE, 414

    def __init__(self, split_impurity: Any = None) -> None:
        self.theirs = Yours("split_impurity", split_impurity)
        loans = datasets.twelve_loans()
        self.labels = loans["repaid"].to_numpy()
        self.rows = {
            column: Rows(loans[column], loans["repaid"], loans["application"]) for column in COLUMNS
        }
        super().__init__(
            choice("Column", COLUMNS),
            switch("Weight the sides", True),
            stops("Threshold", [0], width=WHOLE),
            yours=(self.theirs,),
            start="Column",
        )

    def react(self, label: str) -> None:
        if label == "Column":
            cuts = splits.candidate_thresholds(self.rows[self["Column"]].values)
            self.offer("Threshold", [(number(cut), cut) for cut in cuts])

    def lay_out(self, figure: Figure) -> None:
        self.page = page(figure)
        self.line = bare_panel(figure, (54, 42, 366, 82))
        self.bars = panel(figure, (54, 180, 366, 172), ylim=(0, 0.55), xticks=[], ylabel="impurity")
        for place, name in enumerate(self.rows["income"].classes.names):
            key(self.page, 430, 66 + 22 * place, [name], first=place)
        self.before = impurity.gini(self.labels)
        label = f"before {self.before:.3f}"
        write(self.bars, 1.03, self.before, label, "left", colour=MUTED, up=6)
        if self.theirs.given:
            yours_key(self.page, 380, 172, self.theirs.name)

    def paint(self) -> str:
        column, threshold, weighted = self["Column"], self["Threshold"], self["Weight the sides"]
        rows = self.rows[column]
        rows.draw(self.line, threshold)
        answers = rows.values > threshold
        no, yes = self.labels[~answers].tolist(), self.labels[answers].tolist()
        asked = f"{column} > {number(threshold)}"
        weights = [(len(side), len(answers)) if weighted else (1, 2) for side in (no, yes)]
        self._paint_side("no", no, 0, weights[0])
        self._paint_side("yes", yes, weights[0][0] / weights[0][1], weights[1])

        right = impurity.split_impurity(no, yes)
        after = right if weighted else (impurity.gini(no) + impurity.gini(yes)) / 2
        line(self.bars, [0, 1.02], [self.before] * 2, MUTED, 1.2, DASHED)
        line(self.bars, [0, 1.02], [after, after], INK, 1.8)
        line(self.bars, [1.012, 1.012], [after, self.before], RED, 4)
        level = min(after, self.before - 0.035)
        write(self.bars, 1.03, level, f"after {after:.3f}", "left", bold=True)
        gain = f"gain {self.before - after:.3f}".replace("-", "−")
        write(self.bars, 1.03, level, gain, "left", bold=True, colour=RED, up=-17)
        if self.theirs.given and not weighted:
            line(self.bars, [0.9, 1], [right, right], MUTED, 1, DOTTED)
        rings(self.bars, 0.97, self.theirs.values([Trial((no, yes), asked, right)]))

        words = f"Is {asked}? No for {counted(len(no), 'row')}, yes for {len(yes)}.\n"
        if weighted:
            return f"{words}Weighted impurity: {working.split_impurity(no, yes)}."
        mean = f"({working.gini(no).value} + {working.gini(yes).value}) / 2 ≈ {after:.3f}"
        return f"{words}With no weights: {mean}. With weights it would be {right:.3f}."

    def _paint_side(self, name: str, side: list[str], left: float, weight: tuple[int, int]) -> None:
        width, height = weight[0] / weight[1], impurity.gini(side)
        boxes(self.bars, (left, 0, width, height), GREY, PAPER, 2)
        line(self.bars, [left + 0.004, left + width - 0.004], [-0.014] * 2, INK, 3)
        middle = left + width / 2
        write(self.bars, middle, 0, f"{name}: {side.count('yes')} of {len(side)} repaid", up=-18)
        write(self.bars, middle, 0, f"G = {working.gini(side).value}", colour=MUTED, up=-34)
        write(self.bars, middle, 0, f"weight {weight[0]}/{weight[1]}", colour=MUTED, up=-50)
