"""Pruning the starts whose top strip has rank 0 or 1 (`ranking.py`), a block at a time.

Almost no strip ranks lower than theirs. So each rotation and reflection of a later board is checked
for the same strip with lower cells under it. The starts of a block begin alike, so it is enough to
compare with the least of them: an image that is lower than that one is lower than all.
"""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros

from ...jit.compiling import i64, inlined, u64
from ...jit.lanes import load, splat
from ...jit.slices import Lanes, Places, Words
from ...life.symmetry import images_of
from ..bitboard import Word
from .slices import places_of

LOOKAHEAD = 4
"""A comparison covers the cells in which a start begins like the usual board, and this many more.

An image that ties that far does not count as lower, which only leaves its start for later.
"""


def image_places(rows: int, cols: int) -> Places:
    """The slice that holds each bit of each image, in groups of four: [group, bit, image]."""
    images = np.array(list(images_of(places_of(rows, cols), torus=False)))
    return images.reshape(-1, 4, rows * cols)[:, :, ::-1].swapaxes(1, 2).copy()


@inlined
def has_lower_image(images: Places, usual: Word, unusual: Word, slices: Words) -> Lanes:
    """The boards that have an image with the top strip of a start, and lower cells under it.

    `usual` is the usual board under that strip, and the start differs from it in the bits of
    `unusual`. Bits are compared from low to high, so that each overrules those before it.
    """
    start = usual ^ unusual
    first_bit = max(64 - i64(leading_zeros(unusual)) - LOOKAHEAD, 0)
    found = splat(0)
    for group in range(len(images)):
        a = b = c = d = splat(0)  # whether each of four images is lower, in the bits so far
        for n in range(u64(first_bit), u64(images.shape[1])):
            w, x = load(slices, images[group, n, 0]), load(slices, images[group, n, 1])
            y, z = load(slices, images[group, n, 2]), load(slices, images[group, n, 3])
            # Where the start is unusual, an image that differs from it is lower. Elsewhere, an
            # image that differs is higher.
            if (unusual >> n) & u64(1):
                cell = splat(-((start >> n) & u64(1)))
                a, b, c, d = a | (w ^ cell), b | (x ^ cell), c | (y ^ cell), d | (z ^ cell)
            elif (start >> n) & u64(1):
                a, b, c, d = a & w, b & x, c & y, d & z
            else:
                a, b, c, d = a & ~w, b & ~x, c & ~y, d & ~z
        found |= a | b | c | d
    return found
