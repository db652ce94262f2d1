"""The kernel of the full census.

Boards are ordered by the rank of their top strip, then by value (`ranking.py`). Among all phases
and symmetric images of a cycle one board is least, and finding that one is enough. So a *start*
is dropped as soon as any later board, under any symmetry, is shown to be lower. Nothing else is
ever dropped except starts that are shown not to recur. Four stages apply that, cheapest first:

1. `extend` chooses rows from the top and drops whole subtrees.
2. `complete` adds only those last rows that the other three sides allow.
3. `sift` steps the rest in flat batches, with vector instructions.
4. `period_if_least` settles the very few that remain, exactly.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...life.compiled.jit import inlined, kernel, u64
from ...life.compiled.vectors import LANES, append_chosen, at_least_16, at_least_64, keep_nonzero
from .bitboard import (
    TORUS,
    Shape,
    Word,
    flipped,
    mirrored,
    rolled_down,
    rolled_right,
    step,
    transposed,
)
from .floors import Bytes, Words, level

BATCH = 1024  # starts and their current boards together stay in the first-level cache
BLOCK = 32  # a batch is padded to whole blocks, so that no board is stepped alone
GROUP = 256  # the most ways to choose one group of rows
ROUNDS = 16
ROOM = 16 * GROUP + 64  # for a batch, or for the deepest stack; not a multiple of a page


class Stance(NamedTuple):
    """A grid standing one way up, with the tables of its sides."""

    shape: Shape
    cuts: NDArray[np.int64]  # the rows known at each level of the tree: the strip first, all last
    unit_level: int  # the level whose nodes are the work units
    ranks: NDArray[np.int32]  # of top strips
    floors: Bytes  # of bands along the bottom
    band: Word  # the cells of that band
    flank_ranks: NDArray[np.int32]  # of the top strips of the transposed board; may be empty
    flank_floors: Bytes  # of bands along the left or the right
    flank_reach: Word  # the columns in such a band; 0 when there is no table
    pieces: Bytes
    rows_with_pieces: Words
    sides: tuple[Word, Word, Word]  # the cells of the bottom, left and right strips


@inlined
def below(shape: Shape, rows: int) -> Word:
    """The number of cells under the top `rows` rows."""
    return (shape.rows - u64(rows)) * shape.cols


@inlined
def extend(
    law: int, stance: Stance, rank: int, prefix: Word, depth: int, starts: Words, boards: Words
) -> int:
    """Put into `starts` the children of `prefix` that their known rows do not rule out: how many.

    With k rows known, the top k - t are known after t generations; on a torus the top t are lost
    as well. A known strip of lower rank rules a child out, and on a torus any strip can be moved
    to the top. So does the start's own strip with lower rows under it.
    """
    shape, ranks, strip = stance.shape, stance.ranks, stance.cuts[0]
    known, added = stance.cuts[depth], stance.cuts[depth] - stance.cuts[depth - 1]
    count, free = 1 << added * np.int64(shape.cols), below(shape, known)
    strip_cells, least = u64(len(ranks) - 1), prefix >> below(shape, strip) << below(shape, strip)
    for i in range(count):
        starts[i] = boards[i] = prefix | u64(i) << free
    for time in range(known - strip + 1):
        first, last = (time if law & TORUS else 0), known - time - strip
        if last < first:
            break
        if time:
            unknown = (u64(1) << below(shape, known - time)) - u64(1)
            for i in range(count):
                x = boards[i] = step(law, shape, boards[i])
                if not law & TORUS:
                    starts[i] = u64(0) if (x >= least) & (x | unknown < starts[i]) else starts[i]
        for row in range(max(first, last - added + 1), (last if law & TORUS else 0) + 1):
            shift = below(shape, row + strip)
            for i in range(count):
                lower = ranks[boards[i] >> shift & strip_cells] < rank
                starts[i] = u64(0) if lower else starts[i]
    kept = 0
    if prefix == 0:  # rows that are all dead look like a dropped child, and are never ruled out
        kept = 1
    for i in range(kept, count):
        starts[kept] = starts[i]
        kept += starts[i] != 0
    return kept


@inlined
def flank_index(stance: Stance, side: int, prefix: Word, rows: int) -> Word:
    """Where the left or right band of the top `rows` rows leads in the table of floors."""
    index, row_cells = u64(0), u64(stance.pieces.shape[1] - 1)
    for row in range(1, rows + 1):
        piece = stance.pieces[side, prefix >> below(stance.shape, row) & row_cells]
        index = (index | u64(piece)) << stance.flank_reach
    return index


@inlined
def complete(
    stance: Stance, rank: int, prefixes: Words, first: int, count: int, starts: Words, size: int
) -> tuple[int, int]:
    """Append the ways to finish sibling prefixes until the batch is full: the next one, the size.

    A side can be turned to the top, so a band whose floor is below the start's rank rules it out.
    """
    shape, reach, rows_with, needed = (
        stance.shape,
        stance.flank_reach,
        stance.rows_with_pieces,
        level(rank),
    )
    choices = u64(1) << below(shape, stance.cuts[-2])
    possible = ~u64(0) >> u64(64) - min(choices, u64(64))
    above_left = above_right = left = right = u64(0)
    if reach:
        above_left = flank_index(stance, 0, prefixes[first], stance.cuts[-2] - 1)
        above_right = flank_index(stance, 1, prefixes[first], stance.cuts[-2] - 1)
    while first < count and size < BATCH:
        prefix, first = prefixes[u64(first)], first + 1
        if reach:
            row = prefix >> shape.cols & choices - u64(1)
            left, right = above_left | stance.pieces[0, row], above_right | stance.pieces[1, row]
            left = at_least_16(stance.flank_floors, left << reach, needed)
            right = at_least_16(stance.flank_floors, right << reach, needed)
        for word in range((choices + u64(63)) >> u64(6)):
            base = prefix | u64(word) << u64(6)
            allowed = possible & at_least_64(stance.floors, base & stance.band, needed)
            if reach:
                allowed &= (
                    rows_with[0, 0, left & u64(255), word] | rows_with[0, 1, left >> u64(8), word]
                )
                allowed &= (
                    rows_with[1, 0, right & u64(255), word] | rows_with[1, 1, right >> u64(8), word]
                )
            for lane in range(0, 64, LANES):
                size += append_chosen(starts, size, base + u64(lane), allowed >> u64(lane))
    return first, size


@inlined
def sift(law: int, stance: Stance, rank: int, starts: Words, boards: Words, size: int) -> int:
    """Step a batch four generations a round, and keep the starts still in doubt: how many.

    Empty strips rank lowest and need no table. A board that a round leaves unchanged has reached
    its cycle, and if it is not the start, the start is not on it.
    """
    shape, (bottom, left, right) = stance.shape, stance.sides
    if rank <= stance.ranks[0]:
        bottom = shape.everything
    if not len(stance.flank_ranks) or rank <= stance.flank_ranks[0]:
        left = right = shape.everything
    least_with_top = u64(1) << below(shape, stance.cuts[0])
    for i in range(size):
        boards[i] = starts[i]
    for _ in range(ROUNDS):
        padded = (size + BLOCK - 1) & -BLOCK
        for i in range(BLOCK):
            boards[u64(size + i)] = 0
        for i in range(padded):
            start = starts[i]
            before = x = boards[i]
            least, in_doubt = min(start, least_with_top), True
            for _ in range(2):
                x = step(law, shape, step(law, shape, x))
                in_doubt &= (x >= least) & (x & bottom != 0) & (x & left != 0) & (x & right != 0)
            boards[i] = x if in_doubt & ((x != before) | (x == start)) else u64(0)
        size = 0
        for i in range(0, padded, LANES):
            size += keep_nonzero(boards, starts, i, size)
        if not size:
            break
    return size


@inlined
def period_if_least(law: int, stance: Stance, rank: int, start: Word) -> int:
    """The period of the cycle whose least board is `start`; 0 if there is none."""
    shape, shift = stance.shape, below(stance.shape, stance.cuts[0])
    x, mark, period = step(law, shape, start), start, 1
    while x != start:  # Brent's method: the mark moves on at each power of two
        if x == mark or (stance.ranks[x >> shift], x) < (rank, start):
            return 0
        if period & (period - 1) == 0:
            mark = x
        x, period = step(law, shape, x), period + 1
    turned = Shape(shape.cols, shape.rows, shape.everything, u64(0), u64(0))
    for _ in range(period):
        if has_lower_image(law, shape, stance.ranks, x, rank, start):
            return 0
        if shape.rows == shape.cols:
            if has_lower_image(law, shape, stance.ranks, transposed(shape, x), rank, start):
                return 0
        elif len(stance.flank_ranks):  # such a side is on top in the other stance
            other = transposed(shape, x)
            for side in (other, flipped(turned, other)):
                if stance.flank_ranks[side >> below(turned, 2)] < rank:
                    return 0
        x = step(law, shape, x)
    return period


@inlined
def has_lower_image(
    law: int, shape: Shape, ranks: NDArray[np.int32], x: Word, rank: int, start: Word
) -> bool:
    """Whether a reflection of `x`, or on a torus a translation of one, is lower than the start."""
    per_strip = shape.everything // u64(len(ranks)) + u64(1)
    upside_down = flipped(shape, x)
    for image in (x, mirrored(shape, x), upside_down, mirrored(shape, upside_down)):
        for _ in range(shape.rows if law & TORUS else u64(1)):
            its_rank = ranks[image // per_strip]
            if its_rank < rank:
                return True
            for _ in range(shape.cols if law & TORUS else u64(1)):
                if its_rank == rank and image < start:
                    return True
                image = rolled_right(shape, image)
            image = rolled_down(shape, image)
    return False


@inlined
def search(
    law: int,
    stance: Stance,
    rank: int,
    strip: int,
    first: int,
    end: int,
    effort: int,
    found: Words,
    work: Words,
) -> tuple[int, int, int]:
    """Search the units `first` to `end` under one strip, depth first, until the effort is spent.

    Returns the first unit not searched, the number of rows put into `found` (a least board and
    its period each), and the number of starts that were stepped.
    """
    shape, cuts = stance.shape, stance.cuts
    root, unit_bits = u64(strip) << below(shape, cuts[0]), below(shape, cuts[stance.unit_level])
    symmetric, leaves = mirrored(shape, root) == root, len(cuts) - 2
    starts, boards, children, stepped, stack, depths = (
        work[0],
        work[1],
        work[2],
        work[3],
        work[4],
        work[5],
    )
    stack[0], depths[0], height = root, 0, 1
    size = count = survivors = taken = total = 0
    while True:
        finished = not height and taken == count
        if size >= BATCH or finished:
            survivors, effort = survivors + size, effort - size
            for i in range(sift(law, stance, rank, starts, boards, size)):
                period = period_if_least(law, stance, rank, starts[i])
                found[total, 0], found[total, 1] = starts[i], period
                total, effort = total + (period > 0), effort - 64 - 1024 * period
            size = 0
        if finished:
            return end, total, survivors
        if taken < count:
            taken, size = complete(stance, rank, children, taken, count, starts, size)
            continue
        height -= 1
        prefix, depth = stack[height], np.int64(depths[height])
        unit = np.int64((prefix - root) >> unit_bits)
        if depth <= stance.unit_level:
            if unit >= end or (unit > first and effort <= 0):
                end, height = min(end, unit), 0
                continue
            if unit + (1 << np.int64(below(shape, cuts[depth]) - unit_bits)) <= first:
                continue
        if symmetric and mirrored(shape, prefix) < prefix:
            continue  # the same strip, with lower rows under it
        if depth == leaves:  # a grid so small that the strip is followed by the last rows
            children[0], taken, count = prefix, 0, 1
            continue
        kept, effort = extend(law, stance, rank, prefix, depth + 1, children, stepped), effort - 128
        if depth + 1 == leaves:
            taken, count = 0, kept
        else:
            for i in range(kept):
                stack[height], depths[height], height = (
                    children[kept - 1 - i],
                    depth + 1,
                    height + 1,
                )


@cache
def compiled_for(
    law: int,
) -> Callable[[Stance, int, int, int, int, int, Words], tuple[int, int, int]]:
    """`search` with the rule and topology as a constant. The grid's size is not compiled in."""

    def search_law(
        stance: Stance, rank: int, strip: int, first: int, end: int, effort: int, found: Words
    ) -> tuple[int, int, int]:
        work = np.empty((6, ROOM), np.uint64)
        return search(law, stance, rank, strip, first, end, effort, found, work)

    return kernel(search_law, f"_{law:x}")
