"""The order in which the full search puts boards.

A *strip* is the few rows along one side of the grid. The *flanks* are the left and right sides.

    S S S S S S     The top strip is marked S. A reflection puts the bottom strip in its place,
    S S S S S S     and a quarter turn the strip of a flank. On a torus, a translation can put
    . . . . . .     any rows there.
    . . . . . .
    . . . . . .

Every strip has a *rank*, which it shares with its reflections and translations. One board is
*lower* than another if its top strip has a lower rank. Boards with the same top strip are compared
by `board ^ usual`, where the *usual board* is what evolution most often puts under the strip of
rank 0. Under Life, that is nothing.

Any order gives a correct census. This one gives a fast one: the strips that evolution makes most
often rank lowest, so most boards soon turn into a lower one. The order also numbers the work units,
so it must be the same on every machine. It uses only integers and a fixed random stream.

An oblong can be searched in two *layouts*, with a short side or a long side on top. Each is given
as its (rows, cols), and the strips of both are ranked in one list.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from ...jit.compiling import inlined, kernel, scrambled, u64
from ...jit.slices import Words
from ...life.grid import World
from ..bitboard import Word, flipped, mirrored, rolled_right, shape_of, stepped
from ..cycles import subsets

Ranks = NDArray[np.int32]
"""The rank of every strip, indexed by the strip's cells as a number."""

Layout = tuple[int, int]

_GENERATIONS = 4
_COMMON = 32  # A strip counts as common if it is among this many of the commonest.


class StripClass(NamedTuple):
    """The strips that share a rank."""

    layout: int  # the index of the layout in which they lie on top
    strip: int  # the least of them as a number, which is the only one that is searched


