"""A board as one word: rows from the top, the top left cell most significant.

These functions run inside the kernel and, on arrays of boards, in NumPy.
"""

from collections.abc import Sequence
from functools import partial, reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np

from ..jit.circuits import circuit, diagram_for, gate
from ..jit.compiling import inner, u64
from ..jit.diagrams import through
from ..jit.slices import choose
from ..life.grid import World
from ..life.rule import LIFE, Rule
from .decisions import decisions_of

Word = Any
"""A `uint64`, or an array of them."""

Line = Sequence[Word]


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
    """The next generation, for all cells at once."""
    cols, everything = shape.cols, shape.everything
    west, east = x >> 1 & (everything ^ shape.left), x << 1 & (everything ^ shape.right)
    if world.torus:
        west = gate(choose, shape.left, west, x << cols - 1)
        east = gate(choose, shape.right, east, x >> cols - 1)
    own = line_of(world, (west, x, east))
    above, under = [row >> cols for row in own], [row << cols for row in own]
    if world.torus:
        around = (shape.rows - 1) * cols
        above = [most | row << around for most, row in zip(above, own, strict=True)]
        under = [most | row >> around for most, row in zip(under, own, strict=True)]
    return next_state(world, above, own, under, x) & everything


@circuit
def line_of(world: World, cells: Line) -> Line:
    """Three cells in a line. If only counts matter, the two bits of their sum replace its ends."""
    if not world.rule.counts:
        return cells
    low, high = add(*cells)
    return low, cells[1], high


@circuit
def next_state(world: World, before: Line, own: Line, after: Line, x: Word) -> Word:
    """Of the cell `x`, from the three lines of its square."""
    if not (counts := world.rule.counts):
        return _decided(world.rule, [*before, *own, *after], by_wall=False)
    ones, carry = add(before[0], after[0], own[0])
    twos, fours = add(before[2], after[2], own[2])
    if world.rule == LIFE:  # a shorter circuit for a total of 3, or of 4 with the cell alive
        one_or_four = gate(partial(_pairs_among, 1 << 2 | 1 << 8), carry, twos, fours)  # pairs
        even_and_alive = gate(lambda c, t, x: ~(c ^ t) & x, carry, twos, x)
        return gate(lambda o, p, a: ~(o ^ p) & (o ^ a), ones, one_or_four, even_and_alive)

    def among(totals: int) -> Word:
        """The cells whose square's total, ones + 2 × (carry + twos) + 4 × fours, is in the set."""
        even, odd = (gate(partial(_pairs_among, totals >> n), carry, twos, fours) for n in (0, 1))
        return gate(choose, ones, even, odd)

    birth, survival = counts
    return gate(choose, x, among(birth), among(survival << 1))


@circuit
def next_state_by_wall(world: World, before: Line, own: Line, after: Line, x: Word) -> Word:
    """The same where the first cell of each line is dead, which leaves far fewer decisions."""
    if world.rule.counts:
        return next_state(world, before, own, after, x)
    return _decided(world.rule, [*before, *own, *after], by_wall=True)


def _decided(rule: Rule, square: list[Word], by_wall: bool) -> Word:
    dead = square[4] ^ square[4]
    values = [dead, ~dead, *square]
    for inputs, table in decisions_of(rule, diagram_for(dead), by_wall):
        function, words = partial(through, table), [values[n] for n in inputs]
        has_three = len({*inputs} - {0, 1}) == 3  # with fewer, an operator spares a copy
        values.append(gate(function, *words) if has_three else function(*words))
    return values[-1]


def stepped(world: World, shape: Shape, boards: Word) -> Word:
    """`step` for a large array, in pieces that stay in the cache."""
    pieces = np.array_split(boards, len(boards) // 8192 + 1)
    return np.concatenate([step(world, shape, u64(piece)) for piece in pieces])


def add(a: Word, b: Word, c: Word) -> tuple[Word, Word]:
    ones = gate(lambda a, b, c: a ^ b ^ c, a, b, c)
    return ones, gate(lambda a, b, c: a & b | c & (a ^ b), a, b, c)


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
