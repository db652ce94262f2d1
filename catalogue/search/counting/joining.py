"""Joining the top of a board to its bottom.

The bottom is filled in upwards. So the two halves fit if the last row of each is the previous row
of the other, and then the boards that they make are the product of their ways.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...jit.compiling import inlined, kernel, u64
from ...jit.slices import Words
from .keys import Layout, Word, digit_in, key_image, low_bits, population_in, row_image
from .sweep import States

_HALF = 32  # A product of two words is added up in halves of words, so that no sum overflows.


class Joined(NamedTuple):
    boards: Counter[int]  # by least population, if that is wanted; once for each image
    densest: tuple[int, int] | None  # the keys of the two halves of one of the densest


def wanted_by(layout: Layout, bottoms: States) -> States:
    """A bin of the bottom half, in the order in which a sweep of the top makes the states that fit.

    A bottom stands for all its images, and those that keep its last row as it is belong here too.
    """
    keys, ways, last = [], [], bottoms.keys >> layout.last_at
    for image in map(u64, range(layout.images)):
        kept = row_image(layout, last, image) == last
        keys.append(key_image(layout, bottoms.keys[kept], image))
        ways.append(bottoms.ways[kept])
    wanted = States(_rows_first(layout, np.concatenate(keys)), np.concatenate(ways))
    return wanted.at(wanted.keys.argsort())


def join(layout: Layout, tops: Iterable[States], wanted: States, cells: int) -> Joined:
    """`tops` come straight from sweeping a bin."""
    populations = cells + 1 if layout.population_bits else 1
    digits = 2 << int(layout.start_at - layout.digit_at)
    sums = np.zeros((populations, digits, 4), np.uint64)
    examples = np.zeros((populations, 2), np.uint64)
    for some in tops:
        _multiply(layout, some, wanted, sums, examples)
    boards = Counter[int]()
    for population, digit, half in np.argwhere(sums).tolist():
        place = digit * int(layout.base_bits) + half * _HALF
        boards[population] += int(sums[population, digit, half]) << place
    return Joined(boards, tuple(examples[max(boards)].tolist()) if boards else None)


@inlined
def _rows_first(layout: Layout, key: Word) -> Word:
    """A key as its last row, its previous row from the first column on, and then its tag."""
    previous, tag = low_bits(key, layout.row_bits), low_bits(key, layout.last_at) >> layout.row_bits
    mirrored = row_image(layout, previous, u64(2) * layout.period - u64(1))
    last = key >> layout.last_at << layout.last_at
    return last | (mirrored << (layout.last_at - layout.row_bits)) | tag


@kernel("the counter")
def _multiply(layout: Layout, tops: States, bottoms: States, sums: Words, examples: Words) -> None:
    """Add the boards of each pair that fits to `sums[population, digit]`."""
    tag_bits, first = layout.last_at - layout.row_bits, 0
    unmatched = layout.start_at - layout.row_bits  # the low bits of a tag, which may differ
    for n in range(len(tops.keys)):
        top = tops.keys[n]
        previous = low_bits(top, layout.row_bits)
        rows = (previous << layout.last_at) | (top >> layout.last_at)
        wanted = _rows_first(layout, rows | (low_bits(top, layout.last_at) ^ previous)) >> unmatched
        while first < len(bottoms.keys) and bottoms.keys[first] >> unmatched < wanted:
            first += 1
        for found in range(first, len(bottoms.keys)):
            if bottoms.keys[found] >> unmatched != wanted:
                break
            bottom = rows | (low_bits(bottoms.keys[found], tag_bits) << layout.row_bits)
            _add(layout, top, bottom, tops.ways[n], bottoms.ways[found], sums, examples)


@inlined
def _add(
    layout: Layout, top: Word, bottom: Word, ways: Word, others: Word, sums: Words, examples: Words
) -> None:
    if layout.period == 2 and not ((top | bottom) >> layout.row_bits) & u64(1):
        return  # Nothing changes, so these are still lifes.
    population = ~u64(0)
    for phase in range(layout.period):
        both = population_in(layout, top, u64(phase)) + population_in(layout, bottom, u64(phase))
        population = min(population, both)
    examples[population, 0], examples[population, 1] = top, bottom
    digit = digit_in(layout, top) + digit_in(layout, bottom)
    for i in range(2):
        for j in range(2):
            product = _half(ways, i) * _half(others, j)
            sums[population, digit, i + j] += _half(product, 0)
            sums[population, digit, i + j + 1] += _half(product, 1)


@inlined
def _half(word: Word, which: int) -> Word:
    return low_bits(word >> u64(which * _HALF), u64(_HALF))
