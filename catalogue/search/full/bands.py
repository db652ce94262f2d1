"""Tables that rule a start out by the few rows along one of its other sides.

A *band* is the `reach` rows next to a wall, the outermost least significant. A table gives the
lowest rank that its strip takes in the generations that the band alone decides, as a one-byte
`level`. It gives 0, below every level, if the band cannot be on a cycle at all.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from ...jit.compiling import inlined, kernel, u64
from ...jit.slices import Words
from ...life.grid import World
from ..bitboard import flipped, shape_of, stepped
from ..boards import subsets
from .ranking import Ranks

Bytes = NDArray[np.uint8]

SPARE = 64  # the kernel reads whole vectors
_PASSES = 3
_PIECE = 4096  # bands that stay in the cache together


@inlined
def level(rank: Any) -> Any:
    """From 1 to 255, never falling as the rank rises: exact for low ranks, coarse for high."""
    return np.minimum(np.minimum(rank, np.floor(np.sqrt(32.0 * rank))) + 1, 255)


def band_table(world: World, length: int, depth: int, reach: int, ranks: Ranks) -> Bytes:
    """The level of every band of `reach` rows, from the ranks of the strips of `depth` rows."""
    strips = np.arange(len(ranks), dtype=np.uint64)
    own = level(ranks[flipped(shape_of(depth, length), strips)]).astype(np.uint8)
    levels = np.concatenate([own, np.zeros(SPARE, np.uint8)])
    middles = _middle_rows(world, length) if reach > depth else levels
    for rows in range(depth + 1, reach + 1):
        shorter = np.arange(1 << (rows - 1) * length, dtype=np.uint64)
        decided = stepped(world, shape_of(rows, length), shorter) & u64(
            (1 << (rows - 2) * length) - 1
        )
        pasts = np.full(
            (len(shorter), max(1, (1 << length) // 64)), u64((1 << min(1 << length, 64)) - 1)
        )
        for _ in range(_PASSES if rows == reach else 0):
            pasts = _successors(pasts, decided, middles, length, rows)
        deeper = np.zeros((1 << rows * length) + SPARE, np.uint8)  # NumPy asks for huge pages
        _deepen(deeper, levels, own, pasts, decided, middles, length, rows)
        levels = deeper
    return levels


def ring_table(world: World, length: int, ranks: Ranks) -> Bytes:
    """The same for bands of four rows of a torus: their three strips, and the one that follows."""
    count = 1 << length
    own = level(ranks).astype(np.uint8).reshape(count, count)
    middles = _middle_rows(world, length)[: count**3].reshape(count, count, count)
    under = np.minimum(own[:, :, None], own)
    table = np.zeros(count**4 + SPARE, np.uint8)
    for top, bands in enumerate(table[:-SPARE].reshape(count, *under.shape)):
        later = middles[top, :, :, None].astype(np.uint16) << length | middles
        own.take(later, out=bands, mode="clip")
        np.minimum(bands, under, out=bands)
        np.minimum(bands, own[top, :, None, None], out=bands)
    return table


def _middle_rows(world: World, length: int) -> Bytes:
    """The next state of the middle one of any three rows."""
    pairs, shape = np.arange(1 << 2 * length, dtype=np.uint64), shape_of(3, length)
    later = (stepped(world, shape, pairs | u64(row << 2 * length)) for row in range(1 << length))
    return np.concatenate(
        [(x >> u64(length) & u64((1 << length) - 1)).astype(np.uint8) for x in later]
    )


def _successors(bands: Words, decided: Words, middles: Bytes, length: int, rows: int) -> Words:
    """The bands that can follow one of these, whatever lies further in.

    A set of bands is indexed by all rows but the innermost, and has a bit for each innermost row.
    A band on a cycle has a past of any length, so it is in the set after any number of passes.
    """
    row_count, words, shift = 1 << length, bands.shape[1], (rows - 2) * length
    # These tables have the inner row last: a stride of a power of two would defeat the cache.
    by_pair = middles.reshape(row_count, -1).T.copy()
    next_rows = np.zeros((words, row_count, row_count), np.uint64)
    after = np.zeros((1 << shift, words, row_count), np.uint64)
    _follow(bands, decided, by_pair, next_rows, after, length, shift)
    return after.transpose(2, 0, 1).copy().reshape(bands.shape)


@kernel("the tables of the full search")
def _follow(
    bands: Words,
    decided: Words,
    by_pair: Bytes,
    next_rows: Words,
    after: Words,
    length: int,
    shift: int,
) -> None:
    row_count = 1 << length
    for pair in range(len(by_pair)):
        for row in range(row_count):
            middle = by_pair[pair, row]
            next_rows[middle >> 6, pair & row_count - 1, pair >> length] |= u64(1) << u64(
                middle & 63
            )
    for outer in range(len(bands)):
        pair = (outer << length) >> shift  # its two inner rows, dead beyond the wall
        for word in range(bands.shape[1]):
            nexts, into = next_rows[word, pair >> length], after[decided[outer], word]
            for part in range(bands.shape[1]):
                rows = bands[outer, part]
                while rows:
                    row, rows = u64(64 * part) + trailing_zeros(rows), rows & rows - u64(1)
                    into[by_pair[pair, row]] |= nexts[row]


@kernel("the tables of the full search")
def _deepen(
    deeper: Bytes,
    levels: Bytes,
    own: Bytes,
    pasts: Words,
    decided: Words,
    middles: Bytes,
    length: int,
    rows: int,
) -> None:
    """A band's level is the lower of its strip's and that of what it decides next."""
    count, shift = len(decided), u64((rows - 2) * length)
    for first in range(0, count, _PIECE):
        for row in range(u64(1 << length)):
            for outer in range(u64(first), u64(min(first + _PIECE, count))):
                middle = middles[row << u64(2 * length) | (outer << u64(length)) >> shift]
                later = levels[decided[outer] | u64(middle) << shift]
                has_past = pasts[outer, row >> u64(6)] >> (row & u64(63)) & u64(1)
                lowest = min(later, own[outer & u64(len(own) - 1)])
                deeper[row * u64(count) + outer] = lowest * has_past


def flank_table(levels: Bytes, length: int, reach: int) -> Bytes:
    """The same levels for a band of columns: indexed by its piece of each row, the last lowest."""
    bits = [(bit % reach) * length + bit // reach for bit in range(length * reach)]
    low, high = subsets(bits[: len(bits) // 2]), subsets(bits[len(bits) // 2 :])
    table = np.zeros(len(levels), np.uint8)
    for n, first in enumerate(high):
        levels.take(low + first, out=table[n * len(low) : (n + 1) * len(low)], mode="clip")
    return table


def flank_pieces(cols: int, reach: int, torus: bool) -> Bytes:
    """Each row's piece of each band of columns: on a torus all, or else the left and the right."""
    rows = np.arange(1 << cols)
    left = sum((rows >> cols - 1 - n & 1) << n for n in range(reach))
    rolled = [(rows << cols | rows) >> n & (1 << reach) - 1 for n in range(cols)]
    return np.array(rolled if torus else [left, rolled[0]], np.uint8)


def rows_with_pieces(pieces: Bytes) -> Words:
    """From a set of pieces to the set of rows that have one: [side, byte, its value, word]."""
    chosen = np.zeros((len(pieces), 2, 256, 256), bool)
    for side, byte in np.ndindex(len(pieces), 2):
        sets = np.arange(256)[:, None] << 8 * byte
        chosen[side, byte, :, : pieces.shape[1]] = sets >> pieces[side] & 1
    return np.packbits(chosen, axis=-1, bitorder="little").view(np.uint64)
