"""The colours of a live frame. With one byte a pixel, a PNG is made five times as fast."""

import numpy as np
from PIL import Image

from onequestion.plots.style import APPLE, COLOURS, FAINT, GREY, INK, MUTED, PAPER, YOURS, tint

# Tints are also what the smoothed edge of a mark or a letter is made of.
TINTS = [
    tint(colour, twelfths / 12)
    for colour in (INK, MUTED, YOURS, APPLE, *COLOURS)
    for twelfths in range(2, 13)
]
RGB = bytes.fromhex("".join(colour[1:] for colour in (PAPER, FAINT, GREY, *TINTS)))
PALETTE = Image.new("P", (1, 1))
PALETTE.putpalette(RGB)

# glibc holds on to freed memory only in proportion to the largest block yet freed. Without this,
# every frame would fetch its arrays from the system, which adds about a tenth to its time.
np.empty(2**23, np.uint8)


def in_palette(rgba: np.ndarray) -> Image.Image:
    """The picture, with each pixel in the nearest of these colours.

    Most blocks of four pixels are like the block before, so each run of them is looked up once.
    """
    blocks = rgba.reshape(-1, 16).view(np.uint64)
    differs = (blocks[:-1] != blocks[1:]).view(np.uint16).ravel() != 0  # in either half
    ends = np.concatenate([[-1], differs.nonzero()[0], [len(differs)]])
    lasts = blocks.take(ends[1:], axis=0)
    runs = Image.frombytes("RGB", (4 * len(lasts), 1), lasts.data, "raw", "RGBX")
    nearest = runs.quantize(palette=PALETTE, dither=Image.Dither.NONE).tobytes()
    pixels = np.frombuffer(nearest, np.uint32).repeat(ends[1:] - ends[:-1])
    image = Image.frombuffer("P", rgba.shape[1::-1], pixels, "raw", "P", 0, 1)
    image.putpalette(RGB)
    return image
