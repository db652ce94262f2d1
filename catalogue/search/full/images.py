"""Beating the starts under the lowest strips, which next to no other strip can do.

A board beats them if one of its images has their strip, and is lower under it. The starts of a
batch begin alike, so that is a matter of a few cells, in a place for each image.
"""

from ...jit.compiling import inlined, nonallocating, u64
from ...jit.lanes import WIDTH, holding, load, splat
from .bands import Bytes, Words
from .bitboard import flipped, mirrored, transposed
from .tables import Tables

IMAGES = 8


@nonallocating
def find_images(tables: Tables, starts: Words, images: Words) -> bool:
    """Put into `images` the cells of each and their states: whether anything can be lower.

    The first is the strip, and under it the usual board as far as the first cell in which the least
    start differs from it.
    """
    shape, under_strip = tables.shape, (u64(1) << tables.sides.under_top) - u64(1)
    cells = least = shape.everything
    for start in starts:
        least = min(least, start ^ tables.usual)
    while cells & ~(cells << u64(1)) <= (least & under_strip) >> u64(1):
        cells &= cells << u64(1)
    images[0], images[1] = cells, least & ~under_strip | tables.usual & cells
    for n in range(2):
        images[2 + n] = mirrored(shape, images[n])
    for n in range(4):
        images[4 + n] = flipped(shape, images[n])
    for n in range(8):  # an oblong has only four
        images[8 + n] = transposed(shape, images[n]) if shape.rows == shape.cols else images[n]
    return bool(least & under_strip)


@inlined
def strike_by_images(images: Words, boards: Words, size: int, doubts: Bytes) -> None:
    for n in range((size + WIDTH - 1) // WIDTH):
        x, unlike = load(boards, n * WIDTH), splat(-1)
        for image in range(IMAGES):
            unlike &= x & images[2 * image] != images[2 * image + 1]
        doubts[n] &= holding(unlike)
