"""Bit slicing: transposing many words, so that one instruction works on the same bit of them all.

A *block* is 512 words that are sliced together. *Slice* n is a vector of 512 bits, which holds bit
n of each word. If the words are boards, a slice is one cell of 512 boards.

      a block                   its slices
    word 0:   … c b a         slice 0:   a d g …
    word 1:   … f e d    ⇄    slice 1:   b e h …
    word 2:   … i h g         slice 2:   c f i …

Within a slice, word `WIDTH * n + lane` has bit n of that lane. Slices lie one after another in an
array, and the *place* of a slice is the index of its first word there.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .compiling import inlined, nonallocating, u64
from .lanes import WIDTH, counting, load, splat, store

Words = NDArray[np.uint64]
Lanes = Any
"""One vector, as in `lanes.py`."""

Eight = tuple[Lanes, ...]
Places = NDArray[np.uint16]
"""The places of some slices."""

BLOCK = 64 * WIDTH
SET = BLOCK + WIDTH
"""The words in a set of slices: the 64 slices of a block, and one more that stays zero."""

ZERO = BLOCK
"""The place of the slice that stays zero."""


@nonallocating
def to_slices(words: Words, bits: int, slices: Words) -> None:
    """Slice the first block of words. Only the slices of the lowest `bits` bits are finished.

    A square of 64 × 64 bits is transposed in two passes: first by bytes, then within each byte.
    """
    for first in range(0, 8 * WIDTH, WIDTH):
        _transpose(words, slices, first, 8)
    for first in range(0, bits * WIDTH, 8 * WIDTH):
        _transpose(slices, slices, first, 1)


@nonallocating
def to_words(slices: Words, bits: int, words: Words) -> None:
    """Turn the slices of the lowest `bits` bits back into a block of words."""
    for first in range(0, bits * WIDTH, 8 * WIDTH):
        _transpose(slices, words, first, 1)
    whole_bytes = (bits + 7) // 8
    for first in range(whole_bytes * 8 * WIDTH, BLOCK, WIDTH):
        store(words, first, splat(0))
    for first in range(0, 8 * WIDTH, WIDTH):
        _transpose(words, words, first, 8)


@inlined
def first_of_block(count: int) -> Lanes:
    """A slice with a bit set for each of the first `count` words, which are fewer than a block."""
    last_bit = u64(1) << u64(count // WIDTH)
    lanes_with_it = u64(count % WIDTH) > counting()
    return (last_bit - u64(1)) | (last_bit & lanes_with_it)


@inlined
def _transpose(source: Words, target: Words, first: int, size: int) -> None:
    """Apply `transposed` to eight vectors that start at word `first` and lie `size` apart."""
    stride = size * WIDTH
    places = 0, stride, 2 * stride, 3 * stride, 4 * stride, 5 * stride, 6 * stride, 7 * stride
    rows = transposed(load_eight(source[u64(first) :], places), size)
    for row in range(8):
        store(target, first + row * stride, rows[row])


@inlined
def load_eight(words: Words, places: Any) -> Eight:
    return (
        load(words, places[0]),
        load(words, places[1]),
        load(words, places[2]),
        load(words, places[3]),
        load(words, places[4]),
        load(words, places[5]),
        load(words, places[6]),
        load(words, places[7]),
    )


@inlined
def transposed(rows: Eight, size: int) -> Eight:
    """Take eight vectors as rows of fields of `size` bits, and transpose each 8 × 8 square.

    The top right and bottom left quarters of a square swap places. Then the same happens within
    each quarter, and within each of theirs.
    """
    a, b, c, d, e, f, g, h = rows
    a, e = exchange(a, e, 4 * size)
    b, f = exchange(b, f, 4 * size)
    c, g = exchange(c, g, 4 * size)
    d, h = exchange(d, h, 4 * size)

    a, c = exchange(a, c, 2 * size)
    b, d = exchange(b, d, 2 * size)
    e, g = exchange(e, g, 2 * size)
    f, h = exchange(f, h, 2 * size)

    a, b = exchange(a, b, size)
    c, d = exchange(c, d, size)
    e, f = exchange(e, f, size)
    g, h = exchange(g, h, size)
    return a, b, c, d, e, f, g, h


@inlined
def exchange(a: Lanes, b: Lanes, size: int) -> tuple[Lanes, Lanes]:
    """Swap the odd-numbered fields of `a` with the even-numbered fields of `b`."""
    even_fields = splat(~u64(0) // u64((1 << size) + 1))  # For a size of 4 this is 0x0F0F….
    shift = splat(size)
    return choose(even_fields, b << shift, a), choose(even_fields, b, a >> shift)


@inlined
def choose(bit: Lanes, when_clear: Lanes, when_set: Lanes) -> Lanes:
    """A bitwise select: each bit of the result comes from the argument that `bit` names."""
    return when_clear ^ (bit & (when_clear ^ when_set))
