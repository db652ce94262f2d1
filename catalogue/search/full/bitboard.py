"""A board as one word: rows from the top, the top left cell most significant.

These functions run inside the kernel and, on arrays of boards, in NumPy.
"""

from functools import partial, reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np

from ...jit.circuits import circuit, gate
from ...jit.compiling import inner, u64
from ...life.grid import World
from ...life.rule import LIFE
from ..decisions import decisions_of

Word = Any
"""A `uint64`, or an array of them."""


class Shape(NamedTuple):
    rows: Word
    cols: Word
    everything: Word
    left: Word  # the cells of the first column
    right: Word  # and of the last


def shape_of(rows: int, cols: int) -> Shape:
    right = sum(1 << row * cols for row in range(rows))
    return Shape(*map(u64, (rows, cols, (1 << rows * cols) - 1, right << cols - 1, right)))


@circuit
def step(world: World, shape: Shape, x: Word) -> Word:
    """The next generation, for all cells at once: by adding up their squares where that decides."""
    cols, everything = shape.cols, shape.everything
    west, east = x >> 1 & (everything ^ shape.left), x << 1 & (everything ^ shape.right)
    if world.torus:
        west = gate(choose, west, x << cols - 1, shape.left)
        east = gate(choose, east, x >> cols - 1, shape.right)

    def with_rows_beside(row: Word, own: Word) -> tuple[Word, Word, Word]:
        if not world.torus:
            return row >> cols, row << cols, own
        around = (shape.rows - 1) * cols
        return row >> cols | row << around, row << cols | row >> around, own

    if not (counts := world.rule.counts):
        above, under, _ = zip(*(with_rows_beside(row, row) for row in (west, x, east)), strict=True)
        values = [x ^ x, ~(x ^ x), *above, west, x, east, *under]
        for bit, when_clear, when_set in decisions_of(world.rule):
            values.append(gate(choose, values[when_clear], values[when_set], values[bit]))
        return values[-1] & everything
    low, high = add(west, east, x)  # each row of three, as two bits
    if world.rule == LIFE:  # the eight neighbours alone make a shorter circuit for this rule
        ones, carry = add(*with_rows_beside(low, west ^ east))
        twos, fours = add(*with_rows_beside(high, west & east))
        two_or_three = gate(lambda c, t, f: (c ^ t) & ~f, carry, twos, fours)
        return two_or_three & gate(lambda o, x, e: (o | x) & e, ones, x, everything)
    ones, carry = add(*with_rows_beside(low, low))
    twos, fours = add(*with_rows_beside(high, high))

    def among(totals: int) -> Word:
        """The cells whose square's total, ones + 2 × (carry + twos) + 4 × fours, is in the set."""
        even, odd = (gate(partial(_pairs_among, totals >> n), carry, twos, fours) for n in (0, 1))
        return gate(choose, even, odd, ones)

    birth, survival = counts
    return gate(choose, among(birth), among(survival << 1), x) & everything


def stepped(world: World, shape: Shape, boards: Word) -> Word:
    """`step` for a large array, in pieces that stay in the cache."""
    pieces = np.array_split(boards, len(boards) // 8192 + 1)
    return np.concatenate([step(world, shape, u64(piece)) for piece in pieces])


def add(a: Word, b: Word, c: Word) -> tuple[Word, Word]:
    ones = gate(lambda a, b, c: a ^ b ^ c, a, b, c)
    return ones, gate(lambda a, b, c: a & b | c & (a ^ b), a, b, c)


def choose(when_clear: Word, when_set: Word, bit: Word) -> Word:
    return when_clear ^ (bit & (when_clear ^ when_set))


def _pairs_among(totals: int, carry: Word, twos: Word, fours: Word) -> Word:
    none, one, two = ~(carry | twos), carry ^ twos, carry & twos
    cases = (none & ~fours, one & ~fours, none & fours | two & ~fours, one & fours, two & fours)
    return reduce(
        or_, (case for pairs, case in enumerate(cases) if totals >> 2 * pairs & 1), one & two
    )


@inner
def below(shape: Shape, rows: int) -> Word:
    """The number of cells under the top `rows` rows."""
    return (shape.rows - u64(rows)) * shape.cols


@inner
def mirrored(shape: Shape, x: Word) -> Word:
    image = x & u64(0)
    for col in range(shape.cols):
        image = image << u64(1) | (x >> u64(col)) & shape.right
    return image


@inner
def flipped(shape: Shape, x: Word) -> Word:
    image, row_mask = x & u64(0), (u64(1) << shape.cols) - u64(1)
    for row in range(shape.rows):
        image = image << shape.cols | (x >> u64(row) * shape.cols) & row_mask
    return image


@inner
def transposed(shape: Shape, x: Word) -> Word:
    image = x & u64(0)
    for row in range(shape.rows):
        for col in range(shape.cols):
            cell = (x >> u64(row) * shape.cols + u64(col)) & u64(1)
            image |= cell << u64(col) * shape.rows + u64(row)
    return image


@inner
def rolled_right(shape: Shape, x: Word) -> Word:
    return (x >> u64(1)) & ~shape.left | (x & shape.right) << (shape.cols - u64(1))


@inner
def rolled_down(shape: Shape, x: Word) -> Word:
    return (x >> shape.cols | x << (shape.rows - u64(1)) * shape.cols) & shape.everything
