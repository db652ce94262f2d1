"""The *starts* of a count on a torus: its last row and its first, to which the rest must lead back.

If every cell has the same demand, then a start has as many boards as its shifts, its mirror images
and itself upside down. So only the least of those is tried, and it stands for all.
"""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from ...jit.compiling import u64
from ...jit.slices import Words
from .keys import Layout, low_bits, row_image
from .puzzle import Puzzle


def every_row(layout: Layout) -> Words:
    return np.arange(1 << int(layout.row_bits), dtype=np.uint64)


def last_rows(puzzle: Puzzle, layout: Layout) -> list[int]:
    """Those that the least of some starts can have."""
    rows = every_row(layout)
    if _is_uniform(puzzle):
        rows = rows[rows == reduce(np.minimum, _images(layout, rows))]
    return list(map(int, rows))


def starts_with(puzzle: Puzzle, layout: Layout, last: int, firsts: Words) -> tuple[Words, Words]:
    """Those of these first rows that are to be tried, and how many starts each stands for."""
    if not _is_uniform(puzzle):
        return firsts, np.ones_like(firsts)
    starts = []
    for one, other in zip(_images(layout, u64(last)), _images(layout, firsts), strict=True):
        starts += [(one << layout.row_bits) | other, (other << layout.row_bits) | one]
    own, images = starts[0], np.array(starts)
    least = images.min(axis=0) == own
    sizes = len(images) // (images == own).sum(axis=0)
    return firsts[least], sizes[least].astype(np.uint64)


def _is_uniform(puzzle: Puzzle) -> bool:
    return bool((puzzle.demands == puzzle.demands[0, 0]).all())


def _images(layout: Layout, rows: Words) -> Iterator[Words]:
    """The rows as they are, and then under each other shift, reflection and change of phase."""
    for image in range(2 * layout.period):
        turned = row_image(layout, rows, u64(image))
        twice = turned | (turned << layout.row_bits)
        for col in range(layout.cols):
            yield low_bits(twice >> (layout.period * u64(col)), layout.row_bits)
