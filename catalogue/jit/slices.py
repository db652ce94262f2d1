"""Turning a *block* of words into *slices* and back. Slice n is a vector of each word's bit n.

Word `WIDTH * n + lane` of a block has bit n of that lane in every slice. A set of slices takes as
much room as a block, and one more slice after it stays zero.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .compiling import inlined, nonallocating, u64
from .lanes import WIDTH, counting, load, splat, store

Words = NDArray[np.uint64]
Lanes = Any
Eight = tuple[Lanes, ...]
Places = NDArray[np.uint16]
"""Where some slices begin."""

BLOCK = 64 * WIDTH
SET = BLOCK + WIDTH
ZERO = BLOCK
"""The place of the slice that stays zero."""


@nonallocating
def to_slices(words: Words, bits: int, slices: Words) -> None:
    """Transpose the first block of words, of which only the lowest `bits` bits matter."""
    for row in range(0, 8 * WIDTH, WIDTH):
        _transpose(words, slices, row, 8)
    for row in range(0, bits * WIDTH, 8 * WIDTH):
        _transpose(slices, slices, row, 1)


@nonallocating
def to_words(slices: Words, bits: int, words: Words) -> None:
    """The reverse."""
    for row in range(0, bits * WIDTH, 8 * WIDTH):
        _transpose(slices, words, row, 1)
    for row in range((bits + 7) // 8 * 8 * WIDTH, BLOCK, WIDTH):
        store(words, row, splat(0))
    for row in range(0, 8 * WIDTH, WIDTH):
        _transpose(words, words, row, 8)


@inlined
def first_of_block(count: int) -> Lanes:
    """The slice that picks the first `count` words, which are fewer than a block."""
    next_row = u64(1) << u64(count // WIDTH)
    return next_row - u64(1) | next_row & (u64(count % WIDTH) > counting())


@inlined
def _transpose(source: Words, target: Words, first: int, size: int) -> None:
    """`transposed` for vectors that lie `size` apart."""
    n = size * WIDTH
    places = 0, n, 2 * n, 3 * n, 4 * n, 5 * n, 6 * n, 7 * n
    rows = transposed(load_eight(source[u64(first) :], places), size)
    for row in range(8):
        store(target, first + row * n, rows[row])


@inlined
def load_eight(words: Words, at: Any) -> Eight:
    a, b, c, d = load(words, at[0]), load(words, at[1]), load(words, at[2]), load(words, at[3])
    e, f, g, h = load(words, at[4]), load(words, at[5]), load(words, at[6]), load(words, at[7])
    return a, b, c, d, e, f, g, h


@inlined
def transposed(rows: Eight, size: int) -> Eight:
    """Eight vectors, with each square of 8 × 8 pieces of `size` bits transposed."""
    a, b, c, d, e, f, g, h = rows
    (a, e), (b, f) = exchange(a, e, 4 * size), exchange(b, f, 4 * size)
    (c, g), (d, h) = exchange(c, g, 4 * size), exchange(d, h, 4 * size)
    (a, c), (b, d) = exchange(a, c, 2 * size), exchange(b, d, 2 * size)
    (e, g), (f, h) = exchange(e, g, 2 * size), exchange(f, h, 2 * size)
    return exchange(a, b, size) + exchange(c, d, size) + exchange(e, f, size) + exchange(g, h, size)


@inlined
def exchange(a: Lanes, b: Lanes, size: int) -> tuple[Lanes, Lanes]:
    """Swap the odd pieces of `a` with the even pieces of `b`, each `size` bits long."""
    even, shift = splat(~u64(0) // u64((1 << size) + 1)), splat(size)
    return choose(even, b << shift, a), choose(even, b, a >> shift)


@inlined
def choose(bit: Lanes, when_clear: Lanes, when_set: Lanes) -> Lanes:
    return when_clear ^ (bit & (when_clear ^ when_set))
