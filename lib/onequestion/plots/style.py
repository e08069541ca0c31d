"""The course's colours, shapes and page styles."""

from typing import Any

# Okabe and Ito's colour-blind-safe palette, then four from Paul Tol's. Classes have shapes too.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
COLOURS = (
    BLUE,
    ORANGE,
    GREEN,
    RED,
    "#56B4E9",
    "#CC79A7",
    "#882255",
    "#999933",
    "#332288",
    "#777777",
)
MARKERS = ("o", "^", "s", "D", "v", "P")
GLYPHS = {"o": "●", "^": "▲", "s": "■", "D": "◆", "v": "▼", "P": "✚"}
YOURS = "#9C27B0"  # kept for the student's own function, which is always drawn as rings
INK, MUTED, GREY, FAINT, PAPER = "#1F2328", "#59636E", "#C3C9D0", "#EDEFF2", "#FFFFFF"
APPLE = "#C4312B"

# Sizes are in the page's pixels. Pictures hold twice as many, to stay crisp on dense screens.
# In a narrow window a picture shrinks a little, and then its pieces stack, so that its lettering
# stays legible. No piece should be wider than PIECE.
WIDTH, PIECE, LEAST_SCALE = 720, 520, 0.75
SCALE = 2
DPI = 100 * SCALE
POINTS_PER_PIXEL = 0.72

RC: Any = {
    "font.family": "DejaVu Sans",
    "font.size": 9,
    "text.color": INK,
    "figure.facecolor": PAPER,
    "axes.facecolor": PAPER,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.titlesize": 9.5,
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "lines.linewidth": 1.6,
    "lines.markersize": 5,
    "legend.frameon": False,
}

# A picture keeps its paper in a dark theme, so its colours are always those that the lessons name.
CSS = f"""
.oq-paper {{ display: flex; flex-flow: row wrap; align-items: flex-start; overflow-x: auto;
  max-width: 100%; box-sizing: border-box; margin: 6px 0; padding: 6px 4px;
  border-radius: 6px; background: {PAPER}; }}
.oq-paper > img {{ margin: 0 !important; min-width: 0; height: auto; }}
.jp-OutputArea:has(.oq-paper) {{ container: oq-output / inline-size; }}
@container oq-output (max-width: 560px) {{
  .jp-OutputPrompt, .jp-OutputArea-promptOverlay {{ display: none !important; }} }}
.oq-caption {{ max-width: {WIDTH}px; padding: 0 8px; line-height: 1.5; white-space: pre-line;
  font-size: var(--jp-content-font-size1); color: var(--jp-content-font-color1); }}
"""


def piece_style(width: int, least_scale: float = LEAST_SCALE) -> str:
    """Styles by which the pieces on one line shrink in step."""
    return f"flex: {width} 0 {width * least_scale}px; max-width: {width}px"


def look(index: int) -> tuple[str, str]:
    """The colour and the marker of a class."""
    return COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)]


def tint(colour: str, strength: float = 0.2) -> str:
    """A colour thinned with paper, for areas that sit behind markers."""
    channels = (round(255 - strength * (255 - value)) for value in bytes.fromhex(colour[1:]))
    return "#" + bytes(channels).hex()
