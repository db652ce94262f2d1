"""A board as one word: rows from the top, the top left cell most significant.

These functions run inside the kernel and, on arrays of boards, in NumPy.
"""

from typing import Any, NamedTuple

from ...life.compiled.jit import inlined, u64
from ...life.rule import parse_rule

Word = Any
"""A `uint64`, or an array of them."""

TORUS = 1 << 18
CONWAY = 1 << 3 | 0b1100 << 9


def law_of(rule: str, torus: bool) -> int:
    """Birth, survival and topology in one number, which the kernel is compiled for."""
    parsed = parse_rule(rule)
    return parsed.birth | parsed.survival << 9 | TORUS * torus


class Shape(NamedTuple):
    rows: Word
    cols: Word
    everything: Word
    left: Word  # the cells of the first column
    right: Word  # and of the last


def shape_of(rows: int, cols: int) -> Shape:
    right = sum(1 << row * cols for row in range(rows))
    return Shape(*map(u64, (rows, cols, (1 << rows * cols) - 1, right << cols - 1, right)))


@inlined
def step(law: int, shape: Shape, x: Word) -> Word:
    """The next generation, by adding the neighbours of all cells at once."""
    one, cols = u64(1), shape.cols
    west, east = (x >> one) & ~shape.left, (x << one) & (shape.everything ^ shape.right)
    if law & TORUS:
        west |= (x & shape.right) << (cols - one)
        east |= (x & shape.left) >> (cols - one)
    low, high = west ^ east ^ x, majority(west, east, x)  # each row of three, as two bits
    low_n, low_s, high_n, high_s = low >> cols, low << cols, high >> cols, high << cols
    if law & TORUS:
        around = (shape.rows - one) * cols
        low_n, low_s = low_n | low << around, low_s | low >> around
        high_n, high_s = high_n | high << around, high_s | high >> around
    ones, carry = low_n ^ low_s ^ west ^ east, majority(low_n, low_s, west ^ east)
    pairs, quads = high_n ^ high_s ^ (west & east), majority(high_n, high_s, west & east)
    twos = pairs ^ carry
    if law & ~TORUS == CONWAY:
        return twos & ~quads & (ones | x) & shape.everything
    fours, eights = quads ^ (pairs & carry), quads & pairs & carry
    born, kept = among(law, ones, twos, fours, eights), among(law >> 9, ones, twos, fours, eights)
    return choose(x, born, kept) & shape.everything


@inlined
def majority(a: Word, b: Word, c: Word) -> Word:
    return (a & b) | (c & (a ^ b))


@inlined
def choose(bit: Word, when_clear: Word, when_set: Word) -> Word:
    return when_clear ^ (bit & (when_clear ^ when_set))


@inlined
def among(counts: int, ones: Word, twos: Word, fours: Word, eights: Word) -> Word:
    """The cells whose count is in the set. The set is a constant, so most of this folds away."""
    below = choose(twos, by_parity(counts, ones), by_parity(counts >> 2, ones))
    above = choose(twos, by_parity(counts >> 4, ones), by_parity(counts >> 6, ones))
    return choose(fours, below, above) ^ (eights & spread(counts ^ counts >> 8))


@inlined
def by_parity(counts: int, ones: Word) -> Word:
    return choose(ones, spread(counts), spread(counts >> 1))


@inlined
def spread(bit: int) -> Word:
    return ~u64(0) if bit & 1 else u64(0)


@inlined
def mirrored(shape: Shape, x: Word) -> Word:
    image = x & u64(0)
    for col in range(shape.cols):
        image = image << u64(1) | (x >> u64(col)) & shape.right
    return image


@inlined
def flipped(shape: Shape, x: Word) -> Word:
    image, row_mask = x & u64(0), (u64(1) << shape.cols) - u64(1)
    for row in range(shape.rows):
        image = image << shape.cols | (x >> u64(row) * shape.cols) & row_mask
    return image


@inlined
def transposed(shape: Shape, x: Word) -> Word:
    image = x & u64(0)
    for row in range(shape.rows):
        for col in range(shape.cols):
            cell = (x >> u64(row) * shape.cols + u64(col)) & u64(1)
            image |= cell << u64(col) * shape.rows + u64(row)
    return image


@inlined
def rolled_right(shape: Shape, x: Word) -> Word:
    return (x >> u64(1)) & ~shape.left | (x & shape.right) << (shape.cols - u64(1))


@inlined
def rolled_down(shape: Shape, x: Word) -> Word:
    return (x >> shape.cols | x << (shape.rows - u64(1)) * shape.cols) & shape.everything
