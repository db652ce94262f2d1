"""The second stage: finishing a board with only those last rows that its other strips allow.

Any side can be turned to the top, and on a torus any strip can be moved there. So a band whose
level is below the start's rank rules the start out. A set of last rows is a few words of bits.
"""

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import i64, inlined, u64
from ...jit.lanes import (
    WIDTH,
    at_least_16,
    at_least_64,
    compress_store_numbers,
    load,
    prefetch,
    store,
)
from ...jit.slices import Words
from ...life.grid import World
from ..bitboard import Word, below, flipped
from .bands import level
from .tables import BATCH, Tables

_WORDS = 4  # to a set of last rows
_AHEAD = 8  # prefixes whose bands are on their way from memory


@inlined
def flank_index(tables: Tables, flank: int, prefix: Word, rows: int) -> Word:
    """Where the top `rows` rows of a band of columns lead in the table of levels."""
    index, row_cells = u64(0), u64(tables.pieces.shape[1] - 1)
    for row in range(1, rows + 1):
        piece = tables.pieces[flank, prefix >> below(tables.shape, row) & row_cells]
        index = (index | u64(piece)) << tables.flank_reach
    return index


@inlined
def keep_by_flanks(
    world: World, tables: Tables, rank: int, prefixes: Words, count: int, sets: Words, work: Words
) -> int:
    """Keep the sibling prefixes that the bands of columns leave a last row: how many.

    The last rows of each go into `sets`.
    """
    shape, reach, rows_with = tables.shape, tables.flank_reach, tables.rows_with_pieces
    choices, needed = u64(1) << below(shape, tables.cuts[-2]), np.uint8(level(rank))
    possible, words = ~u64(0) >> u64(64) - min(choices, u64(64)), (choices + u64(63)) >> u64(6)
    if not reach:
        sets[: count * _WORDS] = possible
        return count
    flanks, above, pieces = shape.cols if world.torus else u64(2), work[:8], work[8:]
    for flank in range(flanks):
        above[flank] = flank_index(tables, flank, prefixes[0], tables.cuts[-2] - 1)
    kept = u64(0)
    for prefix in prefixes[:count]:
        row, some = prefix >> shape.cols & choices - u64(1), u64(0)
        for flank in range(flanks):
            index = (above[flank] | tables.pieces[flank, row]) << reach
            pieces[flank] = at_least_16(tables.flank_levels, index, needed)
        for word in range(words):
            allowed = possible
            for flank in range(flanks):
                low, high = pieces[flank] & u64(255), pieces[flank] >> u64(8)
                allowed &= rows_with[flank, 0, low, word] | rows_with[flank, 1, high, word]
            sets[kept * u64(_WORDS) + word], some = allowed, some | allowed
        prefixes[kept], kept = prefix, kept + u64(some != 0)
    return i64(kept)


@inlined
def complete(
    world: World,
    tables: Tables,
    rank: int,
    prefixes: Words,
    sets: Words,
    first: int,
    count: int,
    starts: Words,
    size: int,
    endings: NDArray[np.uint16],
) -> tuple[int, int]:
    """Append the ways to finish sibling prefixes until the batch is full: the next one, the size.

    The bottom band must allow each last row, and on a torus so must the band across the seam.
    """
    shape, levels, band, needed = tables.shape, tables.band_levels, tables.band, level(rank)
    words = ((u64(1) << below(shape, tables.cuts[-2])) + u64(63)) >> u64(6)
    across_seam = flipped(shape, prefixes[first]) << shape.cols if world.torus else u64(0)
    shared, ended = prefixes[first] >> u64(16) << u64(16), 0  # siblings differ in the low 16 bits
    while first < count and size + ended < BATCH:
        prefix, later = prefixes[u64(first)], prefixes[u64(first + _AHEAD)]
        for word in range(words):
            row, allowed = u64(word) << u64(6), sets[u64(first * _WORDS) + word]
            prefetch(levels, (later | row) & band)
            allowed &= at_least_64(levels, (prefix | row) & band, np.uint8(needed))
            if world.torus:
                allowed &= at_least_64(levels, (across_seam | row) & band, np.uint8(needed))
            ended = compress_store_numbers(endings, ended, prefix | row, allowed)
            ended = compress_store_numbers(
                endings, ended, (prefix | row) + u64(32), allowed >> u64(32)
            )
        first += 1
    for i in range(0, ended, WIDTH):
        store(starts, size + i, load(endings, i) | shared)
    return first, size + ended
