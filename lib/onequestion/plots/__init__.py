"""Still pictures. Call one as the last line of a cell, such as `plots.baskets((3, 3, 6))`."""

from onequestion.plots.lazy import on_first_use

__getattr__, __dir__, __all__ = on_first_use(
    __name__,
    baskets="fruit:baskets",
    number_line="rows:number_line",
    gain_curve="rows:gain_curve",
    partition="regions:partition",
    draw_tree="trees:draw_tree",
    chart="still:chart",
    COLOURS="style:COLOURS",
    MARKERS="style:MARKERS",
)
