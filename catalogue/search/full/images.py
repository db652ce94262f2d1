"""Beating the starts under the lowest strips, which few other strips can do.

A board beats them if one of its images has their strip, and is lower under it. The starts of a
block begin alike, so that is a matter of an image's first few cells.
"""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros

from ...jit.compiling import i64, inlined, u64
from ...jit.lanes import load, splat
from ...jit.slices import Lanes, Places, Words
from ...life.symmetry import images_of
from ..bitboard import Word
from .slices import places_of

CLOSELY = 4
"""So many cells are compared from the first in which a start differs from the usual board."""


def image_places(rows: int, cols: int) -> Places:
    """Where each bit of a board's images comes from, four images at a time: [four, bit, image]."""
    images = np.array(list(images_of(places_of(rows, cols), torus=False)))
    return images.reshape(-1, 4, rows * cols)[:, :, ::-1].swapaxes(1, 2).copy()


@inlined
def has_image_below(images: Places, usual: Word, unusual: Word, slices: Words) -> Lanes:
    """The boards with an image that is lower than the start `usual ^ unusual`, and begins alike."""
    found, start, usual_from = splat(0), usual ^ unusual, 64 - i64(leading_zeros(unusual))
    for turn in range(len(images)):
        a = b = c = d = splat(0)  # whether each image is lower, in the bits so far
        for n in range(u64(max(usual_from - CLOSELY, 0)), u64(images.shape[1])):
            w, x = load(slices, images[turn, n, 0]), load(slices, images[turn, n, 1])
            y, z = load(slices, images[turn, n, 2]), load(slices, images[turn, n, 3])
            if unusual >> n & u64(1):
                state = splat(-(start >> n & u64(1)))
                a, b, c, d = a | w ^ state, b | x ^ state, c | y ^ state, d | z ^ state
            elif start >> n & u64(1):
                a, b, c, d = a & w, b & x, c & y, d & z
            else:
                a, b, c, d = a & ~w, b & ~x, c & ~y, d & ~z
        found |= a | b | c | d
    return found