def strip_depth(rows: int, cols: int) -> int:
    """The number of rows in a strip: two, or enough for about a dozen cells on a narrow grid."""
    return max(1, min(max(2, 12 // cols), rows // 2))


def rank_strips(world: World, layouts: list[Layout]) -> tuple[list[StripClass], list[Ranks]]:
    """All classes of strips in the order of their ranks, and the table of ranks for each layout."""
    least_images = [_least_images(world, rows, cols) for rows, cols in layouts]
    scored = [
        (-score, layout, strip)
        for layout, (rows, cols) in enumerate(layouts)
        for strip, score in _scores(world, rows, cols, least_images[layout])
    ]
    classes = [StripClass(layout, strip) for _, layout, strip in sorted(scored)]
    # Empty strips are the cheapest to look for, so if one is common, they all go first.
    if any(each.strip == 0 for each in classes[:_COMMON]):
        classes.sort(key=lambda each: each.strip != 0)
    ranks = [np.zeros(len(least), np.int32) for least in least_images]
    for rank, (layout, strip) in enumerate(classes):
        ranks[layout][strip] = rank
    return classes, [table[least] for table, least in zip(ranks, least_images, strict=True)]


def usual_board(world: World, rows: int, cols: int, strip: int) -> int:
    """The cells that evolution most often puts under this top strip.

    Each cell in turn takes its majority state among the sampled boards that match so far.
    """
    if strip == 0:  # The cells under an empty strip are taken to be empty too.
        return 0
    under = (rows - strip_depth(rows, cols)) * cols
    boards = np.concatenate([x[(x >> u64(under)) == strip] for x in _sample(world, rows, cols)])
    usual = 0
    for cell in reversed(range(under)):
        alive = (boards >> u64(cell)) & u64(1)
        majority = int(2 * alive.sum() > len(boards))
        usual |= majority << cell
        boards = boards[alive == majority]
    return usual


def _sample(world: World, rows: int, cols: int) -> Iterator[Word]:
    """The first few generations of some random boards. A longer search earns a larger sample."""
    count = 1 << min(max(rows * cols - 18, 13), 20)
    shape = shape_of(rows, cols)
    boards = np.random.PCG64(1).random_raw(count) & shape.everything
    for _ in range(_GENERATIONS):
        boards = stepped(world, shape, boards)
        yield boards


def _least_images(world: World, rows: int, cols: int) -> Word:
    """For each strip, the least strip that a symmetry of the grid can put in its place."""
    shape = shape_of(strip_depth(rows, cols), cols)
    strips = np.arange(int(shape.everything) + 1, dtype=np.uint64)
    images = [strips, mirrored(shape, strips)]
    if world.torus:
        images += [flipped(shape, image) for image in images]
        for _ in range(cols - 1):
            images += [rolled_right(shape, image) for image in images[-4:]]
    return np.min(images, axis=0).astype(np.intp)


def _scores(world: World, rows: int, cols: int, least: Word) -> list[tuple[int, int]]:
    """Each class's least strip and its score: how often it is seen, over the cost of searching it.

    The cost is the number of boards under the strip. That is inversely proportional to the number
    of strips, and is halved under a symmetric strip, where mirror images are pruned.
    """
    depth = strip_depth(rows, cols)
    counts = np.zeros(len(least), np.int64)
    for boards in _sample(world, rows, cols):
        tops = (boards >> u64((rows - depth) * cols)).astype(np.intp)
        counts += np.bincount(least[tops], minlength=len(least))
    strips = np.unique(least).astype(np.uint64)
    symmetric = mirrored(shape_of(depth, cols), strips) == strips
    scores = counts[strips] * len(least) * np.where(symmetric, 2, 1)
    return list(zip(strips.tolist(), scores.tolist(), strict=True))


# Tables that rule out a start by the few rows or columns along one of its other sides.
#
# A *band* is a strip together with the next rows inwards. Its *depth* counts them all.
#
#     . . . . . .     This bottom band has depth 4, and S marks its strip. The band alone decides
#     B B B B B B     three of its rows after one generation, and the strip after two. As a number,
#     B B B B B B     it is the low bits of the board, so the row by the wall is least significant.
#     S S S S S S     A band of columns along a flank is the same, turned.
#     S S S S S S
#
# A table gives the lowest rank that a band's strip takes in the generations that the band decides.
# Any side can be turned to the top, so a start whose top strip ranks higher is not the least board
# of a cycle. To fit in a byte, the entry is a `coarse_rank`. It is 0, which rules out every start,
# if the band cannot be on a cycle at all.


Bytes = NDArray[np.uint8]

PADDING = 64
"""The spare bytes at the end of a table, because the kernel reads whole vectors."""

_PAST_GENERATIONS = 3
_CHUNK = 4096  # This many bands stay in the cache together.
_SHARES = 8


@inlined
def coarse_rank(rank: Any) -> Any:
    """A rank squeezed into 1 to 255. Low ranks stay distinct, and high ones are merged.

    It never falls as the rank rises, so a strictly lower coarse rank proves a lower rank.
    """
    return np.minimum(np.minimum(rank, np.floor(np.sqrt(32.0 * rank))) + 1, 255)


def band_table(world: World, cols: int, strip_depth: int, depth: int, ranks: Ranks) -> Bytes:
    """The entry of every band of this depth on a bounded grid, built up a row at a time."""
    strips = np.arange(len(ranks), dtype=np.uint64)
    by_strip = coarse_rank(ranks[flipped(shape_of(strip_depth, cols), strips)]).astype(np.uint8)
    table = np.concatenate([by_strip, np.zeros(PADDING, np.uint8)])
    if depth == strip_depth:
        return table
    middles = _middle_rows(world, cols)
    for rows in range(strip_depth + 1, depth + 1):
        # A band is split into its innermost row and its *outer* rows. The outer rows alone decide
        # the next generation of all but the two innermost.
        outers = np.arange(1 << ((rows - 1) * cols), dtype=np.uint64)
        decided_cells = u64((1 << ((rows - 2) * cols)) - 1)
        decided = stepped(world, shape_of(rows, cols), outers) & decided_cells
        possible = _all_bands(len(outers), cols)
        if rows == depth:
            possible = _descendants(possible, decided, middles, cols, rows)
        deeper = np.zeros((1 << (rows * cols)) + PADDING, np.uint8)  # NumPy asks for huge pages.
        _in_shares(
            partial(_deepen, deeper, table, by_strip, possible, decided, middles, cols, rows)
        )
        table = deeper
    return table


def torus_band_table(world: World, cols: int, ranks: Ranks) -> Bytes:
    """The entry of every band of four rows on a torus, where any strip can be moved to the top.

    It is the lowest of the band's three strips, and of the middle one a generation later.
    """
    count = 1 << cols
    by_strip = coarse_rank(ranks).astype(np.uint8).reshape(count, count)
    middles = _middle_rows(world, cols)[: count**3].reshape(count, count, count)
    by_last_three_rows = np.minimum(by_strip[:, :, None], by_strip)
    table = np.zeros(count**4 + PADDING, np.uint8)
    for top, bands in enumerate(table[:-PADDING].reshape(count, count, count, count)):
        later_strips = (middles[top, :, :, None].astype(np.uint16) << cols) | middles
        by_strip.take(later_strips, out=bands, mode="clip")
        np.minimum(bands, by_last_three_rows, out=bands)
        np.minimum(bands, by_strip[top, :, None, None], out=bands)
    return table


def _middle_rows(world: World, cols: int) -> Bytes:
    """For any three rows, what the middle one becomes."""
    pairs = np.arange(1 << (2 * cols), dtype=np.uint64)
    shape, row_mask = shape_of(3, cols), u64((1 << cols) - 1)
    later = (stepped(world, shape, pairs | u64(top << (2 * cols))) for top in range(1 << cols))
    return np.concatenate([((x >> u64(cols)) & row_mask).astype(np.uint8) for x in later])


def _all_bands(outers: int, cols: int) -> Words:
    """A set of bands is indexed by the outer rows, and has a bit for each innermost row."""
    bits = 1 << cols
    return np.full((outers, max(1, bits // 64)), u64((1 << min(bits, 64)) - 1))


def _descendants(bands: Words, decided: Words, middles: Bytes, cols: int, rows: int) -> Words:
    """The set of bands that can follow one of this set some generations on, whatever lies further
    in. A band on a cycle has a past of any length, so it is never lost."""
    row_count, words = 1 << cols, bands.shape[1]
    decided_bits = (rows - 2) * cols
    # These tables have the inner row last: a stride of a power of two would defeat the cache.
    by_pair = middles.reshape(row_count, -1).T.copy()
    # For each pair of rows, the set of all that its inner row can become: [word, outer, inner].
    outcomes = np.zeros((words, row_count, row_count), np.uint64)
    for inner, later in enumerate(np.split(by_pair, row_count)):
        bits = u64(1) << (later & 63)
        for word in range(words):
            outcomes[word, :, inner] = np.bitwise_or.reduce(bits, axis=1, where=later >> 6 == word)
    for _ in range(_PAST_GENERATIONS):
        after = np.zeros((1 << decided_bits, words, row_count), np.uint64)
        _in_shares(
            partial(_add_successors, bands, decided, by_pair, outcomes, after, cols, decided_bits)
        )
        bands = after.transpose(2, 0, 1).copy().reshape(bands.shape)
    return bands


@kernel("the tables of the full search")
def _add_successors(
    bands: Words,
    decided: Words,
    by_pair: Bytes,
    outcomes: Words,
    after: Words,
    cols: int,
    decided_bits: int,
    share: int,
) -> None:
    """Fill a share of `after`: [decided rows, word of the set, second innermost row].

    `by_pair[pair, row]` is what the inner row of a pair becomes, with `row` further in.
    """
    # A band decides all of its successor but the innermost row, which is any of the outcomes.
    for outer in range(len(bands)):
        if (scrambled(decided[outer]) >> u64(32)) % u64(_SHARES) != u64(share):
            continue
        pair = (outer << cols) >> decided_bits  # the two inner ones; a row beyond the wall is dead
        for word in range(bands.shape[1]):
            innermost = outcomes[word, pair >> cols]
            into = after[decided[outer], word]
            for part in range(bands.shape[1]):
                rows = bands[outer, part]
                while rows:
                    row = u64(64 * part) + trailing_zeros(rows)
                    rows &= rows - u64(1)
                    into[by_pair[pair, row]] |= innermost[row]


@kernel("the tables of the full search")
def _deepen(
    deeper: Bytes,
    shallower: Bytes,
    by_strip: Bytes,
    possible: Words,
    decided: Words,
    middles: Bytes,
    cols: int,
    rows: int,
    share: int,
) -> None:
    """Fill a share of the table for bands of `rows` rows, from the table for one row fewer.

    A band decides a shallower band a generation later. Its entry is the lower of that band's and
    its own strip's, or 0 if it is not in the set `possible`.
    """
    count, decided_bits = len(decided), u64((rows - 2) * cols)
    for first in range(share * _CHUNK, count, _SHARES * _CHUNK):
        for row in range(u64(1 << cols)):
            for outer in range(u64(first), u64(min(first + _CHUNK, count))):
                middle = middles[(row << u64(2 * cols)) | ((outer << u64(cols)) >> decided_bits)]
                later = shallower[decided[outer] | (u64(middle) << decided_bits)]
                lowest = min(later, by_strip[outer & u64(len(by_strip) - 1)])
                has_past = (possible[outer, row >> u64(6)] >> (row & u64(63))) & u64(1)
                # This multiplies because a branch would be hard to predict.
                deeper[row * u64(count) + outer] = lowest * has_past


def flank_table(table: Bytes, rows: int, depth: int) -> Bytes:
    """A table of bands, indexed again for bands of columns on a grid with so many rows.

    A row's *segment* is its cells within the band, with the cell by the wall least significant.
    The index is the segments of all rows, the last row's lowest. So the entries for all choices
    of a last row lie together.
    """
    bits = [(bit % depth) * rows + bit // depth for bit in range(rows * depth)]
    low, high = subsets(bits[: len(bits) // 2]), subsets(bits[len(bits) // 2 :])
    turned = np.zeros(len(table), np.uint8)

    def fill(share: int) -> None:
        for n in range(share, len(high), _SHARES):
            table.take(low + high[n], out=turned[n * len(low) : (n + 1) * len(low)], mode="clip")

    _in_shares(fill)
    return turned


def _in_shares(fill: Callable[[int], None]) -> None:
    """Fill a table on several threads. On one, it would take as long as a GPU's search."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _SHARES)) as pool:
        list(pool.map(fill, range(_SHARES)))


def row_segments(cols: int, depth: int, torus: bool) -> Bytes:
    """The segment of any row in each band of columns: [band, row].

    A bounded grid has a left band and a right one. On a torus, one begins at every column.
    """
    rows, mask = np.arange(1 << cols), (1 << depth) - 1
    if torus:
        twice = (rows << cols) | rows
        return np.array([(twice >> n) & mask for n in range(cols)], np.uint8)
    left = sum(((rows >> (cols - 1 - n)) & 1) << n for n in range(depth))
    return np.array([left, rows & mask], np.uint8)


def rows_by_segments(segments: Bytes) -> Words:
    """A look-up from a set of up to 16 segments to the set of rows that have one of them.

    It takes a byte of the first set at a time: [band, which byte, its value, word of the result].
    """
    chosen = np.zeros((len(segments), 2, 256, 256), bool)
    for band, byte in np.ndindex(len(segments), 2):
        sets = np.arange(256)[:, None] << (8 * byte)
        chosen[band, byte, :, : segments.shape[1]] = (sets >> segments[band]) & 1
    return np.packbits(chosen, axis=-1, bitorder="little").view(np.uint64)
