"""The states of a count, each as one word.

A *state* is the last two rows that have been filled in, and its *ways* are how many fillings of
the earlier rows lead to it. Its *key* has these fields, the most significant first:

    last row | start | digit | population of phase 1 | of phase 0 | changes | previous row

Those between the two rows are the *tag*. A field that a puzzle does not need has no bits.

- On a torus the last rows must lead back to the first two. `start` says which those were.
- A number of ways that is too large for a word is split among states that differ in `digit`.
- `changes` says whether the two phases differ anywhere, so that this is no still life.
"""

from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from ...jit.compiling import inlined, u64
from ...jit.slices import Words
from .puzzle import Puzzle

Word = Any
"""A `uint64`."""

START_BITS = 6
_MOST_ROW_BITS = 28  # With more, a carry would be too large for the next digit.
_EVEN_BITS = 0x5555_5555_5555_5555


class Layout(NamedTuple):
    """The sizes of a key's fields, and the lowest bit of each."""

    period: Word
    cols: Word
    torus: Word
    images: Word  # the symmetries of the puzzle, as `row_image` numbers them
    base_bits: Word  # The ways of a state are kept below 2 to this power.
    row_bits: Word
    population_bits: Word
    population_at: Word
    digit_at: Word
    start_at: Word
    last_at: Word


def layout_of(puzzle: Puzzle) -> Layout | None:
    """None if a key would not fit in a word."""
    period, cells = puzzle.period, puzzle.rows * puzzle.cols
    row_bits = period * puzzle.cols
    if row_bits > _MOST_ROW_BITS:
        return None
    # A sum of ways has a term for each previous row, and no key comes more than 16 times.
    base_bits = 64 - row_bits - 4
    population_bits = cells.bit_length() if puzzle.by_population else 0
    population_at = row_bits + period - 1
    digit_at = population_at + period * population_bits
    start_at = digit_at + (period * cells // base_bits + 1).bit_length()
    last_at = start_at + (START_BITS if puzzle.torus else 0)
    if last_at + row_bits > 64:
        return None
    symmetric = not puzzle.torus and np.array_equal(puzzle.demands, puzzle.demands[:, ::-1])
    return Layout(
        *map(u64, (period, puzzle.cols, puzzle.torus, 2 * period if symmetric else 1, base_bits)),
        *map(u64, (row_bits, population_bits, population_at, digit_at, start_at, last_at)),
    )


@inlined
def low_bits(word: Word, count: Word) -> Word:
    return word & ((u64(1) << count) - u64(1))


@inlined
def population_in(layout: Layout, key: Word, phase: Word) -> Word:
    first = layout.population_at + phase * layout.population_bits
    return low_bits(key >> first, layout.population_bits)


@inlined
def digit_in(layout: Layout, key: Word) -> Word:
    return low_bits(key, layout.start_at) >> layout.digit_at


@inlined
def changes_in(layout: Layout, row: Word) -> Word:
    """The field `changes`, in its place, if the phases of this row differ."""
    if layout.period == 2 and row != _swapped(row, 1, _EVEN_BITS):
        return u64(1) << layout.row_bits
    return u64(0)


@inlined
def populations_of(layout: Layout, row: Word) -> Word:
    """What this row adds to the fields of population, in their places."""
    added = u64(0)
    if layout.population_bits:
        for bit in range(layout.row_bits):
            first = layout.population_at + (u64(bit) % layout.period) * layout.population_bits
            added += ((row >> u64(bit)) & u64(1)) << first
    return added


@inlined
def row_image(layout: Layout, row: Word, image: Word) -> Word:
    """Image 1 has the bits reversed, which swaps both the sides and the phases.

    Image 2 has only the phases swapped, and image 3 is both. Each is its own inverse.
    """
    if image & u64(1):
        row = _swapped(_swapped(row, 1, _EVEN_BITS), 2, 0x3333_3333)
        row = _swapped(_swapped(row, 4, 0x0F0F_0F0F), 8, 0x00FF_00FF)
        row = _swapped(row, 16, 0x0000_FFFF) >> (u64(32) - layout.row_bits)
    if image & u64(2):
        row = _swapped(row, 1, _EVEN_BITS)
    return row


@inlined
def key_image(layout: Layout, key: Word, image: Word) -> Word:
    last, previous = key >> layout.last_at, low_bits(key, layout.row_bits)
    tag = low_bits(key, layout.last_at) ^ previous
    if layout.period == 2 and (image == 1 or image == 2):
        difference = population_in(layout, key, u64(0)) ^ population_in(layout, key, u64(1))
        tag ^= (difference | (difference << layout.population_bits)) << layout.population_at
    last, previous = row_image(layout, last, image), row_image(layout, previous, image)
    return (last << layout.last_at) | tag | previous


@inlined
def _swapped(word: Word, size: int, lower: int) -> Word:
    """Each field of `lower` changes places with the field of this size above it."""
    return ((word & u64(lower)) << u64(size)) | ((word >> u64(size)) & u64(lower))


# The *starts* of a count on a torus: its last row and its first, to which the rest must lead back.
#
# If every cell has the same demand, then a start has as many boards as its shifts, its mirror
# images and itself upside down. So only the least of those is tried, and it stands for all.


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
